-- Release closes an attempt that will not be committed, so that it does not count as a death.
-- If the chunk is still the caller's, it waits again, for the front queue.
--
-- Keys:
--   record, counts   read
--   chunk            loses the caller's open attempt, and the caller as its owner
--   leases           loses the chunk
--   waiting          gains the chunk
-- Arguments:
--   epoch  the batch's epoch
--   first  the number of the chunk's first job
--   token  that of the caller's claim
-- Reply: a list of the waiting chunks that need a task: this one, or none.

local args = require('args')
local batch = require('batch')
local keys = require('keys')
local lease = require('lease')
local memory = require('memory')
local waiting = require('waiting')

local record, refusal = batch.open()
if refusal then
  return refusal
end

memory.allowWritesWhenFull(keys.record)
lease.closeAttempt()
if not lease.isCallers() then
  return {}
end
lease.revoke(keys.chunk, args.first)
local chunk = waiting.add(args.first, {front = true})
if record.canceled then
  return {} -- A retry of the batch sends the task.
end
return {waiting.describe(chunk, record)}
