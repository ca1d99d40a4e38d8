-- End a restocking job: shelve its boards, then drop the shelves filled longest ago until the stock is within its bounds.
local id, channel, shelf = unpack(ARGV, 1, 3)
local max_bytes, max_shelves, seconds = tonumber(ARGV[4]), tonumber(ARGV[5]), tonumber(ARGV[6])
local SHELVES, SIZES = PREFIX .. "shelves", PREFIX .. "shelf-bytes"
local function shelf_key(name) return PREFIX .. "stock:" .. name end

-- A job that ran twice must not shelve its boards twice.
if not release(id) then return end
redis.call("DEL", job_key(id))
redis.call("PUBLISH", channel, id)

local longest = 0
for index = 7, #ARGV do
  redis.call("RPUSH", shelf_key(shelf), ARGV[index])
  longest = math.max(longest, #ARGV[index])
end
redis.call("ZADD", SHELVES, now, shelf)
-- Taking boards only shrinks a shelf, so its size when filled is a bound.
redis.call("HSET", SIZES, shelf, redis.call("LLEN", shelf_key(shelf)) * longest)
for _, key in ipairs({shelf_key(shelf), SHELVES, SIZES}) do redis.call("EXPIRE", key, seconds) end

local total = 0
for _, bytes in ipairs(redis.call("HVALS", SIZES)) do total = total + bytes end
while total > max_bytes or redis.call("ZCARD", SHELVES) > max_shelves do
  local oldest = redis.call("ZPOPMIN", SHELVES)[1]
  if not oldest then break end
  total = total - (redis.call("HGET", SIZES, oldest) or 0)
  redis.call("HDEL", SIZES, oldest)
  redis.call("DEL", shelf_key(oldest))
end
