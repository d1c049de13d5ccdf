-- Renew extends the caller's lease. It refuses once the chunk is not the caller's or the batch is canceled,
-- which is how a worker learns to stop. A lease that has run out can be renewed until a sweep takes it away.
--
-- Keys:
--   record, counts   read
--   chunk            gets the noted job, if there is one
--   leases           gets the new expiry
-- Arguments:
--   epoch  the batch's epoch
--   first  the number of the chunk's first job
--   token  that of the caller's claim
--   job    the job that the caller is about to solve, or empty
-- Reply: OK.

local args = require('args')
local keys = require('keys')
local lease = require('lease')
local memory = require('memory')

local _, refusal = lease.check()
if refusal then
  return refusal
end

memory.allowWritesWhenFull(keys.record)
lease.extend()
if args.job ~= '' then
  lease.noteJob(args.job)
end
return 'OK'
