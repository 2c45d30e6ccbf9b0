-- Queues one part of an earlier firing again. It waits its turn, and its success counts for that firing: once no
-- other part is left that has not succeeded, the jobs `after` this one follow.
--
-- Arguments: those of operator_request; job; '1' to ignore a pause; the id of the record; what the new run takes from
--   it, as a record with `scheduled_at`, `params`, `key`, `node`, `part`, `shard` and `firing`; then rows of: another
--   part of the firing, and its latest outcome.
-- Outcome: { queued record }. Refused as operator/trigger.lua is; and if the job is now split into other parts, the
--   run's node cannot take it, or its key is in use.
-- Writes: an event; the queue; the key; the outcomes of the firing's parts.
local admission = require 'lib.admission'
local arguments = require 'lib.arguments'
local clock = require 'lib.clock'
local demands = require 'lib.demands'
local feeds = require 'lib.feeds'
local jobs = require 'lib.jobs'
local meta = require 'lib.meta'
local operator_request = require 'lib.operator_request'
local parts = require 'lib.parts'
local request = require 'lib.request'
local roster = require 'lib.roster'
local run_keys = require 'lib.run_keys'
local writes = require 'lib.writes'

local function refuse(job, complaint) request.refuse('OTHER', 'cannot rerun ' .. job.name .. ': ' .. complaint) end

local function has_part(job, run)
    if run.shard then return run.shard < (job.policy.shards or 0) end
    return not run.part or job.policy.all
end

local function check(job, run)
    if not has_part(job, run) then refuse(job, 'it no longer has the part ' .. run.part .. '; trigger it instead') end
    if run.pin and not roster.is_eligible(job, run.pin) then
        refuse(job, 'the run is bound to ' .. run.pin .. ', which cannot take it now; see `solocron nodes`')
    end
    if not demands.has_room(job) then refuse(job, 'its queue is full') end
    local objection = (run.key or run.params) and demands.objection(job)
    if objection then refuse(job, objection) end
    local holder = run.key and run_keys.holders(job, run.key)[1]
    if holder then refuse(job, 'run ' .. holder.run.id .. ' has the same key, and has not ended') end
end

return operator_request.run(function(by)
    local job, is_forced, earlier_id = jobs.load_known(arguments.text()), arguments.flag(), arguments.text()
    local earlier, others, id = cjson.decode(arguments.text()), {}, meta.draw()
    while arguments.has_more() do
        local part, outcome = arguments.take(2)
        others[part] = outcome
    end
    local run = {
        id = id, rerun = id, job = job.name, cause = 'rerun', waits = true, forced = is_forced or nil,
        scheduled_at = earlier.scheduled_at, params = earlier.params, key = earlier.key,
        part = earlier.part, shard = earlier.shard, firing = earlier.part and earlier.firing,
        pin = job.policy.all and earlier.part or job.policy.same_node and earlier.node or nil,
    }
    local is_paused = admission.refuse_if_held(job, is_forced)
    check(job, run)
    writes.refuse_if_full(clock.now)

    feeds.event('rerun', job.name, by, 'run ' .. earlier_id .. (is_paused and ', forced while paused' or ''))
    if run.key then run_keys.take(job.name, run.key, id) end
    if not run.part then return admission.admit_parts(job, run, clock.now) end
    parts.reopen(job, run, others)
    return { (admission.admit(job, run, false)) }
end)
