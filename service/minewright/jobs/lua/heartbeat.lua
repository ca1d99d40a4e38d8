-- Say that a worker is alive.
redis.call("ZREMRANGEBYSCORE", WORKERS, "-inf", now - WORKER_SILENCE_SECONDS)
redis.call("ZADD", WORKERS, now, ARGV[1])
redis.call("EXPIRE", WORKERS, 60)
