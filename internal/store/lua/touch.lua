-- Touch records that the submitter of an unsealed batch is alive.
--
-- Keys:
--   record   read
--   counts   gets the time
-- Arguments:
--   epoch  the batch's epoch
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
if not record.sealed then
  memory.allowWritesWhenFull(keys.record)
  redis.call('HSET', keys.counts, 'touched', clock.now())
end
return fields.reply(batch.status(record))
