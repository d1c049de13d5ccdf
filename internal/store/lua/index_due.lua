-- IndexDue lists the batches whose time for a sweep has come. It writes nothing.
--
-- Keys:
--   due   read
-- Arguments:
--   count  the most to list
-- Reply: their names, the longest due first.

local args = require('args')
local clock = require('clock')
local keys = require('keys')

return redis.call('ZRANGEBYSCORE', keys.due, '-inf', clock.now(), 'LIMIT', 0, args.count)
