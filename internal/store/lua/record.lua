-- Record reads a batch's record and counters as they are at one moment. It writes nothing.
--
-- Keys:
--   record, counts   read
-- Arguments:
--   epoch  the batch's epoch
-- Reply: the batch's status.

local batch = require('batch')
local fields = require('fields')

local record, refusal = batch.open()
if refusal then
  return refusal
end
return fields.reply(batch.status(record))
