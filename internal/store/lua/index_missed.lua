-- IndexMissed finds batches that the list of unfinished ones may lack, because the first release does not write it.
-- Every release keeps an unfinished batch due for a sweep. To bound its cost, the step looks only at the batches
-- that have been due for the longest and the shortest time. It writes nothing.
--
-- Keys:
--   due, unfinished   read
-- Arguments:
--   count  how many to look at, of either sort
-- Reply: the names of those that are not on the list. Some may have ended, and some may come twice.

local args = require('args')
local clock = require('clock')
local keys = require('keys')

local longestDue = redis.call('ZRANGE', keys.due, '-inf', clock.now(), 'BYSCORE', 'LIMIT', 0, args.count)
local shortestDue = redis.call('ZRANGE', keys.due, clock.now(), '-inf', 'BYSCORE', 'REV', 'LIMIT', 0, args.count)

local missed = {}
for _, names in ipairs({longestDue, shortestDue}) do
  for _, name in ipairs(names) do
    if not redis.call('ZSCORE', keys.unfinished, name) then
      table.insert(missed, name)
    end
  end
end
return missed
