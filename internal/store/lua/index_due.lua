-- IndexDue lists the batches whose time for a sweep has come. It writes nothing.
-- An unfinished batch is always due, so one whose time lies ahead was last swept before the clock was set back.
-- One that is never due was deleted by the first release, which leaves it among the unfinished.
--
-- Keys:
--   due, last_read   read
-- Arguments:
--   count  the most to list of each sort
-- Reply: their names, the longest due first.

local args = require('args')
local clock = require('clock')
local const = require('const')
local keys = require('keys')

local due = redis.call('ZRANGEBYSCORE', keys.due, '-inf', clock.now(), 'LIMIT', 0, args.count)
for _, name in ipairs(redis.call('ZRANGEBYSCORE', keys.last_read, clock.now() + 1, '+inf', 'LIMIT', 0, args.count)) do
  table.insert(due, name)
end
local longAgo = clock.now() - const.sweepDelayMillis
for _, name in ipairs(redis.call('ZRANGEBYSCORE', keys.last_read, '-inf', longAgo, 'LIMIT', 0, args.count)) do
  if not redis.call('ZSCORE', keys.due, name) then
    table.insert(due, name)
  end
end
return due
