-- CheckLease refuses whenever commit.lua would. It writes nothing.
--
-- Keys:
--   record, counts, chunk   read
-- Arguments:
--   epoch  the batch's epoch
--   token  that of the caller's claim
-- Reply: OK.

local lease = require('lease')

local _, refusal = lease.check()
if refusal then
  return refusal
end
return 'OK'
