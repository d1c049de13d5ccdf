-- Release closes the caller's attempts that will not be committed, so that they do not count as deaths.
-- The chunks that are still the caller's wait again.
--
-- Keys:
--   record         read
--   counts         gets new tickets
--   chunk_prefix   leads to the chunks, which lose the caller's open attempt, and the caller as their owner
--   leases         loses the chunks
--   waiting        gains them
-- Arguments:
--   epoch     the batch's epoch
--   token     that of the caller's claim
--   to_front  whether each chunk gets a ticket for the front queue
-- Reply: the field tickets.

local args = require('args')
local batch = require('batch')
local const = require('const')
local fields = require('fields')
local keys = require('keys')
local lease = require('lease')
local memory = require('memory')
local tickets = require('tickets')
local waiting = require('waiting')

local record, refusal = batch.open()
if refusal then
  return refusal
end

local function handBack(first)
  lease.revoke(first)
  waiting.add(first)
  if record.canceled then
    return -- A retry of the batch issues its tickets.
  end
  if args.to_front == 'true' then
    tickets.issueForFront(record, first)
  else
    tickets.topUp(record, const.fewTickets)
  end
end

memory.allowWritesWhenFull(keys.record)
for _, first in ipairs(lease.callersChunks()) do
  lease.closeAttempt(first)
  if lease.isCallers(first) then
    handBack(first)
  end
end
return fields.reply({tickets = tickets.toSend()})
