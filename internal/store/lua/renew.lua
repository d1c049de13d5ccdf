-- Renew extends the caller's leases. It refuses once the last of its chunks is not its own or the batch is canceled,
-- which is how a worker learns to stop. A lease that has run out can be renewed until a sweep takes it away.
--
-- Keys:
--   record, counts   read
--   chunk_prefix     leads to the last chunk, which gets the noted job if there is one
--   leases           gets the new expiry
-- Arguments:
--   epoch  the batch's epoch
--   token  that of the caller's claim
--   job    the job that the caller is about to solve, or empty
-- Reply: OK.

local args = require('args')
local keys = require('keys')
local lease = require('lease')
local memory = require('memory')
local refuse = require('refuse')

local firsts = lease.callersChunks()
local last = firsts[#firsts]
if not last then
  return refuse.leaseLost()
end
local _, refusal = lease.check(last)
if refusal then
  return refusal
end

memory.allowWritesWhenFull(keys.record)
for _, first in ipairs(firsts) do
  if lease.isCallers(first) then
    lease.extend(first)
  end
end
if args.job ~= '' then
  lease.noteJob(last, args.job)
end
return 'OK'
