-- Restart is the first step of a retry. It lets the chunks of a canceled or damaged batch be claimed
-- again, and raises the search budget of any batch. It never lowers the budget.
--
-- Keys:
--   record                  gets the budget, and is no longer canceled or damaged
--   counts                  gets a new ticket in place of the old ones, and loses the samples for the batch's rate
--   waiting, chunk_prefix   read
-- Arguments:
--   batch, epoch  the batch's name and epoch
--   max_states    the least search budget
-- Reply: the batch's status, and the field tickets.

local args = require('args')
local batch = require('batch')
local fields = require('fields')
local keys = require('keys')
local rate = require('rate')
local tickets = require('tickets')
local waiting = require('waiting')

local record, refusal = batch.open()
if refusal then
  return refusal
end

if tonumber(args.max_states) > tonumber(record.max_states) then
  redis.call('HSET', keys.record, 'max_states', args.max_states)
end
if record.canceled or record.fault then
  redis.call('HDEL', keys.record, 'canceled', 'ended', 'fault')
  rate.reset()
  record.ended = nil
  batch.endIfFinished(record)
  tickets.replaceAll({})
  if waiting.count() > 0 then
    tickets.issueForStart(record)
  end
  batch.announceChange()
end

local reply = batch.status(batch.read())
reply.tickets = tickets.toSend()
return fields.reply(reply)
