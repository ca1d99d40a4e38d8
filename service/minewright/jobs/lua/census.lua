-- Returns the live workers, then the unfinished jobs in each pool named.
local counts = {live_workers()}
for _, pool in ipairs(ARGV) do table.insert(counts, redis.call("SCARD", pool_key(pool))) end
return counts
