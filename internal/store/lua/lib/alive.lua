-- Which workers count as alive. Each one's score is when it will count as dead, unless it sends another heartbeat.

local clock = require('clock')
local const = require('const')

local alive = {}

-- range returns the least and the greatest score of a live worker. A greater one is from before the clock was set back.
function alive.range()
  return clock.now(), clock.now() + const.aliveMillis
end

return alive
