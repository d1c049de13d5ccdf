-- CheckLease refuses whenever commit.lua would. It writes nothing.
--
-- Keys:
--   record, counts, chunk_prefix   read
-- Arguments:
--   epoch  the batch's epoch
--   first  the chunk
--   token  that of the caller's claim
-- Reply: OK.

local args = require('args')
local lease = require('lease')

local _, refusal = lease.check(args.first)
if refusal then
  return refusal
end
return 'OK'
