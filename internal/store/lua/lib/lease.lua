-- The lease on the step's chunk, and the record of who has attempted the chunk.
--
-- A lease is two things. The chunk's field owner has the holder's token, and only the owner may commit. The
-- chunk's score among the batch's leases is when the lease runs out. After that, a sweep may remove both.
--
-- An attempt is a field of the chunk that is named after a token. A claim opens it. Only the same worker
-- closes it, by a commit or a release, and does so however late and even if it has lost its lease. So an
-- attempt that stays open means that its worker died, or has yet to come back. The field's value is the
-- job that the worker last noted, or 0 if it noted none.

local args = require('args')
local batch = require('batch')
local clock = require('clock')
local const = require('const')
local keys = require('keys')
local refuse = require('refuse')

local lease = {}

local attemptPrefix = 'claim:'

function lease.callersAttempt()
  return attemptPrefix .. args.token
end

function lease.isCallers()
  return redis.call('HGET', keys.chunk, 'owner') == args.token
end

-- check returns the batch's record if the caller may still commit the chunk. Otherwise it returns nil and a refusal.
function lease.check()
  local record, refusal = batch.open()
  if refusal then
    return nil, refusal
  end
  if record.canceled or not lease.isCallers() then
    return nil, refuse.leaseLost()
  end
  return record
end

function lease.extend()
  redis.call('ZADD', keys.leases, clock.now() + const.leaseMillis, args.first)
end

-- grant makes the caller the owner, and opens its attempt.
function lease.grant()
  redis.call('HSET', keys.chunk, 'owner', args.token, lease.callersAttempt(), 0)
  lease.extend()
end

-- revoke takes a chunk away from its owner, if it has one.
function lease.revoke(chunkKey, first)
  redis.call('HDEL', chunkKey, 'owner')
  redis.call('ZREM', keys.leases, first)
end

function lease.noteJob(job)
  redis.call('HSET', keys.chunk, lease.callersAttempt(), job)
end

-- closeAttempt records that the caller did not die on the chunk. It does not end the lease.
function lease.closeAttempt()
  redis.call('HDEL', keys.chunk, lease.callersAttempt())
end

-- openAttempts returns the names of the chunk's fields that are open attempts.
function lease.openAttempts()
  local attempts = {}
  for _, field in ipairs(redis.call('HKEYS', keys.chunk)) do
    if string.sub(field, 1, #attemptPrefix) == attemptPrefix then
      table.insert(attempts, field)
    end
  end
  return attempts
end

return lease
