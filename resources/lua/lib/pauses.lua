-- Pauses, of one job or, under the name '*', of the namespace. One that has ended is kept, so that the
-- firings that were due in it are skipped however late they are claimed.
--
-- Each is JSON in the hash `pauses`: { from, until, reason, by, changed_at, covers_from, dropped }. It holds while
-- `until` is absent or ahead. `dropped` counts the skipped runs that the schedule does not show.
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local feeds = require 'lib.feeds'
local keys = require 'lib.keys'
local roster = require_on_use 'lib.roster'
local suspects = require_on_use 'lib.suspects'
local writes = require 'lib.writes'

local pauses = { ALL = '*' }

local known = {}

-- The last pause under this name, or false.
function pauses.find(name)
    if known[name] == nil then
        local json = commands.call('HGET', keys.pauses, name)
        known[name] = json and cjson.decode(json)
    end
    return known[name]
end

function pauses.end_of(pause) return pause['until'] or math.huge end

function pauses.holds(pause) return clock.now < pauses.end_of(pause) end

local of_namespace, has_any
-- Name → pause, for the job's last pause and the namespace's, whether or not they have ended.
function pauses.of(job)
    if not of_namespace then
        has_any = commands.call('EXISTS', keys.pauses) == 1
        of_namespace = { [pauses.ALL] = has_any and pauses.find(pauses.ALL) or nil }
    end
    local own = has_any and pauses.find(job.name)
    return own and { [job.name] = own, [pauses.ALL] = of_namespace[pauses.ALL] } or of_namespace
end

function pauses.is_paused(job)
    for _, pause in pairs(pauses.of(job)) do
        if pauses.holds(pause) then return true end
    end
    return false
end

-- Stores a pause, and has the nodes fetch it so that they can put it back if Redis forgets. Gives its JSON.
function pauses.save(name, pause)
    local json = cjson.encode(pause)
    known[name] = pause
    writes.gather('HSET', keys.pauses, name, json)
    writes.gather('HDEL', keys.plain, name)
    feeds.job_changed(name)
    if name ~= pauses.ALL then suspects.mark(name) end
    roster.broadcast('pauses_version')
    return json
end

-- Counts a skipped firing in the pauses that hold, unless the job's schedule shows that it was due in them.
function pauses.count_dropped(job, run)
    for name, pause in pairs(pauses.of(job)) do
        local is_unforeseen = run.cause or job.policy.delay or run.scheduled_at < pause.from
        if pauses.holds(pause) and is_unforeseen and (run.shard or 0) == 0 then
            pause.dropped = (pause.dropped or 0) + 1
            writes.gather('HSET', keys.pauses, name, cjson.encode(pause))
        end
    end
end

return pauses
