-- Workers lists the live workers. It writes nothing.
--
-- Keys:
--   workers, alive   read
-- Arguments: none.
-- Reply: a list with the last report of each.

local alive = require('alive')
local keys = require('keys')

local reports = {}
for _, worker in ipairs(redis.call('ZRANGEBYSCORE', keys.alive, alive.range())) do
  local report = redis.call('HGET', keys.workers, worker)
  if report then
    table.insert(reports, report)
  end
end
return reports
