-- The batch's waiting chunks: those that are neither leased nor finished. Workers take them in the order of their
-- jobs, so a chunk's score is its first job. In format 1 it was a time, which gives much the same order.

local chunks = require('chunks')
local clock = require('clock')
local keys = require('keys')

local waiting = {}

-- add makes a chunk wait from now on. The step must then see that the batch has a ticket.
function waiting.add(first)
  redis.call('ZADD', keys.waiting, first, first)
  redis.call('HSET', chunks.key(first), 'since', clock.now())
end

function waiting.remove(first)
  redis.call('ZREM', keys.waiting, first)
end

function waiting.has(first)
  return redis.call('ZSCORE', keys.waiting, first) ~= false
end

function waiting.count()
  return redis.call('ZCOUNT', keys.waiting, '-inf', '+inf')
end

-- nth returns the chunk at a place in the line, counted from 1, or nil if fewer are waiting.
function waiting.nth(place)
  return redis.call('ZRANGE', keys.waiting, place - 1, place - 1)[1]
end

return waiting
