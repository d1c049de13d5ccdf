-- The batch's waiting chunks: those that are neither leased nor finished.
--
-- A waiting chunk is a table with these fields:
--   first         the number of its first job
--   since         when it began to wait. Its task carries this time, which tells that task from earlier ones.
--   front         whether its task is for the front queue, and not for that of the batch's priority
--   seenDequeued  whether a sweep saw that a worker had taken its task. It then has no since or front.
--
-- The stored format packs the last three into the score of a sorted set. Only this file knows how:
--
--   score   means
--   -1500   since 1500, for the front queue
--       0   seen dequeued
--    1500   since 1500, for the queue of the priority
--
-- So the longer a chunk has waited, the nearer its score is to 0, whichever its queue.

local clock = require('clock')
local const = require('const')
local fields = require('fields')
local keys = require('keys')

local waiting = {}

-- add makes a chunk wait from now on, and returns it. The caller's client must send its task.
-- A batch's first jobs always go to the front queue, so that a small batch passes the backlog.
function waiting.add(first, options)
  local front = options.front or tonumber(first) <= const.frontJobs
  local score = clock.now()
  if front then
    score = -clock.now()
  end
  redis.call('ZADD', keys.waiting, score, first)
  return {first = first, since = clock.now(), front = front}
end

-- find returns a chunk, or nil if it is not waiting.
function waiting.find(first)
  local stored = redis.call('ZSCORE', keys.waiting, first)
  if not stored then
    return nil
  end
  local score = tonumber(stored)
  if score == 0 then
    return {first = first, seenDequeued = true}
  end
  return {first = first, since = math.abs(score), front = score < 0}
end

function waiting.remove(first)
  redis.call('ZREM', keys.waiting, first)
end

function waiting.markSeenDequeued(first)
  redis.call('ZADD', keys.waiting, 0, first)
end

-- withoutTask returns the first jobs of up to limit chunks that were seen dequeued, or that
-- began to wait before the cutoff of their queue. Those are all in one range of scores around 0.
function waiting.withoutTask(cutoffs, limit)
  local above = '(-' .. cutoffs.front -- A parenthesis leaves the bound itself out.
  local below = '(' .. cutoffs.priority
  return redis.call('ZRANGEBYSCORE', keys.waiting, above, below, 'LIMIT', 0, limit)
end

-- describe returns a chunk of the batch with that record, as the fields of a store.WaitingChunk.
function waiting.describe(chunk, record)
  return fields.reply({
    epoch = record.epoch,
    priority = record.priority,
    first = chunk.first,
    since = chunk.since,
    front = chunk.front,
    jobs = chunk.jobs,
  })
end

return waiting
