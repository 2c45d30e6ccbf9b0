-- Jobs whose schedule is @delay. Their cursor always holds the earliest that the next firing could come. A claim
-- moves it one delay on, and starts nothing while the job is busy; the end of a run moves it to one delay after that
-- end. So the job goes on even if nothing reports how a run ended, and the cursor never moves back.
local clock = require 'lib.clock'
local cursors = require 'lib.cursors'
local jobs = require 'lib.jobs'
local leases = require 'lib.leases'
local queue = require_on_use 'lib.queue'
local roster = require 'lib.roster'
local running = require_on_use 'lib.running'
local text = require 'lib.text'

local fixed_delay = {}

local function is_going(job)
    if job.layout then return running.of_job(job.name)[1] ~= nil end
    return leases.owner(leases.name_for(job)) ~= nil
end

local function has_taker(job, run)
    for _, candidate in ipairs(run.pin and roster.eligible(job) or {}) do
        if candidate.node.name == run.pin then return true end
    end
    return not run.pin
end

-- Whether a run is going, waits to start, or is to be tried again. One pinned to an absent node does not count.
function fixed_delay.is_busy(job)
    if is_going(job) then return true end
    for _, entry in ipairs(job.queued > 0 and queue.page(job, 1) or {}) do
        local run = entry.run
        if not entry.gone and (run.attempt or run.ready_at <= clock.now) and has_taker(job, run) then return true end
    end
    return false
end

function fixed_delay.rest_after(job, run)
    local next = run.finished_at + job.policy.delay
    if next > cursors.get(job.name) then cursors.set(job.name, next) end
end

-- For a definition that has just come into force, of a job that may have run under another.
function fixed_delay.rest_after_last_run(job)
    local last = text.decode_object(jobs.get(job, 'last'))
    if last and last.started_at then fixed_delay.rest_after(job, last) end
end

return fixed_delay
