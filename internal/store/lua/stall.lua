-- Stall looks for what would keep every batch from moving. It changes nothing.
--
-- Keys:
--   system, alive   read
--   probe           never exists
-- Arguments: none.
-- Reply: the field full if Redis is at its maxmemory, and the field workers with the number of live ones.

local clock = require('clock')
local fields = require('fields')
local keys = require('keys')

-- With XX this sets nothing, but a full Redis refuses it all the same.
local probe = redis.pcall('SET', keys.probe, '', 'XX')
local fullNow = type(probe) == 'table' and string.find(probe.err or '', 'OOM') ~= nil

-- A Redis can have room for the probe and none for a commit.
local fullForAWorker = tonumber(redis.call('HGET', keys.system, 'full_until') or 0) > clock.now()

return fields.reply({
  full = fullNow or fullForAWorker,
  workers = redis.call('ZCOUNT', keys.alive, clock.now(), '+inf'),
})
