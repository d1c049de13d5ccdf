-- Reclaim makes a batch's lost chunks wait anew, so that each gets a new task. A chunk is lost if
--
--   1. its lease has run out: its worker is dead, frozen or cut off;
--   2. it was sent before the time given for its queue, so that its task should have left that queue; or
--   3. it is overdue: the last call saw its task dequeued, and nobody has claimed it since.
--
-- A wrong guess costs only repeated work. The old owner's commit is refused, and of two tasks only one
-- leads to a claim. One call takes a bounded number of chunks, so that it does not hold Redis for long.
--
-- Keys:
--   record    gets a fault, if unfinished jobs are in no chunk that is waiting or leased
--   counts    read
--   leases    loses the lost chunks
--   waiting   gains them
-- Arguments:
--   batch, epoch  the batch's name and epoch
--   chunk_prefix  the key of a chunk, less the number of its first job. A lost chunk loses its owner.
--   front_before  the time for the front queue
--   own_before    the time for the queue of the batch's priority
--   dequeued      a list of the batch's tasks that workers have dequeued, each with the fields first and at
--   to_front      whether the new tasks go to the front queue
-- Reply: a list of the waiting chunks that need a task, each with its number of jobs.

local args = require('args')
local batch = require('batch')
local clock = require('clock')
local const = require('const')
local keys = require('keys')
local lease = require('lease')
local memory = require('memory')
local waiting = require('waiting')

local record, refusal = batch.open()
if refusal then
  return refusal
end
if record.ended or record.fault then
  return {}
end

local reply = {}

local function reclaim(first)
  memory.allowWritesWhenFull(keys.record)
  local chunkKey = args.chunk_prefix .. first
  lease.revoke(chunkKey, first)
  local chunk = waiting.add(first, {front = args.to_front == 'true'})
  chunk.jobs = redis.call('HGET', chunkKey, 'jobs')
  table.insert(reply, waiting.describe(chunk, record))
end

local times = {front = args.front_before, own = args.own_before}
local withoutTask = waiting.overdueOrSentBefore(times, const.reclaimLimit)
local expired = redis.call('ZRANGEBYSCORE', keys.leases, '-inf', clock.now, 'LIMIT', 0, const.reclaimLimit)
for _, first in ipairs(withoutTask) do
  reclaim(first)
end
for _, first in ipairs(expired) do
  reclaim(first)
end

-- A worker may be about to claim these, so each has until the next call.
for _, task in ipairs(cjson.decode(args.dequeued)) do
  local chunk = waiting.find(task.first)
  if chunk and chunk.sentAt == task.at then
    memory.allowWritesWhenFull(keys.record)
    waiting.markOverdue(task.first)
  end
end

local noOpenChunks = redis.call('EXISTS', keys.waiting, keys.leases) == 0
if noOpenChunks and not batch.allFinished(record) then
  redis.call('HSET', keys.record, 'fault', 'the list of its unfinished chunks is missing')
  batch.announceChange()
end
return reply
