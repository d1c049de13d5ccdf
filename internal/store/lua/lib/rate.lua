-- Two samples of the batch's count of finished jobs, from which Go works out its recent rate.
--
--   mark, mark_at  the newer sample and its time
--   base, base_at  the older one, which is one to two windows old. The rate is measured from it.

local clock = require('clock')
local const = require('const')
local keys = require('keys')

local rate = {}

-- start takes the first samples, unless there are some.
function rate.start()
  if redis.call('HGET', keys.counts, 'mark_at') then
    return
  end
  local finished = redis.call('HGET', keys.counts, 'finished')
  local now = clock.now()
  redis.call('HSET', keys.counts, 'mark_at', now, 'mark', finished, 'base_at', now, 'base', finished)
end

-- reset drops the samples, so that the time before a retry does not count.
function rate.reset()
  redis.call('HDEL', keys.counts, 'mark_at', 'base_at')
end

-- advance takes a new sample once the newer one is a window old.
function rate.advance()
  local markAt, mark, finished = unpack(redis.call('HMGET', keys.counts, 'mark_at', 'mark', 'finished'))
  if markAt and clock.now() < tonumber(markAt) then
    rate.reset()
    rate.start()
  elseif markAt and clock.now() - markAt >= const.rateWindowMillis then
    redis.call('HSET', keys.counts, 'base_at', markAt, 'base', mark, 'mark_at', clock.now(), 'mark', finished)
  end
end

return rate
