-- A group's places, and its limit. A place names a lease and the run that has it, and counts for just as long as
-- that is true. So it needs no renewal, and is free however the lease goes, even by a script that knows no groups.
local budget = require 'lib.budget'
local commands = require 'lib.commands'
local keys = require 'lib.keys'
local leases = require 'lib.leases'
local running = require 'lib.running'
local steps = require 'lib.steps'
local writes = require 'lib.writes'

local group_places = {}

local LEASES_AT_ONCE, MEMBERS_AT_ONCE = 1000, 10
local places_by_group, limits = {}, {}

-- { held = lease name → run id, count }. Places whose leases have gone are deleted.
local function places_of(group)
    if places_by_group[group] then return places_by_group[group] end
    local held, names, count = commands.read_hash(keys.places(group)), {}, 0
    for lease in pairs(held) do names[#names + 1] = lease end
    for first = 1, #names, LEASES_AT_ONCE do
        leases.preload({ unpack(names, first, math.min(#names, first + LEASES_AT_ONCE - 1)) })
    end
    for _, lease in ipairs(names) do
        if (leases.owner(lease) or {}).id == held[lease] then
            count = count + 1
        else
            held[lease] = nil
            writes.gather('HDEL', keys.places(group), lease)
        end
    end
    budget.spend(#names / 4)
    places_by_group[group] = { held = held, count = count }
    return places_by_group[group]
end

function group_places.is_member(job, group) return job.policy.group == group and not job.retired end

-- A script that knows no groups may have changed or retired a member, so the strictest is checked.
local function smallest_limit(group)
    local key = keys.members(group)
    for first = 0, math.huge, MEMBERS_AT_ONCE do
        local page = commands.call('ZRANGE', key, first, first + MEMBERS_AT_ONCE - 1, 'WITHSCORES')
        for i = 1, #page, 2 do
            if steps.for_job(page[i], group_places.is_member, group) then return tonumber(page[i + 1]) end
            writes.gather('ZREM', key, page[i])
        end
        if #page < 2 * MEMBERS_AT_ONCE then return math.huge end
    end
end

-- Whether the job's group has a free place.
function group_places.has_room(job)
    local group = job.policy.group
    limits[group] = limits[group] or smallest_limit(group)
    return places_of(group).count < math.min(limits[group], job.policy.group_limit)
end

-- For a run that has its lease. It does not look at the limit.
function group_places.take(group, run)
    local places = places_of(group)
    if not places.held[run.lease] then places.count = places.count + 1 end
    places.held[run.lease] = run.id
    writes.gather('HSET', keys.places(group), run.lease, run.id)
end

-- For a run that no longer has its lease.
function group_places.release(group, run)
    local places = places_of(group)
    if places.held[run.lease] ~= run.id then return end
    places.held[run.lease], places.count = nil, places.count - 1
    writes.gather('HDEL', keys.places(group), run.lease)
end

-- The job's runs that are going keep their places.
function group_places.leave(job, group)
    writes.gather('ZREM', keys.members(group), job.name)
    writes.gather('ZREM', keys.line(group), job.name)
    places_of(group)
end

-- For a job whose definition has just come into force. Runs of an earlier one that are still going count too.
function group_places.follow_definition(job, former_group)
    local group = job.policy.group
    if former_group and former_group ~= group then group_places.leave(job, former_group) end
    if not group then return end
    writes.gather('ZADD', keys.members(group), job.policy.group_limit, job.name)
    if former_group == group then return end
    for _, run in ipairs(running.of_job(job.name)) do group_places.take(group, run) end
end

return group_places
