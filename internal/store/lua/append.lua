-- Append adds the next chunk to a batch, as waiting. A chunk that is already stored is only compared
-- with the caller's, so that a submit can be repeated from its start. A full Redis refuses a new chunk.
--
-- Keys:
--   record    read
--   counts    raised by the chunk's jobs
--   chunk     gets the input
--   chunks    gains the chunk
--   waiting   gains the chunk
-- Arguments:
--   epoch      the batch's epoch
--   first      the number of the chunk's first job
--   digest     tells this input from any other
--   input      the encoded jobs
--   jobs       how many they are
--   malformed  how many of them could not be read
--   reserve    the bytes that their results are expected to take
-- Reply: a list of the waiting chunks that need a task: this one, or none.

local args = require('args')
local batch = require('batch')
local clock = require('clock')
local keys = require('keys')
local refuse = require('refuse')
local waiting = require('waiting')

local record, refusal = batch.open()
if refusal then
  return refusal
end
local first = tonumber(args.first)

local alreadyStored = first <= record.total
if alreadyStored then
  if redis.call('HGET', keys.chunk, 'digest') ~= args.digest then
    return refuse.otherInput()
  end
  -- The earlier submit may have died before it sent the task. Sending the same task twice does no harm.
  local chunk = waiting.find(args.first)
  if not chunk or chunk.seenDequeued then
    return {}
  end
  return {waiting.describe(chunk, record)}
end

if record.sealed then
  return refuse.otherInput()
end
if record.canceled then
  return refuse.conflict('was canceled; retry it first, or delete it')
end
if first > record.total + 1 then
  return refuse.inputLost()
end

-- This write must come first: it is one that a full Redis refuses.
redis.call('ZADD', keys.chunks, args.first, args.first)
redis.call('DEL', keys.chunk)
redis.call('HSET', keys.chunk, 'digest', args.digest, 'input', args.input, 'jobs', args.jobs)
redis.call('HINCRBY', keys.counts, 'total', args.jobs)
if args.malformed ~= '0' then
  redis.call('HINCRBY', keys.counts, 'malformed', args.malformed)
end
redis.call('HINCRBY', keys.counts, 'reserve', args.reserve)
redis.call('HSET', keys.counts, 'touched', clock.now())
local chunk = waiting.add(args.first, {front = false})
return {waiting.describe(chunk, record)}
