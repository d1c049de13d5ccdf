-- Cancel ends a batch that has not ended. Every later claim, renewal and commit is refused.
-- Its unfinished chunks stay as they are, for a retry.
--
-- Keys:
--   record   becomes canceled and ended
--   counts   read
-- Arguments:
--   batch, epoch  the batch's name and epoch
-- Reply: the batch's status.

local batch = require('batch')
local clock = require('clock')
local fields = require('fields')
local keys = require('keys')
local memory = require('memory')

local record, refusal = batch.open()
if refusal then
  return refusal
end
if not record.ended then
  memory.allowWritesWhenFull(keys.record)
  record.canceled = true
  record.ended = clock.now()
  redis.call('HSET', keys.record, 'canceled', 1, 'ended', record.ended)
  batch.announceChange()
end
return fields.reply(batch.status(record))
