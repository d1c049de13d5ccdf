-- The replies with which a step refuses. Go turns each into the error that its comment names.

local const = require('const')

local refuse = {}

-- tasks.ErrNotFound
function refuse.gone()
  return redis.error_reply(const.codeGone .. ' batch')
end

-- tasks.ErrConflict. The detail continues the sentence "batch NAME ...".
function refuse.conflict(detail)
  return redis.error_reply(const.codeConflict .. ' ' .. detail)
end

-- tasks.ErrUnreadable
function refuse.unreadable(detail)
  return redis.error_reply(const.codeUnreadable .. ' ' .. detail)
end

-- store.ErrLeaseLost
function refuse.leaseLost()
  return redis.error_reply(const.codeLeaseLost .. ' chunk')
end

-- tasks.ErrConflict
function refuse.otherInput()
  return redis.error_reply(const.codeOtherInput .. ' batch')
end

-- tasks.ErrInputLost
function refuse.inputLost()
  return redis.error_reply(const.codeInputLost .. ' batch')
end

return refuse
