-- Begin creates a batch unless one has its name. A batch that exists keeps its epoch and its settings.
-- A full Redis refuses to create one.
--
-- To restore a batch is to begin it again under its old epoch. That is refused if a user has canceled or
-- deleted it, and also if it is gone and the list of origins cannot show that Redis lost it.
--
-- Keys:
--   record, counts                    written for a new batch
--   chunks, waiting, leases, failed   cleared for a new batch
--   origins                           may gain the epoch of a new batch, and then loses old ones
-- Arguments:
--   epoch       the epoch for a new batch
--   priority    its priority
--   max_states  its search budget
--   retention   its retention, in milliseconds
--   no_keys     whether its jobs go without result keys
--   restorable  whether to note it in the list of origins
--   restores    whether the epoch is that of a batch to restore
--   noted_at    when that batch was noted, or empty if it was not
--   lifetime    for how many milliseconds after that it can be restored
-- Reply: the status of the batch that now has the name, and the field noted_at if the list of origins has it.

local args = require('args')
local batch = require('batch')
local clock = require('clock')
local const = require('const')
local fields = require('fields')
local keys = require('keys')
local refuse = require('refuse')

local function replyFor(record)
  local reply = batch.status(record)
  reply.noted_at = redis.call('ZSCORE', keys.origins, record.epoch)
  return fields.reply(reply)
end

local function wasLost()
  local wouldBeListed = args.noted_at ~= '' and clock.now() - args.noted_at < tonumber(args.lifetime)
  return wouldBeListed and not redis.call('ZSCORE', keys.origins, args.epoch)
end

local record, refusal = batch.read()
if refusal then
  return refusal
end
if args.restores == 'true' then
  if not record and not wasLost() then
    return refuse.gone()
  end
  if record and (record.deleting or not batch.hasCallersEpoch(record)) then
    return refuse.gone()
  end
  if record and record.canceled then
    return refuse.conflict('was canceled; retry it first, or delete it')
  end
end
if record and record.deleting then
  return refuse.conflict('is still being deleted; delete it again to finish that')
end
if record then
  return replyFor(record)
end

-- This write must come first: it is one that a full Redis refuses.
redis.call('HSET', keys.record, 'format', const.format, 'epoch', args.epoch, 'created', clock.now(),
  'priority', args.priority, 'max_states', args.max_states, 'retention', args.retention)
if args.no_keys == 'true' then
  redis.call('HSET', keys.record, 'no_keys', 1)
end
redis.call('DEL', keys.counts, keys.chunks, keys.waiting, keys.leases, keys.failed)
redis.call('HSET', keys.counts, 'total', 0, 'finished', 0, 'touched', clock.now())
if args.restorable == 'true' then
  redis.call('ZREMRANGEBYSCORE', keys.origins, '-inf', clock.now() - 2 * args.lifetime)
  redis.call('ZADD', keys.origins, clock.now(), args.epoch)
end
return replyFor(batch.read())
