-- Append adds the next chunk to a batch, as waiting. It changes nothing if the chunk is not the next, so a
-- submit can be repeated from its start. A full Redis refuses a new chunk.
--
-- Keys:
--   record            read
--   counts            raised by the chunk's jobs
--   chunk_prefix      leads to the chunk, which gets the input
--   chunks, waiting   gain the chunk
-- Arguments:
--   epoch      the batch's epoch
--   first      the number of the chunk's first job
--   digest     tells this input from any other
--   group      a random name for the appends that the caller sends together
--   leads      whether this is their first. If not, it is stored only if they stored the chunk before it,
--              since the caller has yet to learn whether the earlier jobs are its own.
--   input      the encoded jobs
--   jobs       how many they are
--   malformed  how many of them could not be read
--   reserve    the bytes that their results are expected to take
-- Reply: the field stored if the batch has this very chunk now. If that is new, also its status and the field tickets.

local args = require('args')
local batch = require('batch')
local chunks = require('chunks')
local clock = require('clock')
local fields = require('fields')
local keys = require('keys')
local refuse = require('refuse')
local tickets = require('tickets')
local waiting = require('waiting')

local record, refusal = batch.open()
if refusal then
  return refusal
end
local first = tonumber(args.first)
local chunkKey = chunks.key(args.first)

if first <= record.total then
  local same = redis.call('HGET', chunkKey, 'digest') == args.digest
  return fields.reply({stored = same})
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
if args.leads == 'false' and args.group ~= redis.call('HGET', keys.counts, 'last_group') then
  return {}
end

-- This write must come first: it is one that a full Redis refuses.
redis.call('ZADD', keys.chunks, args.first, args.first)
redis.call('DEL', chunkKey)
chunks.store(args.first, args.jobs, args.input)
redis.call('HSET', chunkKey, 'digest', args.digest)
record.total = redis.call('HINCRBY', keys.counts, 'total', args.jobs)
if args.malformed ~= '0' then
  redis.call('HINCRBY', keys.counts, 'malformed', args.malformed)
end
redis.call('HINCRBY', keys.counts, 'reserve', args.reserve)
redis.call('HSET', keys.counts, 'touched', clock.now(), 'last_group', args.group)
waiting.add(args.first)
tickets.issueForNewChunk(record)

local reply = batch.status(record)
reply.stored = true
reply.tickets = tickets.toSend()
return fields.reply(reply)
