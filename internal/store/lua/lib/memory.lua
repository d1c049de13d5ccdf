-- A Redis at its maxmemory refuses a script only if the script's first write could add data.
-- Most steps must work even then, so that leases last and a user can cancel and delete.

local memory = {}

-- allowWritesWhenFull makes a delete the script's first write. It deletes a field that no hash has,
-- so it changes nothing, and does not disturb a client that has the hash under WATCH.
function memory.allowWritesWhenFull(hash)
  redis.call('HDEL', hash, '')
end

return memory
