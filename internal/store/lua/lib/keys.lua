-- The step's keys, by name. Go sends their names as the first arguments.

local keys = {}
for i = 1, #KEYS do
  keys[ARGV[i]] = KEYS[i]
end
return keys
