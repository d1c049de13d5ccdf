-- Reclaim makes a batch's lost chunks wait anew, so that each gets a new task. A chunk is lost if
--
--   1. it began to wait before the cutoff of its queue. The caller sets that a little before the time of the
--      task at the head of the queue. A queue is first in, first out, so this chunk's task is not in it:
--      the task was never sent, or it vanished, or a worker took it and made no claim.
--   2. the last call saw that a worker had taken its task, and it is still waiting. That worker died before
--      its claim. Rule 1 would find this too, but only once the head of the queue had moved on.
--   3. its lease has run out. Its worker is dead, frozen or cut off.
--
-- A wrong guess costs only repeated work. The old owner's commit is refused, and of two tasks only one
-- leads to a claim. One call takes a bounded number of chunks, so that it does not hold Redis for long.
--
-- Keys:
--   record        is marked as damaged, if unfinished jobs are in no chunk that is waiting or leased
--   counts        read
--   leases        loses the lost chunks
--   waiting       gains them
--   chunk_prefix  leads to the lost chunks, which lose their owners
-- Arguments:
--   batch, epoch     the batch's name and epoch
--   front_cutoff     the cutoff of the front queue
--   priority_cutoff  the cutoff of the queue of the batch's priority
--   dequeued         a list of the batch's tasks that workers have taken, each with the fields first and at
--   to_front         whether the new tasks go to the front queue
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

memory.allowWritesWhenFull(keys.record)
local reply = {}

local function reclaim(first)
  local chunkKey = keys.chunk_prefix .. first
  lease.revoke(chunkKey, first)
  local chunk = waiting.add(first, {front = args.to_front == 'true'})
  chunk.jobs = redis.call('HGET', chunkKey, 'jobs')
  table.insert(reply, waiting.describe(chunk, record))
end

-- Rules 1 and 2.
local cutoffs = {front = args.front_cutoff, priority = args.priority_cutoff}
for _, first in ipairs(waiting.withoutTask(cutoffs, const.reclaimLimit)) do
  reclaim(first)
end

-- Rule 3.
local expired = redis.call('ZRANGEBYSCORE', keys.leases, '-inf', clock.now(), 'LIMIT', 0, const.reclaimLimit)
for _, first in ipairs(expired) do
  reclaim(first)
end

-- This prepares rule 2 for the next call. Until then, the worker has time to make its claim.
for _, task in ipairs(cjson.decode(args.dequeued)) do
  local chunk = waiting.find(task.first)
  if chunk and chunk.since == task.at then
    waiting.markSeenDequeued(task.first)
  end
end

local noOpenChunks = redis.call('EXISTS', keys.waiting, keys.leases) == 0
if noOpenChunks and not batch.allFinished(record) then
  redis.call('HSET', keys.record, 'fault', 'the list of its unfinished chunks is missing')
  batch.announceChange()
end
return reply
