-- A job's final records, within the namespace's limit. Successes and problems have a stream each.
local budget = require 'lib.budget'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local failures = require_on_use 'lib.failures'
local feeds = require 'lib.feeds'
local history_limit = require 'lib.history_limit'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local tallies = require_on_use 'lib.tallies'
local text = require 'lib.text'
local writes = require 'lib.writes'

local history = {}

local call = commands.call
local LARGE_RECORD = 1024

-- How many records like this one a stream may hold. Parameters can make it many times the usual size.
local function share_for(json)
    local share = history_limit.share()
    return #json > LARGE_RECORD and history_limit.entries_like(json, share) or share
end

local function count_problems(job, change)
    job.problem_count = (job.problem_count or call('XLEN', keys.problems(job.name))) + change
    return job.problem_count
end

function history.remove_problem(job, entry)
    count_problems(job, -1)
    writes.add('XDEL', keys.problems(job.name), entry)
end

-- Problems beyond keep_runs stay for a week.
local function trim_problems(job, added)
    local excess = math.min(count_problems(job, added) - job.policy.keep, 100)
    if excess <= 0 then return end
    local week_ago = text.digits(clock.now - clock.WEEK)
    for _, entry in ipairs(call('XRANGE', keys.problems(job.name), '-', week_ago, 'COUNT', excess)) do
        history.remove_problem(job, entry[1])
    end
end

-- `output` is nil, or as in lib/short_outputs.lua.
function history.add_success(job, json, output)
    local key, exactness, most = keys.runs(job.name), history_limit.trimming(job.policy.keep, share_for(json))
    if output then
        writes.add('XADD', key, 'MAXLEN', exactness, most, '*', 'run', json, 'output', output)
        writes.add('HSET', job.key, 'prints', '1')
    else
        writes.add('XADD', key, 'MAXLEN', exactness, most, '*', 'run', json)
    end
    feeds.job_changed(job.name)
end

-- Gives the entry's id, which is chosen here because other planned writes refer to it. The second half is
-- above any that Redis would give in the same millisecond.
function history.add_problem(job, json)
    local number = meta.draw()
    local entry = string.sub(number, 1, -4) .. '-1000' .. string.sub(number, -3)
    writes.add('XADD', keys.problems(job.name), 'MAXLEN', share_for(json), entry, 'run', json)
    trim_problems(job, 1)
    feeds.job_changed(job.name)
    budget.spend(2)
    return entry
end

-- For a week, the run's node may still replace its `lost` record with the real outcome.
function history.allow_correction(id, entry) writes.add('SET', keys.lost(id), entry, 'PX', clock.WEEK) end

-- Deletes the run's `lost` record, if it has one that may be corrected, and says whether it had.
function history.withdraw_lost(job, id)
    local entry = call('GET', keys.lost(id))
    if not entry then return false end
    history.remove_problem(job, entry)
    writes.delete(keys.lost(id))
    failures.withdraw(job, id)
    tallies.withdraw_lost(job, tonumber(string.match(entry, '%d*')) or clock.now)
    return true
end

-- Applies a changed keep_runs.
function history.trim(job)
    writes.add('XTRIM', keys.runs(job.name), 'MAXLEN', job.policy.keep)
    trim_problems(job, 0)
end

return history
