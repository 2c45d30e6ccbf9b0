-- A job's state, pauses and leases.
local jobs, leases = {}, {}

local loaded_jobs, policies = {}, {}
-- `digest` is false if there is no such job. Whatever loads a job may change it, so it is no longer
-- known to be plain (see claim.lua).
function jobs.load(name)
    local job = loaded_jobs[name]
    if job then return job end
    call('HDEL', keys.plain, name)
    local key = keys.job(name)
    local fields = call('HMGET', key, 'digest', 'policy', 'ran', 'queued', 'followers', 'retired')
    local policy = fields[2] or '{}'
    policies[policy] = policies[policy] or decode(policy)
    job = {
        name = name, key = key, digest = fields[1], policy = policies[policy], ran = fields[3],
        queued = tonumber(fields[4]) or 0, followers = fields[5], retired = fields[6],
    }
    loaded_jobs[name] = job
    return job
end

-- The job, or nil and a refusal.
function jobs.require(name)
    local job = jobs.load(name)
    if job.digest then return job end
    return nil, refuse('UNKNOWN', 'there is no job named "' .. name .. '"')
end

-- The remaining arguments, which are jobs or '*'; or nil and a refusal.
function jobs.require_remaining_args()
    local names = {}
    while more_args() do
        local name = arg()
        local _, refusal = jobs.require(name)
        if refusal and name ~= '*' then return nil, refusal end
        table.insert(names, name)
    end
    return names
end

-- A job with no next firing has its cursor at infinity.
local function parse_cursor(text) return tonumber(text) or math.huge end
local function cursor_reply(cursor) return cursor < math.huge and cursor or 'never' end

function jobs.cursor(job)
    job.cursor = job.cursor or parse_cursor(call('ZSCORE', keys.cursors, job.name))
    return job.cursor
end

local moved_jobs = {}
function jobs.set_cursor(job, text)
    job.cursor = parse_cursor(text)
    moved_jobs[job] = text
    announce(job.name)
end
table.insert(at_end, function()
    for job, text in pairs(moved_jobs) do
        if job.cursor < math.huge then
            gather('ZADD', keys.cursors, text, job.name)
        else
            call('ZREM', keys.cursors, job.name)
        end
    end
end)

-- Where `ran` and `stretch` are kept. Parts have keys that expire, since nodes come and go.
local function part_key(job, part) return part and keys.part(job.name .. '/' .. part) or job.key end

function jobs.set_part_field(job, part, field, value)
    call('HSET', part_key(job, part), field, value)
    if part then call('PEXPIRE', part_key(job, part), WEEK) end
end

-- The start and end of the last run of this part that could have met a later firing.
function jobs.last_run(job, part)
    local ran = job.ran
    if part then ran = call('HGET', part_key(job, part), 'ran') end
    local started, finished = string.match(ran or '', '(%d+) (%d+)')
    return tonumber(started) or 0, tonumber(finished) or 0
end

-- Whether a run of this part that has since ended was going at `at`.
function jobs.ran_at(job, part, at)
    local started, finished = jobs.last_run(job, part)
    return started <= at and at < finished
end

local any_pauses
local no_pauses = {}
-- The last pause of the job and of the namespace, whether or not they have ended.
function jobs.pauses(job)
    if any_pauses == nil then any_pauses = call('EXISTS', keys.pauses) == 1 end
    if not any_pauses then return no_pauses end
    if not job.pauses then
        job.pauses = {}
        for _, json in ipairs(call('HMGET', keys.pauses, job.name, '*')) do
            if json then table.insert(job.pauses, decode(json)) end
        end
    end
    return job.pauses
end

local function pause_holds(pause) return now < (pause['until'] or math.huge) end

function jobs.is_paused(job)
    for _, pause in ipairs(jobs.pauses(job)) do
        if pause_holds(pause) then return true end
    end
    return false
end

local pauses_changed
-- Stores a pause, and has the nodes fetch it so that they can put it back if Redis forgets.
function jobs.save_pause(name, json)
    call('HDEL', keys.plain, name)
    call('HSET', keys.pauses, name, json)
    announce(name)
    if not pauses_changed then
        pauses_changed = true
        set_meta('pauses_version', draw())
        roster.wake_all()
    end
end

-- The lease key of a part, after "lease:".
function leases.name(job, part) return part and job.name .. '/' .. part or job.name end

function leases.value(run, holder) return run.token .. ' ' .. run.id .. ' ' .. holder .. ' ' .. run.node end

-- { token, id, holder }, or nil if the lease is free.
function leases.read(name)
    local value = call('GET', keys.lease(name))
    if not value then return nil end
    local token, id, holder = string.match(value, '^(%d+) (%d+) (%x+) ')
    return { token = tonumber(token) or 0, id = id, holder = holder }
end

function leases.is_held_by(run, holder) return call('GET', keys.lease(run.lease)) == leases.value(run, holder) end

function leases.release(run, holder)
    if leases.is_held_by(run, holder) then call('DEL', keys.lease(run.lease)) end
end
