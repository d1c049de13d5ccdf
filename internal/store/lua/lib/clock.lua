-- Redis's clock. Every stored time comes from it, so the clocks of clients need not agree.

local time = redis.call('TIME')
return {
  now = time[1] * 1000 + math.floor(time[2] / 1000), -- in Unix milliseconds
}
