-- Reopen makes a finished chunk wait again, with its failed jobs as pending. It does nothing unless the
-- stored outcomes are still those that the caller read, so of two retries at once only one counts.
--
-- Keys:
--   record    is no longer ended
--   counts    lowered by the failed jobs
--   chunk     gets the new outcomes, and loses its open attempts, so that its deaths count from zero
--   failed    loses the chunk
--   waiting   gains the chunk
-- Arguments:
--   batch, epoch  the batch's name and epoch
--   first         the number of the chunk's first job
--   old_outcomes  the outcomes as the caller read them
--   new_outcomes  the same, with the failed jobs as pending
--   jobs          how many those are
--   result_keys   a list of their result keys, to remove. It is empty in a Cluster.
-- Reply: a list of the waiting chunks that need a task: this one, or none.

local args = require('args')
local batch = require('batch')
local keys = require('keys')
local lease = require('lease')
local rate = require('rate')
local waiting = require('waiting')

local record, refusal = batch.open()
if refusal then
  return refusal
end
if record.canceled or not redis.call('ZSCORE', keys.failed, args.first) then
  return {}
end
if redis.call('HGET', keys.chunk, 'outcomes') ~= args.old_outcomes then
  return {}
end

redis.call('HSET', keys.chunk, 'outcomes', args.new_outcomes)
for _, attempt in ipairs(lease.openAttempts()) do
  redis.call('HDEL', keys.chunk, attempt)
end
redis.call('ZREM', keys.failed, args.first)
redis.call('HINCRBY', keys.counts, 'failed', -tonumber(args.jobs))
redis.call('HINCRBY', keys.counts, 'finished', -tonumber(args.jobs))
rate.reset()
redis.call('HDEL', keys.record, 'ended')

local resultKeys = cjson.decode(args.result_keys)
if #resultKeys > 0 then
  redis.call('UNLINK', unpack(resultKeys))
end

local chunk = waiting.add(args.first, {front = false})
batch.announceChange()
return {waiting.describe(chunk, record)}
