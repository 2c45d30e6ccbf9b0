-- Deletes a job that no node runs, with its records and output.
local budget = require 'lib.budget'
local channels = require 'lib.channels'
local delayed = require_on_use 'lib.delayed'
local feeds = require 'lib.feeds'
local followers = require 'lib.followers'
local group_places = require_on_use 'lib.group_places'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local outputs = require 'lib.outputs'
local roster = require 'lib.roster'
local suspects = require 'lib.suspects'
local writes = require 'lib.writes'

local removal = {}

-- False if it only got through a batch of the output. The job's pause stays.
function removal.delete(job)
    if not outputs.trim(job, 0) then return false end
    local name = job.name
    job.retired, job.parked = true, false
    followers.update_all(job)
    jobs.unmark(job)
    delayed.delete(job)
    if job.policy.group then group_places.leave(job, job.policy.group) end
    channels.delete_all(job)
    for _, family in ipairs({ keys.job, keys.queue, keys.runs, keys.problems, keys.backfilled }) do
        writes.add('UNLINK', family(name))
    end
    -- Keep `followers`: the jobs that run after this one must still do so if it comes back.
    if job.followers then jobs.set(job, 'followers', job.followers) end
    for _, key in ipairs({
        keys.cursors, keys.redefined, keys.waiting, keys.overdue, keys.retired, keys.parked,
        keys.suspects, keys.verdicts,
    }) do
        writes.gather('ZREM', key, name)
    end
    writes.add('UNLINK', keys.days(name), keys.definitions(name))
    writes.gather('HDEL', keys.tallies, name)
    writes.gather('SREM', keys.jobs, name)
    for _, node in pairs(roster.all()) do
        writes.gather('HDEL', keys.last(node.name), name)
        budget.spend(0.05)
    end
    suspects.mark_followers(job)
    feeds.job_changed(name)
    budget.spend(6)
    return true
end

return removal
