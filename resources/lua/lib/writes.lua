-- Makes a script's writes all or nothing. Redis keeps the writes of a script that fails, so a script
-- only plans them here, and `commit` makes them once every decision is taken and every command is
-- known to be allowed. Until then Redis shows the old state, and each module remembers its own changes.
local commands = require 'lib.commands'
local keys = require 'lib.keys'
local permissions = require 'lib.permissions'

local writes = {}

-- Lua can pass on about 8,000 values at once.
local MOST_ARGUMENTS = 2000
local DELETIONS = {}

local plan, planned = {}, 0
-- Key → the planned command that further values for that key can join.
local open = {}
-- For `undo`: in turn, a command that values have joined, and its length before.
local joins, joined = {}, 0
local has_written = false

-- Plans a command. Its first argument is its key.
function writes.add(command, key, ...)
    planned = planned + 1
    plan[planned] = { command, key, ... }
    if open[key] then open[key] = nil end
    if command == 'SET' and open[DELETIONS] then open[DELETIONS] = nil end
end

-- Plans a command `count` times, with what arguments_of(1) to arguments_of(count) give at the commit. That spares
-- a batch a list for each.
function writes.add_each(command, count, arguments_of)
    planned, open = planned + 1, {}
    plan[planned] = { command, count = count, arguments_of = arguments_of }
end

-- Like `add`, for one or two values that can share a command with others for the same key.
function writes.gather(command, key, first, second)
    local write = open[key]
    local length = write and #write
    if not write or write[1] ~= command or length > MOST_ARGUMENTS then
        write = key == DELETIONS and { command } or { command, key }
        planned, length = planned + 1, #write
        plan[planned], open[key] = write, write
    end
    write[length + 1] = first
    if second then write[length + 2] = second end
    joined = joined + 2
    joins[joined - 1], joins[joined] = write, length
end

-- Deletes a string key.
function writes.delete(key) writes.gather('DEL', DELETIONS, key) end

-- Two numbers, with which `undo` drops all that was planned since.
function writes.savepoint() return planned, joined end

function writes.undo(to_planned, to_joined)
    for i = joined, to_joined + 2, -2 do
        local write, length = joins[i - 1], joins[i]
        write[length + 2], write[length + 1] = nil, nil
    end
    planned, joined, open = to_planned, to_joined, {}
end

-- A full Redis refuses a script only at its first write. This is that write, for scripts that would add
-- to the data. It is also what a WAIT after a resent claim waits for.
function writes.refuse_if_full(now)
    commands.call('HSET', keys.meta, 'written_at', now)
    has_written = true
end

-- The same, for a script that goes on without some of its writes. False if Redis is full.
function writes.has_room(now)
    local has_room, refusal = pcall(writes.refuse_if_full, now)
    if not has_room and not string.find(refusal, 'OOM', 1, true) then error(refusal, 0) end
    return has_room
end

-- The nth command that a planned write stands for.
local function spelled_out(write, n) return write.count and { write[1], write.arguments_of(n) } or write end

-- Deals with the error of the nth command at this place in a list. Gives a message if it met a key of the wrong
-- type, and is skipped. After any other error the rest is stored, for the next script to run before all else.
local function recover(list, count, place, n, reason)
    local write = spelled_out(list[place], n)
    if write[1] == 'XADD' and string.find(reason, 'smaller', 1, true) then
        -- Redis's clock was set back, so the entry cannot have the id that was chosen for it.
        write[#write - 2] = '*'
        reason = redis.pcall(unpack(write)).err
        if not reason then return nil end
    end
    local message = commands.refusal(write[1], reason)
    if commands.is_about_data(message) then return select(2, pcall(error, message .. ': ' .. write[2], 2)) end
    local rest = {}
    for i = place, count do
        for later = i == place and n or 1, list[i].count or 1 do rest[#rest + 1] = spelled_out(list[i], later) end
    end
    commands.call('HSET', keys.meta, 'unfinished', cmsgpack.pack(rest))
    error(message)
end

-- Runs commands in order, and gives a message for each that was skipped.
local function run(list, count)
    local try, type, unpack, skipped = redis.pcall, type, unpack, {}
    for place = 1, count do
        local write = list[place]
        local command, arguments_of = write[1], write.arguments_of
        for n = 1, write.count or 1 do
            local reply
            if arguments_of then reply = try(command, arguments_of(n)) else reply = try(unpack(write)) end
            if type(reply) == 'table' and reply.err then
                skipped[#skipped + 1] = recover(list, count, place, n, reply.err)
            end
        end
    end
    return skipped
end

local function check_permissions(list, count)
    local checked = {}
    for i = 0, count do
        local command = i == 0 and 'HSET' or list[i][1]
        if not checked[command] then
            checked[command] = true
            local reason = permissions.objection(command)
            if reason then error(commands.refusal(command, reason)) end
        end
    end
end

-- Makes the planned writes. Gives a message for each that was skipped.
function writes.commit()
    -- A full Redis never refuses a delete, and then lets the rest through.
    if not has_written then commands.call('HDEL', keys.meta, '') end
    if planned > 0 then check_permissions(plan, planned) end
    return run(plan, planned)
end

-- Makes the writes that an earlier script left in the field `unfinished` of `meta`.
function writes.complete(unfinished)
    local rest = cmsgpack.unpack(unfinished)
    check_permissions(rest, #rest)
    commands.call('HDEL', keys.meta, 'unfinished')
    run(rest, #rest)
end

return writes
