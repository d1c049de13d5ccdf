-- Pass gives up a turn: it redeems a ticket, and issues another for the back of the queue.
--
-- Keys:
--   record, waiting, chunk_prefix   read
--   counts                          loses the ticket, and gets a new one
-- Arguments:
--   epoch        the batch's epoch
--   ticket       the number of the ticket
--   max_tickets  the most tickets that the batch should have
-- Reply: the field tickets.

local args = require('args')
local batch = require('batch')
local fields = require('fields')
local tickets = require('tickets')

local record, refusal = batch.open()
if refusal then
  return refusal
end
if record.canceled or record.fault then
  return {}
end
tickets.redeem(tonumber(args.ticket))
tickets.topUp(record, args.max_tickets)
return fields.reply({tickets = tickets.toSend()})
