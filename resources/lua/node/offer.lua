-- Offers a batch of a node's definitions. Each gets a rank when Redis first sees it, and is put in force
-- unless a node that could run the job has one of a higher rank.
--
-- Arguments: those of node_request; then rows of: job, digest, schedule digest, hidden digest, definition, policy,
--   '1' if the node's labels match, the next firing from now; and what the node remembers from before a loss of
--   data, or '': the definition's rank, and the cursor.
-- Outcomes, for each row that there was time for:
--   { 'in_force', rank, cursor }
--   { 'outdated', rank, cursor }   another definition is in force
--   { 'broken' }                   odd data is stored under the job's keys
-- Writes: the job's hash, cursor and earlier definitions; its leaders' `followers`; `jobs`, `redefined` and
--   `overdue`; a record for the firings that a changed schedule leaves behind; and trims history to a changed
--   keep_runs. A retired job comes back, and if it was still parked it goes on from its cursor.
local alerts = require_on_use 'lib.alerts'
local arguments = require 'lib.arguments'
local budget = require 'lib.budget'
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local cursors = require 'lib.cursors'
local definitions = require_on_use 'lib.definitions'
local feeds = require 'lib.feeds'
local fixed_delay = require_on_use 'lib.fixed_delay'
local followers = require 'lib.followers'
local group_places = require_on_use 'lib.group_places'
local history = require_on_use 'lib.history'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local node_request = require 'lib.node_request'
local outputs = require_on_use 'lib.outputs'
local passes = require_on_use 'lib.passes'
local ranks = require 'lib.ranks'
local retirement = require_on_use 'lib.retirement'
local roster = require 'lib.roster'
local starts = require_on_use 'lib.starts'
local steps = require 'lib.steps'
local suspects = require_on_use 'lib.suspects'
local writes = require 'lib.writes'

local ROW = 10
local now = clock.now

local function prevails(job, offer)
    if not job.digest or job.retired then return true end
    local rivals, rank_of = roster.having(job.name), ranks.of(job)
    budget.spend(1)
    if not (offer.labels_match and roster.takes_work(roster.find(caller.holder))) then
        return #rivals == 0 and rank_of[offer.digest] > (rank_of[job.digest] or '')
    end
    for _, rival in ipairs(rivals) do
        if (rank_of[rival.digest] or '') > rank_of[offer.digest] then return false end
    end
    return true
end

-- A changed schedule acts only forwards. `cursor` is that of the old one, if there was one.
local function start_schedule(job, offer, cursor)
    if cursor and cursor <= now and not offer.cursor then
        passes.record(job, { job = job.name, scheduled_at = cursor }, 'skipped',
            'the schedule changed before a node claimed this firing or any after it')
    end
    -- The old schedule may have had a firing claimed since the node worked out the new one's.
    cursors.set(job.name, offer.cursor or math.max(offer.next, now + 1))
end

local function has_other_leases(old, new)
    return old.shards ~= new.shards or old.all ~= new.all or (old.overlap == 'allow') ~= (new.overlap == 'allow')
end

-- A new job is well, unless it depends on other jobs or on the time, or its node cannot run it.
local function may_begin_unwell(job, offer)
    return job.policy.after or job.policy.overdue_after or job.followers or not offer.labels_match or
        string.find(offer.definition, '"deadline":', 1, true) or roster.is_drained(caller.name)
end

local function put_in_force(job, offer)
    local existed, is_new, old_policy = job.digest, not job.digest or job.retired, job.policy
    local parked_cursor = job.retired and retirement.revive(job)
    local has_same_schedule = job.schedule_digest == offer.schedule_digest
    if parked_cursor and has_same_schedule then
        cursors.set(job.name, parked_cursor)
    elseif is_new or not has_same_schedule then
        start_schedule(job, offer, parked_cursor or not is_new and cursors.get(job.name))
    end
    if job.digest ~= offer.digest then definitions.note_new(job, offer.digest, offer.hidden) end
    jobs.set(job, 'digest', offer.digest)
    jobs.set(job, 'schedule_digest', offer.schedule_digest)
    jobs.set(job, 'definition', offer.definition)
    jobs.set_policy(job, offer.policy)
    if is_new and not parked_cursor then
        jobs.set(job, 'defined_at', now)
    else
        -- Heartbeats tell the nodes that hold the definition that was in force.
        meta.set('last_redefined', meta.draw())
        writes.gather('ZADD', keys.redefined, meta.get('last_redefined'), job.name)
    end
    if existed then
        if has_other_leases(old_policy, job.policy) then starts.forget_layout(job) end
        ranks.complete_rollback(job)
        writes.gather('ZREM', keys.overdue, job.name)
        history.trim(job)
        outputs.trim(job, job.policy.keep)
    else
        if not offer.cursor then jobs.set(job, 'first_cursor', cursors.reply(cursors.get(job.name))) end
        writes.gather('SADD', keys.jobs, job.name)
    end
    if job.policy.overdue_after then
        local succeeded_at, defined_at = jobs.get(job, 'succeeded_at'), jobs.get(job, 'defined_at')
        alerts.expect_success(job, math.max(tonumber(succeeded_at) or 0, tonumber(defined_at) or 0))
    end
    if job.policy.delay then fixed_delay.rest_after_last_run(job) end
    if job.policy.group or old_policy.group then group_places.follow_definition(job, old_policy.group) end
    followers.update_all(job, old_policy.after)
    if existed or may_begin_unwell(job, offer) then suspects.mark(job.name) end
    feeds.job_changed(job.name)
    budget.spend(3)
end

-- After a loss of data, the furthest cursor that a node remembers wins. A node that remembers none may have come
-- first and started the job from now. Any remembered cursor replaces that one, unless it has been claimed.
local function restore_cursor(job, remembered)
    local first, cursor = jobs.get(job, 'first_cursor'), cursors.get(job.name)
    if first then jobs.set(job, 'first_cursor', false) end
    if remembered > cursor or (first and cursors.parse(first) == cursor) then cursors.set(job.name, remembered) end
end

local function consider(job, offer)
    if job.digest then jobs.fetch(job, 'ranks', 'schedule_digest') else job.ranks = false end
    ranks.note(job, offer.digest, offer.rank)
    local has_same_schedule = job.schedule_digest == offer.schedule_digest
    if (job.digest ~= offer.digest or job.retired) and prevails(job, offer) then put_in_force(job, offer) end
    if has_same_schedule and offer.cursor then restore_cursor(job, offer.cursor) end
    budget.spend(2)
    return { job.digest == offer.digest and 'in_force' or 'outdated', ranks.of(job)[offer.digest],
        cursors.reply(cursors.get(job.name)) }
end

-- The outcome for a definition that is in force already, as most are, found without loading the job; else nil.
local function confirm_in_force(name, digest, remembered_rank)
    local cursor = cursors.get(name)
    if cursor == cursors.NEVER then return nil end
    local ok, fields = pcall(commands.call, 'HMGET', keys.job(name), 'digest', 'retired', 'ranks')
    if not ok and not commands.is_about_data(fields) then error(fields, 0) end
    local rank = ok and fields[1] == digest and not fields[2] and string.match(fields[3] or '', digest .. '":"(%d+)')
    budget.spend(1)
    return rank and (remembered_rank == '' or remembered_rank >= rank) and { 'in_force', rank, cursor } or nil
end

local function answer(name, digest, schedule_digest, hidden, definition, policy, labels_match, next, rank, cursor)
    return cursor == '' and confirm_in_force(name, digest, rank) or steps.for_job(name, consider, {
        digest = digest, schedule_digest = schedule_digest, hidden = hidden, definition = definition, policy = policy,
        labels_match = labels_match == '1', next = cursors.parse(next), rank = rank ~= '' and rank or nil,
        cursor = cursor ~= '' and cursors.parse(cursor) or nil,
    })
end

return node_request.run(function()
    local names, outcomes = arguments.first_column(ROW), {}
    if #names > 0 then cursors.preload(names) end
    while arguments.has_more() and budget.left > 0 do outcomes[#outcomes + 1] = answer(arguments.take(ROW)) end
    return outcomes
end)
