-- IndexAdd lists a batch that a submit is about to begin, and makes it due for a sweep. It comes before the batch
-- itself, so that none can be left unlisted. If the batch never comes, the sweep takes it off the list again.
--
-- Keys:
--   system       read
--   batches      lists the batch, unless it does already
--   unfinished   lists it at the same place
--   due          gets the present time
-- Arguments:
--   batch  the batch's name
-- Reply: the memory that the results of all unfinished jobs will take.

local args = require('args')
local clock = require('clock')
local keys = require('keys')
local memory = require('memory')

memory.allowWritesWhenFull(keys.system)
redis.call('ZADD', keys.batches, 'NX', clock.now(), args.batch)
redis.call('ZADD', keys.unfinished, redis.call('ZSCORE', keys.batches, args.batch), args.batch)
redis.call('ZADD', keys.due, clock.now(), args.batch)
return tonumber(redis.call('HGET', keys.system, 'owed') or 0)
