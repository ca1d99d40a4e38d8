-- The writes of redis_store.py, each done as one step. store.py says what they must do.
local PREFIX = 'minewright:games:v1:'
local GAME = PREFIX .. 'game:'          -- a list for each game
local HELD = PREFIX .. 'held:'          -- for each holder, its games by age
local ENTRIES = PREFIX .. 'entries'     -- each game's "slots holder", and the sums "#all" and "#kept"
local CLIENTS = PREFIX .. 'clients'     -- by the slots that each holds
local EXPIRIES = PREFIX .. 'expiries'
local DUE = PREFIX .. 'due'
local CHANGES = PREFIX .. 'changes'
local RESULTS = PREFIX .. 'results'
local FIRST_VERSION = PREFIX .. 'slots' -- a name and a number, for each slot of a game that has no entry yet

local call, now = redis.call, tonumber(ARGV[2])
local changes_kept

local function keep_until(key, time)
  local milliseconds = math.max(1, math.ceil(1000 * (time - now)))
  if call('PTTL', key) < milliseconds then call('PEXPIRE', key, milliseconds) end
end

local function announce(name)
  call('XADD', CHANGES, 'MAXLEN', '~', changes_kept, '*', 'name', name)
end

local function sum(field)
  return tonumber(call('HGET', ENTRIES, field) or 0)
end

local function entry_of(name)
  local slots, holder = (call('HGET', ENTRIES, name) or ''):match('(%d+) (.+)')
  return tonumber(slots), holder
end

local function add_slots(holder, slots)
  call('HINCRBY', ENTRIES, '#all', slots)
  if holder == 'kept' then
    call('HINCRBY', ENTRIES, '#kept', slots)
  elseif holder ~= 'finished' and tonumber(call('ZINCRBY', CLIENTS, slots, holder)) <= 0 then
    call('ZREM', CLIENTS, holder)
  end
end

local function add_entry(write)
  call('HSET', ENTRIES, write.name, write.slots .. ' ' .. write.holder)
  call('ZADD', HELD .. write.holder, write.age, write.name)
  call('ZADD', EXPIRIES, write.expires_at, write.name)
  add_slots(write.holder, write.slots)
  for _, key in ipairs({ENTRIES, CLIENTS, EXPIRIES, HELD .. write.holder}) do keep_until(key, write.expires_at) end
end

local function remove_entry(name)
  local slots, holder = entry_of(name)
  call('ZREM', EXPIRIES, name)
  if slots then
    call('HDEL', ENTRIES, name)
    call('ZREM', HELD .. holder, name)
    add_slots(holder, -slots)
  end
end

local function drop(name)
  call('DEL', GAME .. name)
  call('ZREM', DUE, name)
  remove_entry(name)
end

local function forget_expired()
  for _, name in ipairs(call('ZRANGE', EXPIRIES, '-inf', now, 'BYSCORE', 'LIMIT', 0, 100)) do drop(name) end
end

local function take_next_to_drop()
  local name = call('ZPOPMIN', HELD .. 'finished')[1]
  local client = not name and call('ZRANGE', CLIENTS, -1, -1)[1]
  return name or (client and call('ZPOPMIN', HELD .. client)[1])
end

-- When kept games will have given up this many slots.
local function room_at(slots)
  local kept, time = call('ZRANGE', HELD .. 'kept', 0, 999, 'WITHSCORES'), now
  for index = 1, #kept, 2 do
    slots, time = slots - (entry_of(kept[index]) or 0), kept[index + 1]
    if slots <= 0 then break end
  end
  return tostring(time)
end

-- Removes the writes' entries, and drops other games until there is room. If there cannot be, gives when there will.
local function make_room(writes, max_slots)
  forget_expired()
  local wanted, kept = 0, sum('#kept')
  for _, write in ipairs(writes) do
    local slots, holder = entry_of(write.name)
    wanted, kept = wanted + write.slots, kept - (holder == 'kept' and slots or 0)
  end
  if kept + wanted > max_slots then return room_at(kept + wanted - max_slots) end
  -- After the limit is lowered, the store shrinks as games expire, and not all in one step.
  local most = math.max(max_slots, sum('#all'))
  for _, write in ipairs(writes) do remove_entry(write.name) end
  while sum('#all') + wanted > most do
    local name = take_next_to_drop()
    if not name then break end
    drop(name)
    announce(name)
  end
end

local function store(write)
  local game = GAME .. write.name
  if write.old == '' then call('RPUSH', game, write.new) else call('LSET', game, 0, write.new) end
  if write.page ~= '' then call('RPUSH', game, write.page) end
  if write.old == '' then keep_until(game, write.expires_at) end
  local slots, holder = entry_of(write.name)
  if slots ~= write.slots or holder ~= write.holder then
    remove_entry(write.name)
    add_entry(write)
  end
  if write.due == 0 then
    call('ZREM', DUE, write.name)
  elseif call('ZADD', DUE, write.due, write.name) == 1 then
    keep_until(DUE, write.expires_at)
  end
end

local function save()
  local max_slots, results_kept, result_seconds, all_terms
  max_slots, changes_kept, results_kept, result_seconds, all_terms = unpack(cjson.decode(ARGV[3]))
  local writes, grows = {}, false
  for index, terms in ipairs(all_terms) do
    local name, expires_at, slots, holder, age, due = unpack(terms)
    local old, new, page, result = unpack(ARGV, 4 * index, 4 * index + 3)
    if (call('LINDEX', GAME .. name, 0) or '') ~= old then return 0 end
    table.insert(writes, {
      name = name, old = old, new = new, expires_at = expires_at, slots = slots,
      holder = holder, age = age, due = due, page = page, result = result,
    })
    -- A game of version 1 has no entry, but it has its room.
    grows = grows or slots > (old == '' and 0 or entry_of(name) or math.huge)
  end
  local refusal = grows and make_room(writes, max_slots)
  if refusal then return refusal end
  for _, write in ipairs(writes) do
    if write.new == '' then drop(write.name) else store(write) end
    announce(write.name)
    if write.result ~= '' then
      call('XADD', RESULTS, 'MAXLEN', '~', results_kept, '*', 'result', write.result)
      call('XTRIM', RESULTS, 'MINID', '~', math.floor(1000 * (now - result_seconds)))
      keep_until(RESULTS, now + result_seconds)
      announce('results')
    end
  end
  call('EXPIRE', CHANGES, 3600)
  return 1
end

local function claim()
  local most, again_at = ARGV[3], now + tonumber(ARGV[4])
  local names = call('ZRANGE', DUE, '-inf', now, 'BYSCORE', 'LIMIT', 0, most)
  local first_version = #names == 0 and call('ZPOPMIN', FIRST_VERSION, most) or {}
  for index = 1, #first_version, 2 do table.insert(names, first_version[index]:sub(1, 32)) end
  for _, name in ipairs(names) do call('ZADD', DUE, again_at, name) end
  if #first_version > 0 then keep_until(DUE, math.max(again_at, first_version[#first_version])) end
  return names
end

local function count()
  forget_expired()
  return {call('ZCARD', EXPIRIES), sum('#all')}
end

return ({save = save, claim = claim, count = count})[ARGV[1]]()
