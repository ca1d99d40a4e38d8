-- End a job, then tell whoever waits. Only the first call counts.
local id, status, body, channel = unpack(ARGV)
if not release(id) then return end
local minute, bytes = math.floor(now / 60), #body + 512
redis.call("HSET", job_key(id), "status", status, "body", body, "minute", minute, "bytes", bytes)
redis.call("EXPIRE", job_key(id), KEEP_SECONDS)
redis.call("HINCRBY", RESULT_BYTES, minute, bytes)
redis.call("EXPIRE", RESULT_BYTES, KEEP_SECONDS + 60)
redis.call("PUBLISH", channel, id)
