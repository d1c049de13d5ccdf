-- CheckLease refuses whenever commit.lua would. It writes nothing.
--
-- Keys:
--   record, counts, chunk   read
-- Arguments:
--   epoch  the batch's epoch
--   token  that of the caller's claim
-- Reply: OK.

local batch = require('batch')
local lease = require('lease')
local refuse = require('refuse')

local record, refusal = batch.open()
if refusal then
  return refusal
end
if record.canceled or not lease.isCallers() then
  return refuse.leaseLost()
end
return 'OK'
