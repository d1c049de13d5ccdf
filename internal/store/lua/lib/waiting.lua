-- The batch's waiting chunks: those that are neither leased nor finished.
--
-- They wait in lines. Any worker may take a chunk from the common line. If it finds jobs there of a kind that it does
-- not know, it puts the chunk in a line for that kind, from which only workers that know the kind take.
--
-- The lines lie one after another in one sorted set, the common one first. A chunk's score is the start of its line
-- plus its first job. In format 1 it was a time, which lies within the common line and gives much the same order.
-- The field lines of the counts is a JSON map from each kind that has a line to the start of that line.

local chunks = require('chunks')
local clock = require('clock')
local fields = require('fields')
local keys = require('keys')

local waiting = {}

local lineLength = 1e13

local storedLines -- read at the first use

local function lines()
  if not storedLines then
    storedLines = cjson.decode(redis.call('HGET', keys.counts, 'lines') or '{}')
  end
  return storedLines
end

local function saveLines()
  if next(lines()) == nil then
    redis.call('HDEL', keys.counts, 'lines')
  else
    redis.call('HSET', keys.counts, 'lines', cjson.encode(lines()))
  end
end

local function firstBetween(least, limit)
  return redis.call('ZRANGEBYSCORE', keys.waiting, least, '(' .. fields.digits(limit), 'LIMIT', 0, 1)[1]
end

local function firstInLine(start)
  return firstBetween(start, start + lineLength)
end

local function addToLine(first, start)
  redis.call('ZADD', keys.waiting, fields.digits(start + first), first)
  redis.call('HSET', chunks.key(first), 'since', clock.now())
end

-- add puts a chunk in the common line. The step must then see that the batch has a ticket.
function waiting.add(first)
  addToLine(first, 0)
end

-- addForKind is like add, for the line of a kind.
function waiting.addForKind(first, kind)
  if not lines()[kind] then
    local lastStart = 0
    for _, start in pairs(lines()) do
      lastStart = math.max(lastStart, tonumber(start))
    end
    lines()[kind] = fields.digits(lastStart + lineLength)
    saveLines()
  end
  addToLine(first, tonumber(lines()[kind]))
end

-- firstFor returns the next chunk for a worker that knows a list of kinds, or nil if there is none.
-- The lines of those kinds go first, since other workers can see to the common line.
function waiting.firstFor(kinds)
  for _, kind in ipairs(kinds) do
    local first = lines()[kind] and firstInLine(lines()[kind])
    if first then
      return first
    end
  end
  return firstBetween('-inf', lineLength)
end

-- hasLinesForKinds reports whether some chunk waits for a worker that knows its kind.
function waiting.hasLinesForKinds()
  return next(lines()) ~= nil
end

-- remove takes a chunk out of its line, and drops the lines that are empty.
function waiting.remove(first)
  redis.call('ZREM', keys.waiting, first)
  if not waiting.hasLinesForKinds() then
    return
  end
  local kept = {}
  for kind, start in pairs(lines()) do
    if firstInLine(start) then
      kept[kind] = start
    end
  end
  storedLines = kept
  saveLines()
end

function waiting.has(first)
  return redis.call('ZSCORE', keys.waiting, first) ~= false
end

-- needsKind reports whether a chunk is in the line of a kind.
function waiting.needsKind(first)
  return tonumber(redis.call('ZSCORE', keys.waiting, first) or 0) >= lineLength
end

function waiting.count()
  return redis.call('ZCOUNT', keys.waiting, '-inf', '+inf')
end

-- nth returns the chunk at a place among all that wait, counted from 1, or nil if there are fewer.
function waiting.nth(place)
  return redis.call('ZRANGE', keys.waiting, place - 1, place - 1)[1]
end

return waiting
