-- Purge removes the last jobs of a batch that is being deleted, and says which to remove next. Called again
-- and again, it works back to the first job and then frees the batch's name. It touches no other batch.
-- The counter total records how far it has come, so any client can carry on after another.
--
-- Keys:
--   record, counts                    removed at the end
--   chunk_prefix                      leads to the chunks, which are removed
--   chunks, waiting, leases, failed   lose the chunks, and are removed at the end
-- Arguments:
--   epoch          the batch's epoch
--   first          the first job to remove, as the last reply gave it, or 0 for none
--   result_prefix  the key of a result, less the job's number. It is empty in a Cluster, where the caller
--                  has removed the result keys.
-- Reply: no fields if the batch of that name is not to be deleted, the field now if there is none, or else
--   epoch, no_keys  those of the batch
--   first, last     the jobs to remove next
--   tickets         those that the batch had until now

local args = require('args')
local batch = require('batch')
local chunks = require('chunks')
local clock = require('clock')
local const = require('const')
local fields = require('fields')
local keys = require('keys')
local memory = require('memory')

local record, refusal = batch.read()
if refusal then
  return refusal
end
if not record then
  return fields.reply({now = clock.now()})
end
if not record.deleting or not batch.hasCallersEpoch(record) then
  return {}
end
memory.allowWritesWhenFull(keys.record)

local function removeResultKeys(first, last)
  local resultKeys = {}
  for job = first, last do
    resultKeys[#resultKeys + 1] = args.result_prefix .. fields.digits(job)
  end
  redis.call('UNLINK', unpack(resultKeys))
end

local function removeChunksFrom(job)
  for _, first in ipairs(redis.call('ZRANGEBYSCORE', keys.chunks, job, '+inf')) do
    redis.call('UNLINK', chunks.key(first))
    for _, set in ipairs({keys.chunks, keys.waiting, keys.leases, keys.failed}) do
      redis.call('ZREM', set, first)
    end
  end
  redis.call('UNLINK', chunks.key(job)) -- This matters only if the list of chunks was lost.
end

local first = tonumber(args.first)
local total = tonumber(redis.call('HGET', keys.counts, 'total') or 0)
if first > 0 and first <= total then
  if args.result_prefix ~= '' and not record.no_keys then
    removeResultKeys(first, total)
  end
  removeChunksFrom(args.first)
  total = first - 1
  redis.call('HSET', keys.counts, 'total', total)
end

local lastChunks = redis.call('ZREVRANGE', keys.chunks, 0, const.purgeLimit - 1)
if total == 0 and #lastChunks == 0 then
  redis.call('UNLINK', keys.record, keys.counts, keys.chunks, keys.waiting, keys.leases, keys.failed)
  return fields.reply({now = clock.now()})
end
if total == 0 then
  -- The counters were lost, so take the last chunk to be as large as a chunk can be.
  total = lastChunks[1] + const.maxChunkJobs - 1
  redis.call('HSET', keys.counts, 'total', total)
end

-- The next call takes whole chunks, with no more jobs in all than one chunk can have.
local earliest = math.max(total - const.maxChunkJobs + 1, 1)
local nextFirst = earliest
for _, chunk in ipairs(lastChunks) do
  if tonumber(chunk) >= earliest then
    nextFirst = chunk
  end
end

local oldTickets = redis.call('HGET', keys.counts, 'tickets')
redis.call('HDEL', keys.counts, 'tickets')
return fields.reply({
  epoch = record.epoch,
  no_keys = record.no_keys,
  first = nextFirst,
  last = total,
  tickets = oldTickets,
})
