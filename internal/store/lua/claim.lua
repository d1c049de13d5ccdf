-- Claim leases a waiting chunk to the caller. Of all the workers that get a task for the chunk, only
-- the first succeeds. That worker may repeat its claim, as it does when a reply is lost.
-- A full Redis refuses it, so no work starts that could not be stored.
--
-- Keys:
--   record    read
--   counts    gets the first samples for the batch's rate
--   chunk     gets the caller as its owner, and an open attempt
--   waiting   loses the chunk
--   leases    gains the chunk
-- Arguments:
--   epoch  the batch's epoch
--   first  the number of the chunk's first job
--   token  a random name for this one claim
-- Reply: the fields
--   max_states  the batch's search budget
--   deaths      for each other attempt that is still open, the job that it noted or 0, with spaces between

local args = require('args')
local batch = require('batch')
local fields = require('fields')
local keys = require('keys')
local lease = require('lease')
local rate = require('rate')
local refuse = require('refuse')
local waiting = require('waiting')

local record, refusal = batch.open()
if refusal then
  return refusal
end

local repeated = lease.isCallers()
local available = repeated or waiting.find(args.first)
if record.canceled or record.fault or not available then
  -- An earlier try of this claim may have succeeded unseen. Its attempt must not pass for a death.
  lease.closeAttempt()
  return refuse.leaseLost()
end

if not repeated then
  lease.grant() -- This write must come first: it is the one that a full Redis refuses.
  waiting.remove(args.first)
  rate.start()
end

local deaths = {}
for _, attempt in ipairs(lease.openAttempts()) do
  if attempt ~= lease.callersAttempt() then
    local notedJob = redis.call('HGET', keys.chunk, attempt)
    table.insert(deaths, notedJob)
  end
end
return fields.reply({max_states = record.max_states, deaths = table.concat(deaths, ' ')})
