-- Forget removes the chunks that end before a job, which the caller knows to be finished and wants no more.
-- The batch goes on, but can no longer be read from its start.
--
-- Keys:
--   chunk_prefix     leads to the chunks, which are removed
--   chunks, failed   lose them
-- Arguments:
--   job  the job's number
-- Reply: OK.

local args = require('args')
local chunks = require('chunks')
local keys = require('keys')

local below = '(' .. (chunks.holding(args.job) or 0) -- A parenthesis leaves the bound itself out.
for _, first in ipairs(redis.call('ZRANGEBYSCORE', keys.chunks, '-inf', below)) do
  redis.call('UNLINK', chunks.key(first))
end
redis.call('ZREMRANGEBYSCORE', keys.chunks, '-inf', below)
redis.call('ZREMRANGEBYSCORE', keys.failed, '-inf', below)
return 'OK'
