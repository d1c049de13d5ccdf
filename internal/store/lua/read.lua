-- Read returns one chunk together with the state of its batch at that moment. It writes nothing.
--
-- Keys:
--   record, counts, chunk, waiting, leases   read
-- Arguments:
--   epoch   the batch's epoch
--   first   the number of the chunk's first job
--   boards  whether the caller wants the input even where there are outcomes
--   final   whether the caller wants the chunk only once it is finished or canceled
-- Reply: the fields sealed and canceled if the batch is so, and one of these:
--   past             the batch has no such job
--   unfinished       the chunk is not final
--   outcomes, input  what is stored of them, and wanted

local args = require('args')
local batch = require('batch')
local fields = require('fields')
local keys = require('keys')
local refuse = require('refuse')
local waiting = require('waiting')

local record, refusal = batch.open()
if refusal then
  return refusal
end

local reply = {sealed = record.sealed, canceled = record.canceled}
if tonumber(args.first) > record.total then
  reply.past = true
  return fields.reply(reply)
end

local unfinished = waiting.find(args.first) or redis.call('ZSCORE', keys.leases, args.first)
if unfinished and args.final == 'true' and not record.canceled then
  reply.unfinished = true
  return fields.reply(reply)
end

reply.outcomes = redis.call('HGET', keys.chunk, 'outcomes')
if not unfinished and not reply.outcomes then
  return refuse.unreadable('the results from job ' .. args.first .. ' are missing')
end
if args.boards == 'true' or not reply.outcomes then
  reply.input = redis.call('HGET', keys.chunk, 'input')
end
return fields.reply(reply)
