-- Joined to the front of every script, after PREFIX and KEEP_SECONDS. Times are Redis's own, so no two clocks meet.
local clock = redis.call("TIME")
local now = clock[1] + clock[2] / 1e6
local LEASE_SECONDS = 10
local WORKER_SILENCE_SECONDS = 3
local LEASES, WORKERS = PREFIX .. "leases", PREFIX .. "workers"

local function job_key(id) return PREFIX .. "job:" .. id end
local function outputs_key(id) return PREFIX .. "outputs:" .. id end
local function pool_key(pool) return PREFIX .. "pool:" .. pool end
local function bytes_key(pool) return PREFIX .. "result-bytes:" .. pool end

local function live_workers()
  return redis.call("ZCOUNT", WORKERS, now - WORKER_SILENCE_SECONDS, "+inf")
end

local function renew_lease(id, lane)
  redis.call("ZADD", LEASES, now + LEASE_SECONDS, id .. ":" .. lane)
end

-- A lane's turn goes up with each slice that is committed, so a slice that runs twice counts once.
local function is_current(id, lane, turn)
  return redis.call("HGET", job_key(id), "turn:" .. lane) == turn
end

-- Free all that an unfinished job holds, and make its slices stale. Returns its pool, or false if it had ended.
local function release(id)
  local pool, lanes = unpack(redis.call("HMGET", job_key(id), "pool", "lanes"))
  if not pool then return false end
  redis.call("SREM", pool_key(pool), id)
  for lane = 0, lanes - 1 do
    redis.call("ZREM", LEASES, id .. ":" .. lane)
    redis.call("HDEL", job_key(id), "turn:" .. lane, "state:" .. lane)
  end
  redis.call("HDEL", job_key(id), "pool", "task")
  redis.call("DEL", outputs_key(id))
  return pool
end

-- Bytes of stored results are summed by the minute in which they were stored, and drop out as those expire.
local function stored_bytes(pool)
  local total, minutes = 0, redis.call("HGETALL", bytes_key(pool))
  for index = 1, #minutes, 2 do
    if (minutes[index] + 1) * 60 + KEEP_SECONDS < now then
      redis.call("HDEL", bytes_key(pool), minutes[index])
    else
      total = total + minutes[index + 1]
    end
  end
  return total
end
