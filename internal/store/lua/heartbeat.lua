-- Heartbeat records that a worker is alive, and adds its work to the totals. A heartbeat that is repeated
-- counts once. About once a second, one heartbeat is told to sweep, however many workers there are.
--
-- Keys:
--   system    gets the totals, and the time of the last sweep
--   workers   gets the report, and loses those of dead workers
--   alive     gets the time when the worker will count as dead, and loses dead workers
-- Arguments:
--   worker      the worker's ID
--   report      its state as JSON, which differs from one heartbeat to the next
--   increments  a map from totals to what they rise by
--   full        whether Redis has just refused the worker for lack of memory
-- Reply: the field workers with the number of live ones, and the field sweep if this worker is to sweep.

local alive = require('alive')
local args = require('args')
local clock = require('clock')
local const = require('const')
local fields = require('fields')
local keys = require('keys')
local memory = require('memory')

memory.allowWritesWhenFull(keys.system)
local repeated = redis.call('HGET', keys.workers, args.worker) == args.report
if not repeated then
  for total, amount in pairs(cjson.decode(args.increments)) do
    redis.call('HINCRBY', keys.system, total, amount)
  end
end
redis.call('HSET', keys.workers, args.worker, args.report)
redis.call('ZADD', keys.alive, clock.now() + const.aliveMillis, args.worker)
if args.full == 'true' then
  redis.call('HSET', keys.system, 'full_until', clock.now() + const.fullMillis)
end

local workers = redis.call('ZCOUNT', keys.alive, alive.range())

-- The last sweep lies ahead if the clock was set back.
local lastSweep = tonumber(redis.call('HGET', keys.system, 'swept') or 0)
if math.abs(clock.now() - lastSweep) < const.sweepGapMillis then
  return fields.reply({workers = workers})
end
redis.call('HSET', keys.system, 'swept', clock.now())

local function removeWorkers(least, greatest)
  local dead = redis.call('ZRANGEBYSCORE', keys.alive, least, greatest, 'LIMIT', 0, const.deadWorkerLimit)
  for _, worker in ipairs(dead) do
    redis.call('ZREM', keys.alive, worker)
    redis.call('HDEL', keys.workers, worker)
  end
end

local leastAlive, greatestAlive = alive.range()
removeWorkers('-inf', leastAlive)
removeWorkers(greatestAlive + 1, '+inf')
return fields.reply({workers = workers, sweep = true})
