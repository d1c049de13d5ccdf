-- MarkDeleting is the first step of deleting a batch. From then on the batch is not found, and no commit
-- can add to it. Its name stays taken until purge.lua has removed its last key.
--
-- Keys:
--   record   becomes deleting
-- Arguments:
--   batch, epoch  the batch's name and epoch
--   if_ended_at   a time, or empty. If it is a time, do nothing unless the batch ended then.
--   if_unsealed   whether to do nothing if the batch is sealed or has ended
-- Reply: the fields now and created if the batch is being deleted, and otherwise none.

local args = require('args')
local batch = require('batch')
local clock = require('clock')
local fields = require('fields')
local keys = require('keys')
local memory = require('memory')
local refuse = require('refuse')

local record, refusal = batch.read()
if refusal then
  return refusal
end
if not record or not batch.hasCallersEpoch(record) then
  return refuse.gone()
end
if args.if_ended_at ~= '' and args.if_ended_at ~= record.ended then
  return {}
end
if args.if_unsealed == 'true' and (record.sealed or record.ended) then
  return {}
end

memory.allowWritesWhenFull(keys.record)
redis.call('HSET', keys.record, 'deleting', 1)
batch.announceChange()
return fields.reply({now = clock.now(), created = record.created})
