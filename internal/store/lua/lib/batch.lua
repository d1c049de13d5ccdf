-- Reading and ending the batch that a step is about.

local args = require('args')
local clock = require('clock')
local const = require('const')
local fields = require('fields')
local keys = require('keys')
local refuse = require('refuse')

local batch = {}

-- read returns the fields of the batch's record, or nil if there is none.
-- For a record of an unknown format it returns nil and a refusal.
function batch.read()
  local record = fields.read(keys.record)
  if next(record) == nil then
    return nil
  end
  local format = tonumber(record.format or '')
  if not format or format > const.format then
    local detail = 'its format is %s, and this release reads formats up to %d; upgrade puzzleq'
    return nil, refuse.unreadable(string.format(detail, record.format or 'missing', const.format))
  end
  return record
end

-- hasCallersEpoch reports whether the record is of the batch that the caller means, and not
-- of a later one with the same name. A caller that gives no epoch means whichever there is.
function batch.hasCallersEpoch(record)
  return args.epoch == '' or args.epoch == record.epoch
end

-- open returns the batch's record, with its number of jobs added as the field total.
-- It returns nil and a refusal if the batch is absent, being deleted, of another epoch or unreadable.
function batch.open()
  local record, refusal = batch.read()
  if refusal then
    return nil, refusal
  end
  if not record or record.deleting or not batch.hasCallersEpoch(record) then
    return nil, refuse.gone()
  end
  record.total = tonumber(redis.call('HGET', keys.counts, 'total') or '')
  if not record.total then
    return nil, refuse.unreadable('its counters are missing')
  end
  return record
end

-- status returns the fields from which Go makes a store.Record: those of the record, the counts, and now.
function batch.status(record)
  local status = fields.read(keys.counts)
  status.tickets = nil -- That name is for the tickets that a step has issued.
  for name, value in pairs(record) do
    status[name] = value
  end
  status.now = clock.now()
  return status
end

-- allFinished reports whether every job that the batch has so far is finished.
function batch.allFinished(record)
  return tonumber(redis.call('HGET', keys.counts, 'finished')) == record.total
end

-- endIfFinished ends a sealed batch whose jobs are all finished, and reports whether it did.
function batch.endIfFinished(record)
  if record.ended or not record.sealed or not batch.allFinished(record) then
    return false
  end
  record.ended = clock.now()
  redis.call('HSET', keys.record, 'ended', record.ended)
  return true
end

-- announceChange wakes the clients that wait for the batch.
function batch.announceChange()
  redis.call('PUBLISH', const.changedChannel, args.batch)
end

return batch
