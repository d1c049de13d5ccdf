-- Restart is the first step of a retry. It lets the chunks of a canceled or damaged batch be claimed
-- again, and raises the search budget of any batch. It never lowers the budget, and sends no task.
--
-- Keys:
--   record   gets the budget, and is no longer canceled or damaged
--   counts   loses the samples for the batch's rate
-- Arguments:
--   batch, epoch  the batch's name and epoch
--   max_states    the least search budget
-- Reply: the field now.

local args = require('args')
local batch = require('batch')
local clock = require('clock')
local fields = require('fields')
local keys = require('keys')
local rate = require('rate')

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
  batch.announceChange()
end
return fields.reply({now = clock.now()})
