-- Start a slice. Returns what it needs, or nil if it is stale.
local id, lane, turn = unpack(ARGV)
if not is_current(id, lane, turn) then return nil end
renew_lease(id, lane)
redis.call("HSET", job_key(id), "status", "running")
return redis.call("HMGET", job_key(id), "task", "state:" .. lane, "lanes", "lanes_left", "request_id")
