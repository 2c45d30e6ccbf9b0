-- Claims a batch of firings. Each claim must match the job's cursor, and moves it on.
-- ARGV: those of as_node and once; the node's free slots; then rows of: job, digest, cursor,
--       first firing, last firing, how many to pass over (-1: run the one firing), next cursor.
-- Reply, for each row that was done:
--   { 'started', token, record }   the node must run it
--   { 'done' }                     it was recorded or queued
--   { 'moved', cursor }            the cursor is elsewhere, or is not due yet
--   { 'split', time }              firings from this time on need a claim of their own
--   { 'outdated' }                 another definition is in force
--   { 'broken', why }
-- There are no rows while Redis is recovering, or if this node takes no work.
local DONE = { 'done' }
local free_slots

-- Why these firings must not start, as an outcome and a reason; or 'split' and a time, if that
-- differs among them.
local function impediment(job, first, last)
    local function splits(time) return time and first < time and time <= last end
    for _, pause in ipairs(jobs.pauses(job)) do
        local from, ended = pause.covers_from or pause.from, pause['until']
        if splits(from) then return 'split', from end
        if splits(ended) then return 'split', ended end
        if from <= first and first < (ended or math.huge) then return 'skipped', 'the job was paused' end
    end
    if splits(doubt_until() + 1) then return 'split', doubt_until() + 1 end
    if first <= doubt_until() then
        return 'lost', 'Redis may have forgotten it, and not every node reported back'
    end
end

local function claim(name, digest, cursor, first, last, passed, next)
    local job = jobs.load(name)
    if job.digest ~= digest or job.retired then return { 'outdated' } end
    if jobs.cursor(job) ~= cursor or last > now or parse_cursor(next) <= cursor then
        return { 'moved', cursor_reply(job.cursor) }
    end
    local outcome, reason
    if passed ~= 0 and (first <= doubt_until() or #jobs.pauses(job) > 0) then
        outcome, reason = impediment(job, first, last)
        if outcome == 'split' then return { 'split', reason } end
    end

    jobs.set_cursor(job, next)
    if passed == 0 then return DONE end
    local firing = { job = name, scheduled_at = first, next_at = tonumber(next) }
    if passed > 1 then firing.count, firing.last_scheduled_at = passed, last end
    if outcome then
        history.pass(job, firing, outcome, reason)
    elseif passed > 0 or now - first > job.policy.max_late then
        history.pass(job, firing, 'missed', 'no node claimed it in time')
    elseif jobs.is_paused(job) then
        history.pass(job, firing, 'skipped', 'the job was paused')
    elseif job.policy.all or job.policy.shards then
        firings.admit_all(job, firing, first)
    else
        me.full = free_slots <= 0
        local record, started = firings.admit(job, firing, not me.full)
        if started then
            free_slots = free_slots - 1
            return { 'started', firing.token, record }
        end
    end
    return DONE
end

return as_node(function()
    -- A full or read-only Redis refuses here, before anything has changed. This is also the write
    -- that a WAIT after a resent claim waits for.
    call('HSET', keys.meta, 'claimed_at', now)
    return once(function()
        local replies = {}
        free_slots = tonumber(arg())
        if recovering() or not roster.may_claim() then return replies end
        while more_args() and has_budget() do
            replies[#replies + 1] = contained(claim, arg(), arg(), tonumber(arg()), tonumber(arg()),
                tonumber(arg()), tonumber(arg()), arg())
        end
        return replies
    end)
end)
