-- Leases: the keys that say which run of a job's part is going, and where. A lease's name is what
-- follows "lease:" in its key.
--
-- That is `<job>` or `<job>/<part>`; with overlap = "allow", `<job>//<run id>` or `<job>/<part>/<run id>`.
-- The value is "<fencing token> <run id> <holder> <node>".
local commands = require 'lib.commands'
local keys = require 'lib.keys'
local text = require 'lib.text'
local writes = require 'lib.writes'

local leases = {}

-- Name → value, or false if it is free; and name → key.
local values, key_of = {}, {}

-- Reads a batch of leases with one command. What this script has done to any of them stands.
function leases.preload(names)
    local list = text.prefixed(keys.lease(''), names)
    local found = commands.call('MGET', unpack(list))
    for i = 1, #names do
        local name = names[i]
        if values[name] == nil then values[name], key_of[name] = found[i], list[i] end
    end
end

local function read(name)
    if values[name] == nil then leases.preload({ name }) end
    return values[name]
end

local function value_for(run, holder) return run.token .. ' ' .. run.id .. ' ' .. holder .. ' ' .. run.node end

-- The lease that the runs of a part take in turn.
function leases.name_for(job, part) return part and job.name .. '/' .. part or job.name end

-- { token, id, holder } of the run that has the lease, or nil if it is free.
function leases.owner(name)
    local value = read(name)
    if not value then return nil end
    local token, id, holder = string.match(value, '^(%d+) (%d+) (%x+) ')
    return { token = tonumber(token) or 0, id = id, holder = holder }
end

function leases.is_held_by(run, holder) return read(run.lease) == value_for(run, holder) end

function leases.take(run, holder, length)
    local name, value = run.lease, value_for(run, holder)
    values[name], key_of[name] = value, key_of[name] or keys.lease(name)
    writes.add('SET', key_of[name], value, 'PX', text.digits(length))
end

function leases.extend(run, length) writes.add('PEXPIRE', key_of[run.lease], length) end

-- True if the run still had its lease.
function leases.release(run, holder)
    if not leases.is_held_by(run, holder) then return false end
    values[run.lease] = false
    writes.delete(key_of[run.lease])
    return true
end

return leases
