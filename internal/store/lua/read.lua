-- Read returns the chunk that holds a job, and those that follow it, with the state of their batch at that moment.
-- It writes nothing.
--
-- Keys:
--   record, counts, chunks, chunk_prefix, waiting, leases   read
-- Arguments:
--   epoch   the batch's epoch
--   job     the job's number
--   count   the most chunks to return. There are fewer if they are large.
--   boards  whether the caller wants the input even where there are outcomes
--   final   whether the caller wants a chunk only once it is finished or canceled. It also gets a first chunk that
--           waits for a kind, since that may last, and the chunk's other jobs are finished.
--   room    the most bytes of chunks that the caller takes, or 0 for any number
-- Reply: the fields
--   epoch, total, sealed, canceled  those of the batch, and the rest of its status unless there is a whole chunk
--   first, count                    the first chunk, and how many there are
--   partial                         set if the one chunk is not final as asked, but waits for a kind
--   outcomes:N, input:N             what is stored and wanted of the Nth
--   withheld                        the bytes of the chunks, in place of all the above, if there is no room for them

local args = require('args')
local batch = require('batch')
local chunks = require('chunks')
local const = require('const')
local fields = require('fields')
local keys = require('keys')
local refuse = require('refuse')
local waiting = require('waiting')

local record, refusal = batch.open()
if refusal then
  return refusal
end

if tonumber(args.job) > record.total then
  return fields.reply(batch.status(record))
end

local reply = {epoch = record.epoch, total = record.total, sealed = record.sealed, canceled = record.canceled}
reply.count = 0
reply.first = chunks.holding(args.job) or args.job
local first = reply.first
local bytes = 0
while reply.count < tonumber(args.count) and bytes < const.readBytes and tonumber(first) <= record.total do
  local unfinished = waiting.has(first) or redis.call('ZSCORE', keys.leases, first)
  if unfinished and args.final == 'true' and not record.canceled then
    if reply.count > 0 or not waiting.needsKind(first) then
      break
    end
    reply.partial = true
  end
  local outcomes = redis.call('HGET', chunks.key(first), 'outcomes')
  if not unfinished and not outcomes then
    if reply.count > 0 then
      break -- The caller gets the sound chunks first, and the refusal at its next call.
    end
    return refuse.unreadable('the results from job ' .. first .. ' are missing')
  end
  local wantsInput = args.boards == 'true' or not outcomes
  local input = wantsInput and redis.call('HGET', chunks.key(first), 'input')

  reply.count = reply.count + 1
  reply['outcomes:' .. reply.count] = outcomes
  reply['input:' .. reply.count] = input
  bytes = bytes + #(outcomes or '') + #(input or '')

  local jobs = chunks.jobs(first)
  if not jobs or reply.partial then
    break
  end
  first = fields.digits(first + jobs)
end
if reply.count == 0 or reply.partial then
  for name, value in pairs(batch.status(record)) do
    reply[name] = value
  end
end
if args.room ~= '0' and bytes > tonumber(args.room) then
  return fields.reply({withheld = bytes})
end
return fields.reply(reply)
