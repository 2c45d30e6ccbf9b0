-- Triggers a batch of runs of one job, each with parameters, a time or a key.
--
-- Arguments: those of operator_request, where an application has no name; job; the digest of the definition that
--   the parameters were checked against; '1' to ignore a pause; then rows of: a time or '', a delay, the key or '',
--   and the demand as in lib/delayed.lua.
-- Outcomes, for each row that there was time and room for:
--   { 1, queued record... }   it is new. A firing is split into parts only once it is due
--   { 0, record... }          these queued or running runs have the key
--   There are no rows if another definition is in force. Refused for a job that is unknown or retired; if the first
--   row finds no room; by a full Redis; and, for a run that is due now, as operator/trigger.lua is.
-- Writes: delayed runs and their keys; an event, unless an application asks; and the queue.
local admission = require_on_use 'lib.admission'
local arguments = require 'lib.arguments'
local budget = require 'lib.budget'
local clock = require 'lib.clock'
local delayed = require 'lib.delayed'
local demands = require 'lib.demands'
local feeds = require 'lib.feeds'
local jobs = require 'lib.jobs'
local meta = require 'lib.meta'
local operator_request = require 'lib.operator_request'
local request = require 'lib.request'
local run_keys = require 'lib.run_keys'
local writes = require 'lib.writes'

local NEW, KNOWN, SHORT_QUEUE = 1, 0, 100
local now = clock.now
-- The entries to delay, their size, and key → the outcome that a later row with that key gets.
local entries, bytes, answered = {}, 0, {}

local function holders_of(job, key)
    if answered[key] then return { KNOWN, unpack(answered[key], 2) } end
    local outcome = { KNOWN }
    for i, holder in ipairs(run_keys.holders(job, key)) do outcome[i + 1] = holder.json or cjson.encode(holder.run) end
    return outcome[2] and outcome
end

local function refuse_for_lack_of_room()
    request.refuse('OTHER', string.format('too many runs are waiting: together they may take %d MiB, which is the ' ..
        "nodes' --history-limit or a quarter of Redis's maxmemory; raise that, or cancel some",
        meta.history_limit() / 2 ^ 20))
end

-- A run that is due goes straight to a short queue, unless that would put it ahead of others.
local function goes_to_queue(job, is_forced)
    if is_forced and not demands.has_room(job) then request.refuse('OTHER', job.name .. "'s queue is full") end
    return is_forced or (job.queued < SHORT_QUEUE and not entries[1] and delayed.look_at(job) > now)
end

-- Nil if there is no room for it. An application is not told why a later run will wait, which saves reading the roster.
local function place(job, entry, by, is_forced)
    local run, objection = delayed.run_of(job, entry), (entry.at == now or by ~= '') and demands.objection(job) or nil
    if entry.at == now and not objection and goes_to_queue(job, is_forced) then
        run.forced = is_forced or nil
        return { NEW, unpack(admission.admit_parts(job, run, now)) }
    end
    bytes = bytes + delayed.size_of(entry)
    if bytes > delayed.room() then return nil end
    table.insert(entries, entry)
    run.reason = objection
    return { NEW, cjson.encode(run) }
end

return operator_request.run(function(by)
    local job, digest, is_forced = jobs.load_known(arguments.text()), arguments.text(), arguments.flag()
    if job.retired then admission.refuse_if_unserved(job) end
    if job.digest ~= digest then return {} end
    writes.refuse_if_full(now)

    local outcomes, is_paused = {}, nil
    while arguments.has_more() and budget.left > 0 do
        local at, delay, key, demand = arguments.number(), arguments.number(), arguments.optional(), arguments.text()
        local outcome = key and holders_of(job, key)
        if not outcome then
            local entry = { id = meta.draw(), at = math.max(now, at or now + delay), demand = demand }
            if entry.at == now and is_paused == nil then is_paused = admission.refuse_if_held(job, is_forced) end
            outcome = place(job, entry, by, is_forced)
            if not outcome then break end
            if key then
                answered[key] = outcome
                run_keys.take(job.name, key, entry.id)
            end
            local detail = 'run ' .. entry.id .. (is_paused and ', forced while paused' or '')
            if by ~= '' then feeds.event('trigger', job.name, by, detail) end
        end
        table.insert(outcomes, outcome)
        budget.spend(4 + #demand / 200)
    end
    if not outcomes[1] then refuse_for_lack_of_room() end
    if entries[1] then demands.delay(job, entries) end
    return outcomes
end)
