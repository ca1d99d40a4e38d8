-- Forget a job that no client will poll.
local id = ARGV[1]
release(id)
local minute, bytes = unpack(redis.call("HMGET", job_key(id), "minute", "bytes"))
if minute then redis.call("HINCRBY", RESULT_BYTES, minute, -bytes) end
redis.call("DEL", job_key(id))
