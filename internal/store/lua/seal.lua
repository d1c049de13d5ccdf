-- Seal records that a batch has all its jobs, if it has exactly as many as the submitter sent.
-- It ends the batch if they are all finished. It writes even when it is repeated.
--
-- Keys:
--   record   becomes sealed, and perhaps ended
--   counts   gets the time
-- Arguments:
--   batch, epoch  the batch's name and epoch
--   total         the number of jobs in the submitter's input
-- Reply: the batch's status.

local args = require('args')
local batch = require('batch')
local clock = require('clock')
local fields = require('fields')
local keys = require('keys')
local memory = require('memory')
local refuse = require('refuse')

local record, refusal = batch.open()
if refusal then
  return refusal
end
if record.total > tonumber(args.total) then
  return refuse.otherInput()
end
if record.total < tonumber(args.total) then
  return refuse.inputLost()
end

memory.allowWritesWhenFull(keys.record)
redis.call('HSET', keys.counts, 'touched', clock.now())
redis.call('HSETNX', keys.record, 'sealed', 1)
record.sealed = true
batch.endIfFinished(record)
batch.announceChange()
return fields.reply(batch.status(record))
