-- CheckLease refuses whenever commit.lua would. It writes nothing.
--
-- Keys:
--   record, counts, chunk_prefix   read
-- Arguments:
--   epoch  the batch's epoch
--   first  the chunk
--   jobs   how many jobs the caller takes it to have
--   token  that of the caller's claim
-- Reply: OK.

local args = require('args')
local lease = require('lease')

local _, refusal = lease.checkWhole(args.first, args.jobs)
if refusal then
  return refusal
end
return 'OK'
