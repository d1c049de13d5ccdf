-- Conversions between Lua tables and Redis's flat lists of names and values.

local fields = {}

-- read returns a hash as a table, which is empty if there is no such key.
function fields.read(key)
  local list = redis.call('HGETALL', key)
  local values = {}
  for i = 1, #list, 2 do
    values[list[i]] = list[i + 1]
  end
  return values
end

-- digits writes a whole number without the exponent that Lua gives to a large one.
function fields.digits(number)
  return string.format('%d', number)
end

-- reply returns a table as a list of strings for Go. A field that is false is left out, and true is '1'.
function fields.reply(values)
  local list = {}
  for name, value in pairs(values) do
    if value == true then
      value = '1'
    elseif type(value) == 'number' then
      value = fields.digits(value)
    end
    if value then
      list[#list + 1] = name
      list[#list + 1] = value
    end
  end
  return list
end

return fields
