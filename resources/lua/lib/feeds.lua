-- The two streams that people and dashboards follow.
--
-- `events` keeps 10,000 entries of `action`, `target`, `by` and `detail`. `changes` keeps 15 s and about 2,000 entries,
-- each with `jobs`: the names, between spaces, whose state, runs or pause one script changed.
local clock = require 'lib.clock'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local text = require 'lib.text'
local writes = require 'lib.writes'

local feeds = {}

-- client/watch/watcher.cpp looks for a gap when it is this many changes behind, or nearly this old.
local FEWEST_CHANGES, CHANGES_KEPT_FOR = 50, 15000
local MOST_CHANGES, SHARE_OF_LIMIT = 2000, 1 / 16

function feeds.event(action, target, by, detail)
    writes.add('XADD', keys.events, 'MAXLEN', '~', '10000', '*',
        'action', action, 'target', target, 'by', by, 'detail', detail or '')
end

local is_changed, changed, count = {}, {}, 0

-- Has dashboards read the job again.
function feeds.job_changed(name)
    if is_changed[name] then return end
    count = count + 1
    is_changed[name], changed[count] = true, name
end

-- The same for the jobs in these rows of a batch, with no check for repeats.
function feeds.jobs_changed(names, rows)
    for i = 1, #rows do changed[count + i] = names[rows[i]] end
    count = count + #rows
end

function feeds.save()
    if count == 0 then return end
    local names = table.concat(changed, ' ')
    local room = math.floor(meta.history_limit() * SHARE_OF_LIMIT / #names)
    local length = math.max(FEWEST_CHANGES, math.min(room, MOST_CHANGES))
    writes.add('XADD', keys.changes, 'MAXLEN', '~', length, '*', 'jobs', names)
end

function feeds.trim_changes() writes.add('XTRIM', keys.changes, 'MINID', text.digits(clock.now - CHANGES_KEPT_FOR)) end

return feeds
