-- IndexUpdate copies what the caller read of one batch into the index, or drops a batch that is gone.
-- Of two updates that cross, the one that read later wins.
--
-- Keys:
--   system                  its sums, backlog and owed, move by the change in the batch's share
--   batches                 lists the batch
--   last_read, unfinished   list it until it ends
--   due                     gets the time of its next sweep
--   shares                  gets its share, as "READ_AT JOBS BYTES"
-- Arguments:
--   batch     the batch's name
--   read_at   when the caller read it
--   created   when it was created. It is empty if the batch is gone.
--   ended     whether it has ended, is being deleted or is gone
--   sweep_at  when it should next be swept
--   jobs      its unfinished jobs
--   bytes     the memory that their results will take
--   announce  whether to wake the clients that wait for the batch
-- Reply: the memory that the results of all unfinished jobs will take.

local args = require('args')
local batch = require('batch')
local clock = require('clock')
local const = require('const')
local fields = require('fields')
local keys = require('keys')
local memory = require('memory')

local function bytesOfAll()
  return tonumber(redis.call('HGET', keys.system, 'owed') or 0)
end

if args.announce == 'true' then
  batch.announceChange()
end

local oldShare = redis.call('HGET', keys.shares, args.batch) or '0 0 0'
local oldReadAt, oldJobs, oldBytes = string.match(oldShare, '(%d+) (%d+) (%d+)')

-- A time far ahead means that the clock was set back. It must not block all updates until then.
local indexIsNewer = tonumber(oldReadAt) > tonumber(args.read_at)
local clockWasSetBack = tonumber(oldReadAt) > clock.now() + const.maxClockSkewMillis
if indexIsNewer and not clockWasSetBack then
  return bytesOfAll()
end

memory.allowWritesWhenFull(keys.system)
redis.call('HINCRBY', keys.system, 'backlog', fields.digits(tonumber(args.jobs) - tonumber(oldJobs)))
redis.call('HINCRBY', keys.system, 'owed', fields.digits(tonumber(args.bytes) - tonumber(oldBytes)))
if args.ended == 'true' then
  redis.call('ZREM', keys.last_read, args.batch)
  redis.call('ZREM', keys.unfinished, args.batch)
else
  redis.call('ZADD', keys.last_read, args.read_at, args.batch)
  redis.call('ZADD', keys.unfinished, args.created, args.batch)
end
if args.created ~= '' then
  redis.call('ZADD', keys.batches, args.created, args.batch)
  redis.call('ZADD', keys.due, args.sweep_at, args.batch)
  redis.call('HSET', keys.shares, args.batch, args.read_at .. ' ' .. args.jobs .. ' ' .. args.bytes)
else
  redis.call('ZREM', keys.batches, args.batch)
  redis.call('ZREM', keys.due, args.batch)
  redis.call('HDEL', keys.shares, args.batch)
end
return bytesOfAll()
