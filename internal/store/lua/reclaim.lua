-- Reclaim issues a ticket for the front queue in place of each lost ticket, and for each lost chunk.
--
--   1. A ticket is lost if it was issued before the cutoff of its queue. The caller sets that a little before the
--      time of the task at the head of the queue. A queue is first in, first out, so this ticket's task is not
--      in it: the task was never sent, or it vanished, or a worker took it and made no claim. A ticket
--      from before the clock was set back counts as older than any cutoff. A queue with no cutoff loses no ticket.
--   2. A ticket is lost if the last call saw that a worker had taken its task. That worker died before
--      its claim. Rule 1 would find this too, but only once the head of the queue had moved on.
--   3. A chunk is lost if its lease has run out. Its worker is dead, frozen or cut off. It waits again.
--      A lease from before the clock was set back starts afresh, and so runs out unless its worker renews it.
--
-- A wrong guess costs only repeated work. The old owner's commit is refused, and a second task is only one
-- more turn. One call takes a bounded number of chunks, so that it does not hold Redis for long.
--
-- Keys:
--   record        is marked as damaged, if unfinished jobs are in no chunk that is waiting or leased
--   counts        loses the lost tickets, and gets new ones
--   leases        loses the lost chunks
--   waiting       gains them
--   chunk_prefix  leads to the lost chunks, which lose their owners
-- Arguments:
--   batch, epoch  the batch's name and epoch
--   cutoffs       a map from queues to their cutoffs
--   dequeued      a list of the batch's tasks that workers have taken, each with the fields ticket and at
-- Reply: the batch's status, the field tickets, and the field recovered with the jobs of the chunks that those name.

local args = require('args')
local batch = require('batch')
local chunks = require('chunks')
local clock = require('clock')
local const = require('const')
local fields = require('fields')
local keys = require('keys')
local lease = require('lease')
local memory = require('memory')
local tickets = require('tickets')
local waiting = require('waiting')

local record, refusal = batch.open()
if refusal then
  return refusal
end
if record.ended or record.fault then
  return fields.reply(batch.status(record))
end
memory.allowWritesWhenFull(keys.record)

local recovered = 0
local function recover(first)
  tickets.issueForFront(record, first)
  recovered = recovered + (chunks.jobs(first) or 0)
end

local dequeuedAt = {}
for _, task in ipairs(cjson.decode(args.dequeued)) do
  dequeuedAt[task.ticket or 0] = task.at
end

local cutoffs = cjson.decode(args.cutoffs)
local function isBeforeCutoff(ticket)
  local cutoff = cutoffs[ticket.queue]
  return cutoff and (ticket.at < cutoff or ticket.at > clock.now())
end

-- Rules 1 and 2.
local kept = {}
local lost = 0
for _, ticket in ipairs(tickets.all()) do
  if ticket.dequeued or isBeforeCutoff(ticket) then
    lost = lost + 1
  else
    if dequeuedAt[ticket.ticket] == ticket.at then
      ticket.dequeued = true -- Until the next call, the worker has time to make its claim.
    end
    table.insert(kept, ticket)
  end
end
tickets.replaceAll(kept)
for place = 1, math.min(lost, waiting.count()) do
  recover(waiting.nth(place))
end

-- Rule 3.
local tooLate = clock.now() + const.leaseMillis + 1
for _, first in ipairs(redis.call('ZRANGEBYSCORE', keys.leases, tooLate, '+inf', 'LIMIT', 0, const.reclaimLimit)) do
  lease.extend(first)
end
local expired = redis.call('ZRANGEBYSCORE', keys.leases, '-inf', clock.now(), 'LIMIT', 0, const.reclaimLimit)
for _, first in ipairs(expired) do
  lease.revoke(first)
  waiting.add(first)
  recover(first)
end

-- A batch of format 1 has waiting chunks and no ticket.
tickets.topUp(record, 1)

local noOpenChunks = redis.call('EXISTS', keys.waiting, keys.leases) == 0
if noOpenChunks and not batch.allFinished(record) then
  record.fault = 'the list of its unfinished chunks is missing'
  redis.call('HSET', keys.record, 'fault', record.fault)
  batch.announceChange()
end

local reply = batch.status(record)
reply.tickets = tickets.toSend()
reply.recovered = recovered
return fields.reply(reply)
