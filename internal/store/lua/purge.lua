-- Purge removes the last jobs of a batch that is being deleted, and says which to remove next. Called again
-- and again, it works back to the first job and then frees the batch's name. It touches no other batch.
-- The counter total records how far it has come, so any client can carry on after another.
--
-- Keys:
--   record, counts                    removed at the end
--   chunk                             removed
--   chunks, waiting, leases, failed   lose the chunk, and are removed at the end
-- Arguments:
--   epoch          the batch's epoch
--   first          the first job to remove, as the last reply gave it, or 0 for none
--   result_prefix  the key of a result, less the job's number. It is empty in a Cluster, where the caller
--                  has removed the result keys.
-- Reply: a list that is empty if nothing is left. Otherwise it has the jobs to remove next, as the fields of
--   a waiting chunk with its number of jobs. There is a since only if they still have a task.

local args = require('args')
local batch = require('batch')
local const = require('const')
local fields = require('fields')
local keys = require('keys')
local memory = require('memory')
local waiting = require('waiting')

local record, refusal = batch.read()
if refusal then
  return refusal
end
if not record or not record.deleting or not batch.hasCallersEpoch(record) then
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

local first = tonumber(args.first)
local total = tonumber(redis.call('HGET', keys.counts, 'total') or 0)
if first > 0 and first <= total then
  if args.result_prefix ~= '' then
    removeResultKeys(first, total)
  end
  redis.call('UNLINK', keys.chunk)
  for _, set in ipairs({keys.chunks, keys.waiting, keys.leases, keys.failed}) do
    redis.call('ZREM', set, args.first)
  end
  total = first - 1
  redis.call('HSET', keys.counts, 'total', total)
end

local lastChunk = tonumber(redis.call('ZRANGE', keys.chunks, -1, -1)[1] or 0)
if total == 0 and lastChunk == 0 then
  redis.call('UNLINK', keys.record, keys.counts, keys.chunks, keys.waiting, keys.leases, keys.failed)
  return {}
end
if total == 0 then
  -- The counters were lost, so take the last chunk to be as large as a chunk can be.
  total = lastChunk + const.maxChunkJobs - 1
  redis.call('HSET', keys.counts, 'total', total)
end

-- The second bound matters only if the list of chunks was lost.
local nextFirst = math.max(lastChunk, total - const.maxChunkJobs + 1, 1)
local chunk = waiting.find(nextFirst) or {first = nextFirst}
chunk.jobs = total - nextFirst + 1
return {waiting.describe(chunk, record)}
