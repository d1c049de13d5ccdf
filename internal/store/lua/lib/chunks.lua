-- Finding a batch's chunks. Each goes by the number of its first job, as a string of digits.

local keys = require('keys')

local chunks = {}

function chunks.key(first)
  return keys.chunk_prefix .. first
end

-- store writes a chunk's jobs. A full Redis refuses this if it is the step's first write.
function chunks.store(first, jobs, input)
  redis.call('HSET', chunks.key(first), 'jobs', jobs, 'input', input, 'bytes', #input)
end

-- holding returns the last chunk that starts at or before a job, or nil if there is none.
function chunks.holding(job)
  return redis.call('ZRANGE', keys.chunks, job, '-inf', 'BYSCORE', 'REV', 'LIMIT', 0, 1)[1]
end

-- jobs returns how many jobs a chunk has, or nil if it is missing.
function chunks.jobs(first)
  return tonumber(redis.call('HGET', chunks.key(first), 'jobs') or '')
end

return chunks
