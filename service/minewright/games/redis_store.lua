-- The writes of redis_store.py, each done as one step. store.py says what they must do.
-- A script may touch only the keys that it is given. So `save` takes the games that must make way out of the ledger,
-- and names them, and its caller then has `drop` delete them.
local ENTRIES = KEYS[1]  -- each game's "slots holder age race", and the sums "#all" and "#kept"
local ORDER = KEYS[2]    -- "holder age name", in the order of their text
local PARTS = KEYS[3]    -- "race name", likewise
local CLIENTS = KEYS[4]  -- by the slots that each holds
local EXPIRIES = KEYS[5]
local NOTES = KEYS[6]
local DUE = KEYS[7]
local CHANGES = KEYS[8]
local RESULTS = KEYS[9]
local function own_key(index) return KEYS[9 + index] end

local call, now = redis.call, tonumber(ARGV[2])
local limits

local function keep_until(key, time)
  local milliseconds = math.max(1, math.ceil(1000 * (time - now)))
  if call('PTTL', key) < milliseconds then call('PEXPIRE', key, milliseconds) end
end

local function announce(name)
  call('XADD', CHANGES, 'MAXLEN', '~', limits.changes, '*', 'name', name)
end

local function sum(field)
  return tonumber(call('HGET', ENTRIES, field) or 0)
end

local function entry_of(name)
  local slots, holder, age, race = (call('HGET', ENTRIES, name) or ''):match('(%d+) (%S+) (%S+) (%S*)')
  return slots and {name = name, slots = tonumber(slots), holder = holder, age = age, race = race}
end

-- The games that are listed under a word in ORDER or PARTS.
local function names_under(key, word, most)
  local names = call('ZRANGE', key, '[' .. word .. ' ', '(' .. word .. '!', 'BYLEX', 'LIMIT', 0, most)
  for index, line in ipairs(names) do names[index] = line:match('^.* (.*)') end
  return names
end

local function add_slots(holder, slots)
  call('HINCRBY', ENTRIES, '#all', slots)
  if holder == 'kept' then
    call('HINCRBY', ENTRIES, '#kept', slots)
  elseif holder ~= 'finished' and tonumber(call('ZINCRBY', CLIENTS, slots, holder)) <= 0 then
    call('ZREM', CLIENTS, holder)
  end
end

local function add_entry(entry)
  call('HSET', ENTRIES, entry.name, table.concat({entry.slots, entry.holder, entry.age, entry.race}, ' '))
  call('ZADD', ORDER, 0, table.concat({entry.holder, entry.age, entry.name}, ' '))
  call('ZADD', EXPIRIES, entry.expires_at, entry.name)
  add_slots(entry.holder, entry.slots)
  for _, key in ipairs({ENTRIES, ORDER, CLIENTS, EXPIRIES}) do keep_until(key, entry.expires_at) end
  if entry.race ~= '' then
    call('ZADD', PARTS, 0, entry.race .. ' ' .. entry.name)
    keep_until(PARTS, entry.expires_at)
  end
end

local function remove_entry(name)
  local entry = entry_of(name)
  call('ZREM', EXPIRIES, name)
  if entry then
    call('HDEL', ENTRIES, name)
    call('ZREM', ORDER, table.concat({entry.holder, entry.age, name}, ' '))
    call('ZREM', PARTS, entry.race .. ' ' .. name)
    add_slots(entry.holder, -entry.slots)
  end
end

local function forget(name)
  call('ZREM', DUE, name)
  call('HDEL', NOTES, name)
  remove_entry(name)
end

local function delete(name, key)
  call('DEL', key)
  forget(name)
end

-- Redis has deleted the games themselves.
local function forget_expired()
  for _, name in ipairs(call('ZRANGE', EXPIRIES, '-inf', now, 'BYSCORE', 'LIMIT', 0, 100)) do forget(name) end
end

local function next_to_drop()
  local finished = names_under(ORDER, 'finished', 1)[1]
  local client = not finished and call('ZRANGE', CLIENTS, -1, -1)[1]
  return finished or (client and names_under(ORDER, client, 1)[1])
end

-- When kept games will have given up this many slots.
local function room_at(slots)
  local time = now
  for _, name in ipairs(names_under(ORDER, 'kept', 1000)) do
    local entry = entry_of(name)
    slots, time = slots - entry.slots, entry.age
    if slots <= 0 then break end
  end
  return tostring(time)
end

-- The writes, and the races of those that are seats: none of them may make way.
local function needed_by(writes)
  local needed, named = {}, {}
  for _, write in ipairs(writes) do named[write.name] = true end
  for _, write in ipairs(writes) do
    table.insert(needed, write)
    local race = write.race ~= '' and not named[write.race] and entry_of(write.race)
    if race then
      race.expires_at, named[race.name] = tonumber(call('ZSCORE', EXPIRIES, race.name)), true
      table.insert(needed, race)
    end
  end
  return needed
end

-- Gives the name and holder of each game that makes way. If there cannot be room, it gives when there will be.
local function make_room(writes)
  forget_expired()
  local needed, wanted, kept, dropped = needed_by(writes), 0, sum('#kept'), {}
  for _, each in ipairs(needed) do
    local entry = entry_of(each.name)
    wanted, kept = wanted + each.slots, kept - (entry and entry.holder == 'kept' and entry.slots or 0)
  end
  if kept + wanted > limits.kept_slots then return room_at(kept + wanted - limits.kept_slots) end
  -- After the limit is lowered, the store shrinks as games expire, and not all in one step.
  local most = math.max(limits.slots, sum('#all'))
  for _, each in ipairs(needed) do remove_entry(each.name) end
  while sum('#all') + wanted > most do
    local oldest = next_to_drop()
    if not oldest then break end
    for _, name in ipairs({oldest, unpack(names_under(PARTS, oldest, -1))}) do
      local holder = entry_of(name).holder
      if holder ~= 'kept' then
        forget(name)
        table.insert(dropped, {name, holder})
      end
    end
  end
  for _, each in ipairs(needed) do add_entry(each) end
  return dropped
end

local function store(write)
  if write.old == '' then call('RPUSH', write.key, write.new) else call('LSET', write.key, 0, write.new) end
  if write.page ~= '' then call('RPUSH', write.key, write.page) end
  if write.old == '' then keep_until(write.key, write.expires_at) end
  local entry = entry_of(write.name)
  if not entry or entry.slots ~= write.slots or entry.holder ~= write.holder or entry.race ~= write.race then
    remove_entry(write.name)
    add_entry(write)
  end
  if write.race ~= '' and call('HSET', NOTES, write.name, write.note) == 1 then keep_until(NOTES, write.expires_at) end
  if write.due == 0 then
    call('ZREM', DUE, write.name)
  elseif call('ZADD', DUE, write.due, write.name) == 1 then
    keep_until(DUE, write.expires_at)
  end
end

local function add_result(result)
  call('XADD', RESULTS, 'MAXLEN', '~', limits.results, '*', 'result', result)
  call('XTRIM', RESULTS, 'MINID', '~', math.floor(1000 * (now - limits.result_seconds)))
  keep_until(RESULTS, now + limits.result_seconds)
  announce('results')
end

-- Its own keys are the games'. Gives nothing if a record has changed, and else what make_room gives.
local function save()
  local writes, grows = nil, false
  limits, writes = unpack(cjson.decode(ARGV[3]))
  for index, write in ipairs(writes) do
    write.key, write.age = own_key(index), string.format('%017.6f', write.age)
    write.old, write.new, write.page, write.result, write.note = unpack(ARGV, 5 * index - 1, 5 * index + 3)
    if (call('LINDEX', write.key, 0) or '') ~= write.old then return false end
    -- A game that was restored, or stored by an earlier release, has no entry yet. But it has its room.
    local entry = entry_of(write.name)
    grows = grows or (write.old == '' and write.slots > 0) or (entry and write.slots > entry.slots)
  end
  local dropped = grows and make_room(writes) or {}
  if type(dropped) == 'string' then return dropped end
  for _, write in ipairs(writes) do
    if write.new == '' then delete(write.name, write.key) else store(write) end
    announce(write.name)
    if write.result ~= '' then add_result(write.result) end
  end
  call('EXPIRE', CHANGES, 3600)
  return dropped
end

-- Its own keys are the games'.
local function drop()
  local names
  limits, names = unpack(cjson.decode(ARGV[3]))
  for index, name in ipairs(names) do
    delete(name, own_key(index))
    announce(name)
  end
end

-- Its own keys list the games that have no entry, by expiry: by name, and in version 1 by name and a slot's number.
local function claim()
  local most, again_at = ARGV[3], now + tonumber(ARGV[4])
  local names, until_time = call('ZRANGE', DUE, '-inf', now, 'BYSCORE', 'LIMIT', 0, most), again_at
  for index, name_length in ipairs({-1, 32}) do
    local earlier = #names == 0 and call('ZPOPMIN', own_key(index), most) or {}
    for place = 1, #earlier, 2 do
      table.insert(names, earlier[place]:sub(1, name_length))
      until_time = math.max(until_time, earlier[place + 1])
    end
  end
  for _, name in ipairs(names) do call('ZADD', DUE, again_at, name) end
  if #names > 0 then keep_until(DUE, until_time) end
  return names
end

local function count()
  forget_expired()
  return {call('ZCARD', EXPIRIES), sum('#all')}
end

local function notes()
  local names = names_under(PARTS, ARGV[3], -1)
  return #names > 0 and call('HMGET', NOTES, unpack(names)) or {}
end

return ({save = save, drop = drop, claim = claim, count = count, notes = notes})[ARGV[1]]()
