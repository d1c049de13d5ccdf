-- Split cuts the caller's chunk into pieces, each of them a chunk from then on. The caller keeps the first piece,
-- or the first two, and the others wait. The first piece keeps the digest of the whole, so that a resumed submit
-- still knows its chunk. Every piece inherits the deaths on the chunk, since any may hold the job that caused them.
-- A split that is repeated changes nothing. A full Redis refuses it.
--
-- Keys:
--   record            read
--   counts            gets new tickets
--   chunk_prefix      leads to the pieces
--   chunks            gains the pieces
--   leases, waiting   gain those that the caller keeps, and the others
-- Arguments:
--   epoch        the batch's epoch
--   first        the chunk
--   token        that of the caller's claim
--   pieces       a list with each one's first, jobs, input_bytes, outcomes_bytes and whether it is kept
--   data         the input and the outcomes of each piece, one after another
--   max_tickets  the most tickets that the batch should have
-- Reply: the field tickets.

local args = require('args')
local chunks = require('chunks')
local fields = require('fields')
local keys = require('keys')
local lease = require('lease')
local tickets = require('tickets')
local waiting = require('waiting')

local record, refusal = lease.check(args.first)
if refusal then
  return refusal
end
local pieces = cjson.decode(args.pieces)
local repeated = chunks.jobs(args.first) == pieces[1].jobs
if repeated then
  return {}
end

local taken = 0
local function takeData(bytes)
  taken = taken + bytes
  return string.sub(args.data, taken - bytes + 1, taken)
end

local attempts = lease.openAttempts(args.first)
for _, piece in ipairs(pieces) do
  chunks.store(piece.first, piece.jobs, takeData(piece.input_bytes))
  if piece.outcomes_bytes > 0 then
    redis.call('HSET', chunks.key(piece.first), 'outcomes', takeData(piece.outcomes_bytes))
  end
  redis.call('ZADD', keys.chunks, piece.first, piece.first)
  if not piece.kept then
    waiting.add(piece.first)
  elseif piece.first ~= args.first then
    lease.grant(piece.first)
  end
  for _, attempt in ipairs(attempts) do
    if piece.kept or attempt ~= lease.callersAttempt() then
      local notedJob = redis.call('HGET', chunks.key(args.first), attempt)
      redis.call('HSET', chunks.key(piece.first), attempt, notedJob)
    end
  end
end
tickets.topUp(record, args.max_tickets)
return fields.reply({tickets = tickets.toSend()})
