-- Forget a job that no client will poll.
local id = ARGV[1]
release(id)
local pool, minute, bytes = unpack(redis.call("HMGET", job_key(id), "account", "minute", "bytes"))
if minute then redis.call("HINCRBY", bytes_key(pool), minute, -bytes) end
redis.call("DEL", job_key(id))
