-- MarkDamaged records that the chunk's owner could not decode it. No chunk of the batch can be claimed
-- after that, and its waiters get an error. A caller that is no longer the owner marks nothing,
-- since what it read may have been out of date.
--
-- Keys:
--   record                 is marked as damaged
--   counts, chunk_prefix   lose the caller's open attempt
-- Arguments:
--   batch, epoch  the batch's name and epoch
--   first         the chunk
--   token         that of the caller's claim
--   damage        what is wrong, for people
-- Reply: OK.

local args = require('args')
local batch = require('batch')
local keys = require('keys')
local lease = require('lease')
local memory = require('memory')
local refuse = require('refuse')

local _, refusal = batch.open()
if refusal then
  return refusal
end

memory.allowWritesWhenFull(keys.record)
lease.closeAttempt(args.first)
if not lease.isCallers(args.first) then
  return refuse.leaseLost()
end
redis.call('HSET', keys.record, 'fault', args.damage)
batch.announceChange()
return 'OK'
