-- Stall looks for what would keep every batch from moving. It changes nothing.
--
-- Keys:
--   system, alive   read
--   probe           never exists
-- Arguments: none.
-- Reply: the fields
--   refusal  Redis's reply to a write, if it refuses that
--   full     set if Redis has just refused a worker for lack of memory. It can have room for the probe all the same.
--   workers  how many are alive

local alive = require('alive')
local clock = require('clock')
local const = require('const')
local fields = require('fields')
local keys = require('keys')

-- With XX this sets nothing, but Redis refuses it like any other write.
local probe = redis.pcall('SET', keys.probe, '', 'XX')
local fullFor = tonumber(redis.call('HGET', keys.system, 'full_until') or 0) - clock.now()

return fields.reply({
  refusal = type(probe) == 'table' and probe.err,
  full = fullFor > 0 and fullFor <= const.fullMillis,
  workers = redis.call('ZCOUNT', keys.alive, alive.range()),
})
