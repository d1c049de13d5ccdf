-- The batch's tickets. A ticket is the store's note of a task that is on its way to a worker, and gives that
-- worker a turn at the batch. A step issues it, the step's caller sends its task, and the turn's claim redeems it.
--
-- A batch with a waiting chunk always has a ticket. But it has only a few, however many chunks wait, and gets
-- new ones as the old are redeemed. So a queue that is first in, first out takes its batches in turn.
--
-- The tickets are a JSON list in one field of the counts. Each has the fields of a store.Ticket, and also the
-- field dequeued once a sweep has seen that a worker took its task.

local chunks = require('chunks')
local clock = require('clock')
local const = require('const')
local keys = require('keys')
local waiting = require('waiting')

local tickets = {}

local storedTickets -- read at the first use
local issuedTickets = {} -- by this step

function tickets.all()
  if not storedTickets then
    storedTickets = cjson.decode(redis.call('HGET', keys.counts, 'tickets') or '[]')
  end
  return storedTickets
end

function tickets.replaceAll(list)
  storedTickets = list
  if #list == 0 then
    redis.call('HDEL', keys.counts, 'tickets')
  else
    redis.call('HSET', keys.counts, 'tickets', cjson.encode(list))
  end
end

-- issue adds a ticket for a queue, on account of a waiting chunk.
function tickets.issue(record, queue, first)
  local ticket = {
    ticket = redis.call('HINCRBY', keys.counts, 'last_ticket', 1),
    queue = queue,
    epoch = record.epoch,
    first = tonumber(first),
    at = clock.now(),
    since = tonumber(redis.call('HGET', chunks.key(first), 'since') or ''),
  }
  table.insert(issuedTickets, ticket)
  table.insert(tickets.all(), ticket)
  tickets.replaceAll(tickets.all())
end

-- topUp issues tickets for the queue of the batch's priority, up to one for each waiting chunk and a limit in all.
-- It issues only a few at once. Each leads to a claim that tops up again, so their number grows quickly.
function tickets.topUp(record, limit)
  local wanted = math.min(waiting.count(), tonumber(limit))
  for _ = 1, const.fewTickets do
    if wanted == 0 or #tickets.all() >= wanted then
      return
    end
    tickets.issue(record, record.priority, waiting.nth(#tickets.all() + 1))
  end
end

-- issueForFront is for a chunk that should pass all other work. One step issues a bounded number.
function tickets.issueForFront(record, first)
  if #issuedTickets < const.maxTickets then
    tickets.issue(record, const.frontQueue, first)
  end
end

-- issueForStart is for a batch that had nothing waiting until now. Its ticket passes the batches that are under way.
function tickets.issueForStart(record)
  local queue = record.priority .. const.startSuffix
  for _, ticket in ipairs(tickets.all()) do
    if ticket.queue == queue then
      return
    end
  end
  tickets.issue(record, queue, waiting.nth(1))
end

-- issueForNewChunk follows the adding of one waiting chunk by a client.
function tickets.issueForNewChunk(record)
  if waiting.count() == 1 then
    tickets.issueForStart(record)
  else
    tickets.topUp(record, const.fewTickets)
  end
end

-- redeem removes the ticket of a number, if there is one.
function tickets.redeem(number)
  local list = tickets.all()
  for i, ticket in ipairs(list) do
    if ticket.ticket == number then
      table.remove(list, i)
      tickets.replaceAll(list)
      return
    end
  end
end

-- toSend returns the tickets that this step has issued, as the field tickets of its reply.
function tickets.toSend()
  return #issuedTickets > 0 and cjson.encode(issuedTickets)
end

return tickets
