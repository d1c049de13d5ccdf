-- Redis's clock. Every stored time comes from it, so the clocks of clients need not agree.
--
-- It can be set back, and a failover can bring one that is behind. So a step must not wait for a stored time that
-- lies further ahead than it could have been set.

local clock = {}

local nowMillis

-- now returns Unix milliseconds. It is the same throughout a step.
function clock.now()
  if not nowMillis then
    local time = redis.call('TIME')
    nowMillis = time[1] * 1000 + math.floor(time[2] / 1000)
  end
  return nowMillis
end

return clock
