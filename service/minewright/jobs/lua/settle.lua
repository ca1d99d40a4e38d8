-- End a job, then tell whoever waits. Only the first call counts.
local id, status, body, channel = unpack(ARGV)
local pool = release(id)
if not pool then return end
local minute, bytes = math.floor(now / 60), #body + 512
redis.call("HSET", job_key(id), "status", status, "body", body, "account", pool, "minute", minute, "bytes", bytes)
redis.call("EXPIRE", job_key(id), KEEP_SECONDS)
redis.call("HINCRBY", bytes_key(pool), minute, bytes)
redis.call("EXPIRE", bytes_key(pool), KEEP_SECONDS + 60)
redis.call("PUBLISH", channel, id)
