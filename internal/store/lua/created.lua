-- Created reads when the batch of a name was created, even one that is being deleted. It writes nothing.
--
-- Keys:
--   record   read
-- Arguments: none.
-- Reply: the field now, and the field created if there is such a batch.

local batch = require('batch')
local clock = require('clock')
local fields = require('fields')

local record, refusal = batch.read()
if refusal then
  return refusal
end
return fields.reply({now = clock.now(), created = record and record.created})
