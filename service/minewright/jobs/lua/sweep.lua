-- Find the lanes whose lease has run out. Returns {id, lane, turn, losses, seconds idle, 1 if lost} for each.
-- A lane is lost if its slice is not in RQ's queue: its worker died, or it was never enqueued.
local queue, overdue = ARGV[1], {}
for _, lease in ipairs(redis.call("ZRANGEBYSCORE", LEASES, "-inf", now, "LIMIT", 0, 100)) do
  local id, lane = string.match(lease, "(.*):(.*)")
  local turn, losses, moved_at = unpack(redis.call("HMGET", job_key(id), "turn:" .. lane, "losses:" .. lane, "moved_at"))
  if turn then
    renew_lease(id, lane)
    losses = tonumber(losses) or 0
    local lost = not redis.call("LPOS", queue, table.concat({id, lane, turn, losses}, "-"))
    if lost then losses = redis.call("HINCRBY", job_key(id), "losses:" .. lane, 1) end
    table.insert(overdue, {id, tonumber(lane), tonumber(turn), losses, math.floor(now - moved_at), lost and 1 or 0})
  else
    -- The job itself has expired, so its pool is not known.
    redis.call("ZREM", LEASES, lease)
    for index = 2, #ARGV do redis.call("SREM", pool_key(ARGV[index]), id) end
  end
end
return overdue
