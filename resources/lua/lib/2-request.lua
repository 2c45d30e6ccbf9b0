-- What every script needs: arguments, the time, the sequence of ids, and one effect per request.
local FORMAT, HOUR, WEEK = 1, 3600000, 604800000
local call, encode, decode, tonumber = redis.call, cjson.encode, cjson.decode, tonumber

-- Lua's own conversions keep only 14 digits.
local function digits(number) return string.format('%d', number) end

local used = 0
local function arg()
    used = used + 1
    return ARGV[used]
end
local function more_args() return used < #ARGV end
local function optional_arg()
    local value = arg()
    return value ~= '' and value or nil
end

-- The rest of the arguments, as rows of `width`: where each row starts, and the first value of each.
local function remaining_rows(width)
    local starts, firsts = {}, {}
    for row = 1, (#ARGV - used) / width do
        starts[row] = used + (row - 1) * width + 1
        firsts[row] = ARGV[starts[row]]
    end
    return starts, firsts
end

local function read_hash(key)
    local flat, hash = call('HGETALL', key), {}
    for i = 1, #flat, 2 do hash[flat[i]] = flat[i + 1] end
    return hash
end

-- Nil for anything but a JSON object.
local function decode_object(json)
    local ok, value = pcall(decode, json)
    return ok and type(value) == 'table' and value or nil
end

local time = call('TIME')
local now_us = time[1] * 1000000 + time[2]
local now = math.floor(now_us / 1000)
local now_text = digits(now)
local meta = read_hash(keys.meta)
local last_drawn = tonumber(meta.token) or 0

-- The next run id, fencing token or rank. It follows the clock, so it grows even across a wipe.
local function draw()
    last_drawn = math.max(last_drawn + 1, now_us)
    return digits(last_drawn)
end

local function set_meta(field, value)
    meta[field] = value
    call('HSET', keys.meta, field, value)
end

local function recovering() return now < (tonumber(meta.recovery_until) or 0) end
local function doubt_until() return tonumber(meta.doubt_until) or 0 end
local function server_id() return string.match(call('INFO', 'server'), 'run_id:(%x+)') end

local function event(action, target, by, detail)
    call('XADD', keys.events, 'MAXLEN', '~', 10000, '*',
        'action', action, 'target', target, 'by', by, 'detail', detail or '')
end

-- Writes that add to one key are gathered into one command, sent when the script ends.
local gathered = {}
local function gather(command, key, first, second)
    local list = gathered[key]
    if not list then
        list = { command, key }
        gathered[key] = list
    end
    local length = #list
    list[length + 1], list[length + 2] = first, second
end

local changed, changed_names = {}, {}
local function announce(name)
    if not changed[name] then
        changed[name] = true
        changed_names[#changed_names + 1] = name
    end
end

local at_end = {}
local function flush()
    for _, step in ipairs(at_end) do step() end
    for _, list in pairs(gathered) do call(unpack(list)) end
    if last_drawn > (tonumber(meta.token) or 0) then set_meta('token', digits(last_drawn)) end
    if #changed_names > 0 then
        call('XADD', keys.changes, 'MAXLEN', '~', 2000, '*', 'jobs', table.concat(changed_names, ' '))
    end
end

-- Scripts that loop stop at a budget, so that none holds Redis for long.
local work = 0
local function spend(units) work = work + units end
local function has_budget() return work < 1500 end

local function refuse(kind, message) return redis.error_reply('SOLOCRON ' .. kind .. ' ' .. message) end

local function refuse_newer_format()
    if meta.format and (tonumber(meta.format) or math.huge) > FORMAT then
        return refuse('NEWER', 'the namespace has format version ' .. meta.format ..
            ', and this Solocron reads version ' .. FORMAT .. ': upgrade it')
    end
end

-- A full Redis refuses a script only until its first write, and never refuses a delete.
local function write_even_if_full() call('HDEL', keys.meta, '') end

-- A full or read-only Redis refuses here, before anything has changed.
local function write_unless_full() call('HSET', keys.meta, 'written_at', now) end

-- Runs `body` unless this request was answered before, and then gives that answer.
-- ARGV: the sender's random id, and a number that grows with each of its requests.
local function once(body)
    local key, number = keys.reply(arg()), tonumber(arg())
    local earlier = call('HMGET', key, 'number', 'reply')
    if earlier[2] and tonumber(earlier[1]) >= number then
        return tonumber(earlier[1]) == number and cmsgpack.unpack(earlier[2]) or nil
    end
    local reply = body()
    if not reply.err then
        call('HSET', key, 'number', number, 'reply', cmsgpack.pack(reply))
        call('PEXPIRE', key, HOUR)
    end
    return reply
end

local told = {}
-- Tells the calling node of an outcome that no run of its own gave, for its log and metrics.
local function tell(run) table.insert(told, { run.job, run.outcome, run.reason, run.count or 1 }) end

-- The calling node: { holder, name }, and the keys `running` and `last` that are its own.
local me

-- Runs `body` for a node, unless Redis has forgotten something since that node joined.
-- ARGV: its holder, name and epoch, and the last number that it saw drawn.
-- Reply: { time in microseconds, the last number drawn, the body's reply, what was told }.
local function as_node(body)
    me = { holder = arg(), name = arg() }
    me.running, me.last = keys.running(me.holder), keys.last(me.name)
    local epoch, seen = arg(), tonumber(arg())
    local refusal = refuse_newer_format()
    if refusal then return refusal end
    if meta.epoch ~= epoch or last_drawn < seen or meta.server ~= server_id() then
        return refuse('FORGOT', 'Redis was wiped, restarted or failed over')
    end
    local reply = body()
    if reply and reply.err then return reply end
    flush()
    return { now_us, last_drawn, reply or false, told }
end

-- Runs `body(by)` once for an operator. ARGV: those of `once`, then the operator's name.
local function as_operator(body)
    if not meta.format then return refuse('UNKNOWN', 'the namespace has no data: no node has joined it') end
    return refuse_newer_format() or once(function()
        local reply = body(arg())
        if not reply.err then flush() end
        return reply
    end)
end

-- Runs `step`, so that odd data under one job's keys cannot fail a whole batch. Gives its first
-- result, or { 'broken', message }.
local function contained(step, ...)
    local ok, result = pcall(step, ...)
    if ok then return result end
    return { 'broken', type(result) == 'table' and result.err or tostring(result) }
end
