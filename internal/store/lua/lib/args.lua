-- The step's arguments, by name. Go sends them in pairs, after the names of the keys.
-- Every value is a string: a number in digits, a flag as 'true' or 'false', a list or a map as JSON.

local args = {}
for i = #KEYS + 1, #ARGV, 2 do
  args[ARGV[i]] = ARGV[i + 1]
end
return args
