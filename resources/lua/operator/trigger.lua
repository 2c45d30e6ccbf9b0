-- Makes a firing of a job now.
--
-- Arguments: those of operator_request; job; '1' to ignore a pause.
-- Outcome: a record for each part: queued, or skipped where `overlap` says so. Refused for a job that is
--   unknown, retired, unserved, or paused and not forced; and by a full Redis.
-- Writes: an event; and what lib/admission.lua does: the queue, records and orders to cancel.
local admission = require 'lib.admission'
local arguments = require 'lib.arguments'
local clock = require 'lib.clock'
local feeds = require 'lib.feeds'
local jobs = require 'lib.jobs'
local operator_request = require 'lib.operator_request'
local writes = require 'lib.writes'

return operator_request.run(function(by)
    local job, is_forced = jobs.load_known(arguments.text()), arguments.flag()
    local is_paused = admission.refuse_if_held(job, is_forced)
    writes.refuse_if_full(clock.now)

    feeds.event('trigger', job.name, by, is_paused and 'forced while paused' or nil)
    local firing = { job = job.name, cause = 'trigger', scheduled_at = clock.now, forced = is_forced or nil }
    return admission.admit_parts(job, firing, clock.now)
end)
