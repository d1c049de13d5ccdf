-- The batch's waiting chunks: those that are neither leased nor finished.
--
-- A waiting chunk is a table with these fields:
--   first    the number of its first job
--   sentAt   when its task was sent, which also tells that task from earlier ones
--   front    whether the task went to the front queue, and not to that of the batch's priority
--   overdue  whether a sweep saw its task dequeued and the chunk still unclaimed; it then has no sentAt
--
-- The sorted set packs them into a score, which only this file knows. The score is sentAt, negated
-- for the front queue, and 0 if the chunk is overdue. So one range holds all that were sent too long ago.

local clock = require('clock')
local const = require('const')
local fields = require('fields')
local keys = require('keys')

local waiting = {}

-- add makes a chunk wait, as sent just now, and returns it. The caller's client must send its task.
-- A batch's first jobs always go to the front queue, so that a small batch passes the backlog.
function waiting.add(first, options)
  local front = options.front or tonumber(first) <= const.frontJobs
  local score = clock.now
  if front then
    score = -clock.now
  end
  redis.call('ZADD', keys.waiting, score, first)
  return {first = first, sentAt = clock.now, front = front}
end

-- find returns a chunk, or nil if it is not waiting.
function waiting.find(first)
  local stored = redis.call('ZSCORE', keys.waiting, first)
  if not stored then
    return nil
  end
  local score = tonumber(stored)
  if score == 0 then
    return {first = first, overdue = true}
  end
  return {first = first, sentAt = math.abs(score), front = score < 0}
end

function waiting.remove(first)
  redis.call('ZREM', keys.waiting, first)
end

function waiting.markOverdue(first)
  redis.call('ZADD', keys.waiting, 0, first)
end

-- overdueOrSentBefore returns the first jobs of the chunks that are overdue, or that were sent
-- before the time given for their queue. It returns at most limit.
function waiting.overdueOrSentBefore(times, limit)
  return redis.call('ZRANGEBYSCORE', keys.waiting, '(-' .. times.front, '(' .. times.own, 'LIMIT', 0, limit)
end

-- describe returns a chunk of the batch with that record, as the fields of a store.WaitingChunk.
function waiting.describe(chunk, record)
  return fields.reply({
    epoch = record.epoch,
    priority = record.priority,
    first = chunk.first,
    sent_at = chunk.sentAt,
    front = chunk.front,
    jobs = chunk.jobs,
  })
end

return waiting
