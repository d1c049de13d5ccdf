-- Begin creates a batch unless one has its name. A batch that exists keeps its epoch and its settings.
-- A full Redis refuses to create one.
--
-- Keys:
--   record, counts                    written for a new batch
--   chunks, waiting, leases, failed   cleared for a new batch
-- Arguments:
--   epoch       the epoch for a new batch
--   priority    its priority
--   max_states  its search budget
--   retention   its retention, in milliseconds
--   no_keys     whether its jobs go without result keys
-- Reply: the status of the batch that now has the name.

local args = require('args')
local batch = require('batch')
local clock = require('clock')
local const = require('const')
local fields = require('fields')
local keys = require('keys')
local refuse = require('refuse')

local record, refusal = batch.read()
if refusal then
  return refusal
end
if record and record.deleting then
  return refuse.conflict('is still being deleted; delete it again to finish that')
end
if record then
  return fields.reply(batch.status(record))
end

-- This write must come first: it is one that a full Redis refuses.
redis.call('HSET', keys.record, 'format', const.format, 'epoch', args.epoch, 'created', clock.now(),
  'priority', args.priority, 'max_states', args.max_states, 'retention', args.retention)
if args.no_keys == 'true' then
  redis.call('HSET', keys.record, 'no_keys', 1)
end
redis.call('DEL', keys.counts, keys.chunks, keys.waiting, keys.leases, keys.failed)
redis.call('HSET', keys.counts, 'total', 0, 'finished', 0, 'touched', clock.now())
return fields.reply(batch.status(batch.read()))
