-- Record reads a batch's record and counters as they are at one moment. It writes nothing.
--
-- Keys:
--   record, counts   read
-- Arguments:
--   epoch  the batch's epoch
-- Reply: the fields of both, and the field now.

local batch = require('batch')
local clock = require('clock')
local fields = require('fields')
local keys = require('keys')

local record, refusal = batch.open()
if refusal then
  return refusal
end
for name, value in pairs(fields.read(keys.counts)) do
  record[name] = value
end
record.now = clock.now()
return fields.reply(record)
