-- Record a slice. Returns how many lanes are unfinished, or nil if the slice is stale.
local id, lane, turn, output, state, progress = unpack(ARGV)
if not is_current(id, lane, turn) then return nil end
local job = job_key(id)
if output ~= "" then redis.call("RPUSH", outputs_key(id), output) end
redis.call("HSET", job, "turn:" .. lane, turn + 1, "state:" .. lane, state, "progress:" .. lane, progress,
  "losses:" .. lane, 0, "moved_at", now)
redis.call("EXPIRE", job, KEEP_SECONDS)
redis.call("EXPIRE", outputs_key(id), KEEP_SECONDS)

local lanes_left = redis.call("HINCRBY", job, "lanes_left", state == "" and -1 or 0)
-- The last lane keeps its lease until the result is stored, so that a crash in between is noticed.
if state == "" and lanes_left > 0 then
  redis.call("ZREM", LEASES, id .. ":" .. lane)
else
  renew_lease(id, lane)
end
return lanes_left
