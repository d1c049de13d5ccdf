-- Claim leases a waiting chunk to the caller. Of all the workers that get a task for the chunk, only
-- the first succeeds. That worker may repeat its claim, as it does when a reply is lost.
-- A full Redis refuses it, so no work starts that could not be stored.
--
-- Keys:
--   record    read
--   counts    gets the first samples for the batch's rate
--   chunk     gets the caller as its owner, and an open claim
--   waiting   loses the chunk
--   leases    gains the chunk
-- Arguments:
--   epoch  the batch's epoch
--   first  the number of the chunk's first job
--   token  a random name for this one claim
-- Reply: the fields
--   max_states  the batch's search budget
--   deaths      for each worker that died on the chunk, the job that it had noted or 0, with spaces between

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
if record.canceled or record.fault then
  return refuse.leaseLost()
end

if not lease.isCallers() then
  if not waiting.find(args.first) then
    return refuse.leaseLost()
  end
  lease.grant()
  waiting.remove(args.first)
  rate.start()
end

local deaths = {}
for _, claim in ipairs(lease.openClaims()) do
  local notedJob = redis.call('HGET', keys.chunk, claim)
  table.insert(deaths, notedJob)
end
return fields.reply({max_states = record.max_states, deaths = table.concat(deaths, ' ')})
