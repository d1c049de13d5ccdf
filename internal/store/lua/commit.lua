-- Commit finishes a chunk: it stores the outcomes, raises the counters and ends the lease. Only the
-- chunk's owner can do so, and afterwards there is none, so a chunk never counts twice.
-- It writes the result keys only if it is given them. Otherwise commit.go says how they are kept in step with it.
-- A chunk that still has jobs of a kind that the caller does not know is not finished, and waits for that kind.
--
-- Keys:
--   record         becomes ended, if this was the last chunk
--   counts         raised by the increments; gets a ticket, if the chunk waits again
--   chunk_prefix   leads to the chunk, which gets the outcomes, and loses its owner and the caller's open attempt
--   leases         loses the chunk
--   waiting        gains the chunk, if it needs a kind
--   failed         gains the chunk, if it has failed jobs
-- Arguments:
--   batch, epoch  the batch's name and epoch
--   first, jobs   the chunk, and how many jobs the caller takes it to have
--   token         that of the caller's claim
--   outcomes      the encoded results of all the chunk's jobs
--   has_failed    whether any of those failed
--   needed_kind   the kind of the first that is still pending, or empty
--   defer_end     whether the caller will announce it, if this ends the batch
--   result_words  how many arguments follow these named ones. They are result keys and their values, or none.
--   increments    a map from counters to what they rise by
-- Reply: the field tickets, or if this ended the batch, the fields of its status that the index needs.

local args = require('args')
local batch = require('batch')
local chunks = require('chunks')
local const = require('const')
local fields = require('fields')
local keys = require('keys')
local lease = require('lease')
local rate = require('rate')
local tickets = require('tickets')
local waiting = require('waiting')

local record, refusal = lease.checkWhole(args.first, args.jobs)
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

for counter, amount in pairs(cjson.decode(args.increments)) do
  redis.call('HINCRBY', keys.counts, counter, amount)
end
if args.has_failed == 'true' then
  redis.call('ZADD', keys.failed, args.first, args.first)
end
if args.needed_kind ~= '' then
  waiting.addForKind(args.first, args.needed_kind)
  tickets.topUp(record, const.fewTickets)
end
rate.advance()

local ended = batch.endIfFinished(record)
if not ended or args.defer_end == 'false' then
  batch.announceChange()
end
if not ended then
  return fields.reply({tickets = tickets.toSend()})
end
record.finished = record.total
record.now = record.ended
return fields.reply(record)
