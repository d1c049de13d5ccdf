-- Claim leases the batch's next waiting chunk to the caller. The caller may repeat its claim, as it does when a
-- reply is lost, and then gets the same chunk. A full Redis refuses it, so no work starts that could not be stored.
-- If all that waits is of kinds that the caller does not know, it passes its turn on.
--
-- Keys:
--   record         read
--   counts         loses the ticket, and gets new ones and the first samples for the batch's rate
--   chunk_prefix   leads to the chunk, which gets the caller as its owner, and an open attempt
--   waiting        loses the chunk
--   leases         gains the chunk
--   failed         loses the chunk, so that a retry leaves it alone while it is leased
-- Arguments:
--   epoch        the batch's epoch
--   token        a random name for this one claim
--   ticket       the number of the ticket to redeem, or 0 for none
--   max_tickets  the most tickets that the batch should have
--   kinds        a list of the kinds that the caller knows
-- Reply: only the field tickets if the caller has passed its turn on, or else the fields
--   first                the chunk
--   max_states, no_keys  the batch's settings
--   deaths               for each other attempt that is still open, the job that it noted or 0, with spaces between
--   waiting              how many chunks still wait
--   input, outcomes      those of the chunk, if they are small. Lua is slow to copy large ones.
--   tickets

local args = require('args')
local batch = require('batch')
local chunks = require('chunks')
local const = require('const')
local fields = require('fields')
local keys = require('keys')
local lease = require('lease')
local memory = require('memory')
local rate = require('rate')
local refuse = require('refuse')
local tickets = require('tickets')
local waiting = require('waiting')

local record, refusal = batch.open()
if refusal then
  return refusal
end
local ticket = tonumber(args.ticket)
local stopped = record.canceled or record.fault

local claimedBefore = lease.callersChunks()[1]
if claimedBefore and (stopped or not lease.isCallers(claimedBefore)) then
  lease.closeAttempt(claimedBefore) -- The caller never saw that claim succeed. It must not pass for a death.
  return refuse.leaseLost()
end

local first = claimedBefore or waiting.firstFor(cjson.decode(args.kinds))
if stopped or not first then
  memory.allowWritesWhenFull(keys.counts)
  tickets.redeem(ticket)
  if stopped or not waiting.hasLinesForKinds() then
    return refuse.leaseLost()
  end
  tickets.topUp(record, const.fewTickets)
  return fields.reply({tickets = tickets.toSend()})
end

if not claimedBefore then
  lease.grant(first) -- This write must come first: it is the one that a full Redis refuses.
  if waiting.hasLinesForKinds() then
    redis.call('ZREM', keys.failed, first)
  end
  waiting.remove(first)
  rate.start()
  tickets.redeem(ticket)
  tickets.topUp(record, args.max_tickets)
end

local chunkKey = chunks.key(first)
local deaths = {}
for _, attempt in ipairs(lease.openAttempts(first)) do
  if attempt ~= lease.callersAttempt() and not lease.hasComeBack(record, attempt) then
    local notedJob = redis.call('HGET', chunkKey, attempt)
    table.insert(deaths, notedJob)
  end
end

local reply = {
  first = first,
  max_states = record.max_states,
  no_keys = record.no_keys,
  deaths = table.concat(deaths, ' '),
  waiting = waiting.count(),
  tickets = tickets.toSend(),
}
local bytes = redis.call('HGET', chunkKey, 'bytes')
if bytes and tonumber(bytes) <= const.smallInputBytes then
  reply.input = redis.call('HGET', chunkKey, 'input')
  reply.outcomes = redis.call('HGET', chunkKey, 'outcomes')
end
return fields.reply(reply)
