-- The lease on the step's chunk. It has three parts:
--
--   owner       a field of the chunk with the holder's token. Only the owner may commit.
--   expiry      the chunk's score among the batch's leases. Past it, a sweep may take the lease away.
--   open claim  a field of the chunk, named after the token, that counts deaths.
--
-- A sweep removes the first two but never the open claim. Only its own worker closes that, however late.
-- So the open claims that remain are of workers that died, and not of those that Redis kept waiting.
-- An open claim's value is the job that its worker last noted, or 0.

local args = require('args')
local clock = require('clock')
local const = require('const')
local keys = require('keys')

local lease = {}

local claimPrefix = 'claim:'

function lease.isCallers()
  return redis.call('HGET', keys.chunk, 'owner') == args.token
end

function lease.extend()
  redis.call('ZADD', keys.leases, clock.now + const.leaseMillis, args.first)
end

-- grant makes the caller the owner, and opens its claim.
function lease.grant()
  redis.call('HSET', keys.chunk, 'owner', args.token, claimPrefix .. args.token, 0)
  lease.extend()
end

-- revoke takes a chunk away from its owner, if it has one.
function lease.revoke(chunkKey, first)
  redis.call('HDEL', chunkKey, 'owner')
  redis.call('ZREM', keys.leases, first)
end

function lease.noteJob(job)
  redis.call('HSET', keys.chunk, claimPrefix .. args.token, job)
end

-- closeClaim records that the caller did not die on the chunk.
function lease.closeClaim()
  redis.call('HDEL', keys.chunk, claimPrefix .. args.token)
end

-- openClaims returns the names of the chunk's fields that are open claims, except the caller's own.
function lease.openClaims()
  local own = claimPrefix .. (args.token or '')
  local claims = {}
  for _, field in ipairs(redis.call('HKEYS', keys.chunk)) do
    if field ~= own and string.sub(field, 1, #claimPrefix) == claimPrefix then
      table.insert(claims, field)
    end
  end
  return claims
end

return lease
