-- IndexList returns one page of the list of batches. Batches that come or go between two pages
-- cause no other to be skipped or repeated. It writes nothing.
--
-- Keys:
--   batches   read
-- Arguments:
--   count  the most to list
--   after  a list of names. The page follows the last of them that is still listed. An empty list
--          asks for the first page.
-- Reply: the names, newest first. It refuses if none of those in after is still listed.

local args = require('args')
local keys = require('keys')
local refuse = require('refuse')

local function pageFrom(rank)
  return redis.call('ZREVRANGE', keys.batches, rank, rank + tonumber(args.count) - 1)
end

local after = cjson.decode(args.after)
if #after == 0 then
  return pageFrom(0)
end
for i = #after, 1, -1 do
  local rank = redis.call('ZREVRANK', keys.batches, after[i])
  if rank then
    return pageFrom(rank + 1)
  end
end
return refuse.gone()
