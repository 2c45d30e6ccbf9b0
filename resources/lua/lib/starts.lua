-- The one way in which a run starts: it gets the lease, a fencing token and a running record together.
--
-- A run's layout is how its firing was split into parts. Runs of different layouts have different leases,
-- but do the same work. So the job's field `layout` is that of all its runs that are going, or UNKNOWN, and
-- a run of any other layout first looks for such runs.
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local feeds = require 'lib.feeds'
local group_places = require_on_use 'lib.group_places'
local jobs = require 'lib.jobs'
local leases = require 'lib.leases'
local meta = require 'lib.meta'
local records = require 'lib.records'
local running = require 'lib.running'

local starts = {}

local UNKNOWN = 'unknown'

-- False for a firing with one part.
local function layout_of(run) return run.shard and run.parts .. ' shards' or run.part and 'nodes' or false end

-- For when runs may be going that the job's `layout` does not describe.
function starts.forget_layout(job) jobs.set(job, 'layout', UNKNOWN) end

-- A backfill runs in order, whatever `overlap` says.
function starts.may_overlap(job, run) return job.policy.overlap == 'allow' and not records.is_backfill(run) end

local function fill_in_defaults(run, defaults)
    run.params = run.params or {}
    for name, value in pairs(defaults) do run.params[name] = run.params[name] or value end
end

local function owners_of_other_layouts(job, layout)
    local owners = {}
    for _, other in ipairs(running.of_job(job.name)) do
        if layout_of(other) ~= layout or other.lease ~= leases.name_for(job, other.part) then
            table.insert(owners, leases.owner(other.lease))
        end
    end
    return owners[1] and owners
end

-- The owners of the leases that keep a run from starting, or nil if there are none.
function starts.obstacles(job, run)
    local allows_overlap = job.policy.overlap == 'allow'
    if allows_overlap and not records.is_backfill(run) then return nil end
    local owner = leases.owner(leases.name_for(job, run.part))
    if owner then return { owner } end
    local layout = layout_of(run)
    return job.layout ~= layout and not allows_overlap and owners_of_other_layouts(job, layout) or nil
end

-- Gives a run that has no obstacles, and that its group admits, to the calling node, and gives its record.
function starts.start(job, run)
    local policy, token = job.policy, meta.draw()
    local layout, lease = layout_of(run), leases.name_for(job, run.part)
    if policy.overlap == 'allow' then
        layout = UNKNOWN
        if starts.may_overlap(job, run) then lease = job.name .. '/' .. (run.part or '') .. '/' .. (run.id or token) end
    end
    run.id, run.token, run.lease, run.node, run.started_at = run.id or token, token, lease, caller.name, clock.now
    if policy.group then
        run.group = policy.group
        group_places.take(run.group, run)
    end

    if policy.params then fill_in_defaults(run, policy.params) end
    local json = records.running(run)
    leases.take(run, caller.holder, policy.lease)
    running.add(caller.holder, run, json)
    if job.layout ~= layout then jobs.set(job, 'layout', layout) end
    if policy.after and not run.attempt and not records.is_backfill(run) then
        -- The next run waits for each of those jobs to succeed again.
        for _, name in ipairs(policy.after) do jobs.set(job, 'ready:' .. name, false) end
    end
    feeds.job_changed(job.name)
    caller.free_slots = caller.free_slots - 1
    return json
end

return starts
