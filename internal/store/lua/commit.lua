-- Commit finishes a chunk: it stores the outcomes, raises the counters and ends the lease. Only the
-- chunk's owner can do so, and afterwards there is none, so a chunk never counts twice.
-- It writes the result keys only if it is given them. Otherwise commit.go says how they are kept in step with it.
--
-- Keys:
--   record         becomes ended, if this was the last chunk
--   counts         raised by the increments
--   chunk_prefix   leads to the chunk, which gets the outcomes, and loses its owner and the caller's open attempt
--   leases         loses the chunk
--   failed         gains the chunk, if any of its jobs failed
-- Arguments:
--   batch, epoch  the batch's name and epoch
--   first         the chunk
--   token         that of the caller's claim
--   outcomes      the encoded results of all the chunk's jobs
--   defer_end     whether the caller will announce it, if this ends the batch
--   result_words  how many arguments follow these named ones. They are result keys and their values, or none.
--   increments    a map from counters to what they rise by
-- Reply: no fields unless this ended the batch, and then those of its status that the index needs.

local args = require('args')
local batch = require('batch')
local chunks = require('chunks')
local fields = require('fields')
local keys = require('keys')
local lease = require('lease')
local rate = require('rate')

local record, refusal = lease.check(args.first)
if refusal then
  return refusal
end

local words = tonumber(args.result_words)
if words > 0 then
  redis.call('MSET', unpack(ARGV, #ARGV - words + 1)) -- This write comes first, so that a full Redis refuses it.
end
lease.closeAttempt(args.first) -- Otherwise this delete does, so that a full Redis allows the rest.
lease.revoke(args.first)
redis.call('HSET', chunks.key(args.first), 'outcomes', args.outcomes)

local increments = cjson.decode(args.increments)
for counter, amount in pairs(increments) do
  redis.call('HINCRBY', keys.counts, counter, amount)
end
if increments.failed then
  redis.call('ZADD', keys.failed, args.first, args.first)
end
rate.advance()

local ended = batch.endIfFinished(record)
if not ended or args.defer_end == 'false' then
  batch.announceChange()
end
if not ended then
  return {}
end
record.finished = record.total
record.now = record.ended
return fields.reply(record)
