-- Commit finishes a chunk: it stores the outcomes, raises the counters and ends the lease. Only the
-- chunk's owner can do so, and afterwards there is none, so a chunk never counts twice.
-- It does not write the result keys. commit.go says how they are kept in step with it.
--
-- Keys:
--   record   becomes ended, if this was the last chunk
--   counts   raised by the increments
--   chunk    gets the outcomes, and loses its owner and the caller's open attempt
--   leases   loses the chunk
--   failed   gains the chunk, if any of its jobs failed
-- Arguments:
--   batch, epoch  the batch's name and epoch
--   first         the number of the chunk's first job
--   token         that of the caller's claim
--   outcomes      the encoded results of all the chunk's jobs
--   increments    a map from counters to what they rise by
-- Reply: the field ended, if this ended the batch.

local args = require('args')
local batch = require('batch')
local fields = require('fields')
local keys = require('keys')
local lease = require('lease')
local rate = require('rate')

local record, refusal = lease.check()
if refusal then
  return refusal
end

lease.closeAttempt() -- This delete comes first, so that a full Redis allows the rest.
lease.revoke(keys.chunk, args.first)
redis.call('HSET', keys.chunk, 'outcomes', args.outcomes)

local increments = cjson.decode(args.increments)
for counter, amount in pairs(increments) do
  redis.call('HINCRBY', keys.counts, counter, amount)
end
if increments.failed then
  redis.call('ZADD', keys.failed, args.first, args.first)
end
rate.advance()

local ended = batch.endIfFinished(record)
batch.announceChange()
return fields.reply({ended = ended})
