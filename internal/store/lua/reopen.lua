-- Reopen makes a chunk that has failed jobs wait again, with those as pending. It does nothing unless the
-- stored outcomes are still those that the caller read, so of two retries at once only one counts.
--
-- Keys:
--   record         is no longer ended
--   counts         lowered by the failed jobs
--   chunk_prefix   leads to the chunk. It gets the new outcomes, and its deaths count from zero.
--   failed         loses the chunk
--   waiting        gains the chunk
-- Arguments:
--   batch, epoch  the batch's name and epoch
--   first         the chunk
--   old_outcomes  the outcomes as the caller read them
--   new_outcomes  the same, with the failed jobs as pending
--   jobs          how many those are
--   result_keys   a list of their result keys, to remove. It is empty in a Cluster.
-- Reply: the fields reopened and tickets, or none.

local args = require('args')
local batch = require('batch')
local chunks = require('chunks')
local fields = require('fields')
local keys = require('keys')
local lease = require('lease')
local rate = require('rate')
local tickets = require('tickets')
local waiting = require('waiting')

local record, refusal = batch.open()
if refusal then
  return refusal
end
local chunkKey = chunks.key(args.first)
if record.canceled or not redis.call('ZSCORE', keys.failed, args.first) then
  return {}
end
if redis.call('HGET', chunkKey, 'outcomes') ~= args.old_outcomes then
  return {}
end

redis.call('HSET', chunkKey, 'outcomes', args.new_outcomes)
for _, attempt in ipairs(lease.openAttempts(args.first)) do
  redis.call('HDEL', chunkKey, attempt)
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

waiting.add(args.first)
tickets.issueForNewChunk(record)
batch.announceChange()
return fields.reply({reopened = true, tickets = tickets.toSend()})
