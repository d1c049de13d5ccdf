-- Leases on chunks, and the record of who has attempted each chunk.
--
-- A lease is two things. The chunk's field owner has the holder's token, and only the owner may commit. The
-- chunk's score among the batch's leases is when the lease runs out. After that, a sweep may remove both.
--
-- An attempt is a field of the chunk that is named after a token. A claim opens it. Only the same worker
-- closes it, by a commit or a release, and does so however late and even if it has lost its lease. So an
-- attempt that stays open means that its worker died, or has yet to come back. The field's value is the
-- job that the worker last noted, or 0 if it noted none.
--
-- A field of the same name in the batch's counts lists the chunks where the token has an open attempt.
-- That is one chunk, or two after a split.

local args = require('args')
local batch = require('batch')
local chunks = require('chunks')
local clock = require('clock')
local const = require('const')
local keys = require('keys')
local refuse = require('refuse')

local lease = {}

local attemptPrefix = 'claim:'

function lease.callersAttempt()
  return attemptPrefix .. args.token
end

-- callersChunks returns the chunks where the caller has an open attempt, in order. It may have lost their leases.
function lease.callersChunks()
  return cjson.decode(redis.call('HGET', keys.counts, lease.callersAttempt()) or '[]')
end

function lease.setCallersChunks(firsts)
  if #firsts == 0 then
    redis.call('HDEL', keys.counts, lease.callersAttempt())
  else
    redis.call('HSET', keys.counts, lease.callersAttempt(), cjson.encode(firsts))
  end
end

function lease.isCallers(first)
  return redis.call('HGET', chunks.key(first), 'owner') == args.token
end

-- check returns the batch's record if the caller may still commit a chunk. Otherwise it returns nil and a refusal.
function lease.check(first)
  local record, refusal = batch.open()
  if refusal then
    return nil, refusal
  end
  if record.canceled or not lease.isCallers(first) then
    return nil, refuse.leaseLost()
  end
  return record
end

-- checkWhole is check for a caller who has results for so many jobs. If a failover has undone its split, those are
-- only a part of the chunk.
function lease.checkWhole(first, jobs)
  local record, refusal = lease.check(first)
  if record and chunks.jobs(first) ~= tonumber(jobs) then
    return nil, refuse.leaseLost()
  end
  return record, refusal
end

function lease.extend(first)
  redis.call('ZADD', keys.leases, clock.now() + const.leaseMillis, first)
end

-- grant makes the caller the owner of a chunk, and opens its attempt.
function lease.grant(first)
  redis.call('HSET', chunks.key(first), 'owner', args.token, lease.callersAttempt(), 0)
  lease.extend(first)
  local firsts = lease.callersChunks()
  table.insert(firsts, first)
  lease.setCallersChunks(firsts)
end

-- revoke takes a chunk away from its owner, if it has one.
function lease.revoke(first)
  redis.call('HDEL', chunks.key(first), 'owner')
  redis.call('ZREM', keys.leases, first)
end

function lease.noteJob(first, job)
  redis.call('HSET', chunks.key(first), lease.callersAttempt(), job)
end

-- closeAttempt records that the caller did not die on a chunk. It does not end the lease.
function lease.closeAttempt(first)
  redis.call('HDEL', chunks.key(first), lease.callersAttempt())
  local others = {}
  for _, other in ipairs(lease.callersChunks()) do
    if other ~= first then
      table.insert(others, other)
    end
  end
  lease.setCallersChunks(others)
end

-- openAttempts returns the names of a chunk's fields that are open attempts.
function lease.openAttempts(first)
  local attempts = {}
  for _, field in ipairs(redis.call('HKEYS', chunks.key(first))) do
    if string.sub(field, 1, #attemptPrefix) == attemptPrefix then
      table.insert(attempts, field)
    end
  end
  return attempts
end

-- hasComeBack reports whether the worker of an attempt has closed all that it knew of. The pieces of a split
-- inherit attempts, and their workers cannot close those. Format 1 kept no list of a token's chunks.
function lease.hasComeBack(record, attempt)
  return record.format ~= '1' and not redis.call('HGET', keys.counts, attempt)
end

return lease
