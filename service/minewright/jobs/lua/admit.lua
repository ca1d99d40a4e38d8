-- Store a new job if there is room. Returns why it is refused, or its lanes and 1 if its result can be kept.
local id, task, pool, pool_limit, bytes_limit, max_lanes, needs_worker, request_id = unpack(ARGV)
local workers = live_workers()
if workers == 0 and needs_worker == "1" then return "no_worker" end
if redis.call("SCARD", pool_key(pool)) >= tonumber(pool_limit) then return "backlog_full" end
local can_keep = stored_bytes(pool) < tonumber(bytes_limit)
if pool == "long" and not can_keep then return "results_full" end

local lanes = math.min(tonumber(max_lanes), math.max(workers, 1))
redis.call("HSET", job_key(id), "task", task, "status", "queued", "pool", pool, "lanes", lanes, "lanes_left", lanes,
  "moved_at", now, "request_id", request_id)
for lane = 0, lanes - 1 do
  redis.call("HSET", job_key(id), "turn:" .. lane, 0)
  renew_lease(id, lane)
end
redis.call("EXPIRE", job_key(id), KEEP_SECONDS)
redis.call("SADD", pool_key(pool), id)
return {lanes, can_keep and 1 or 0}
