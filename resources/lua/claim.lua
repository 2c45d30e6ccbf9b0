-- Claims a batch of firings. Each claim must match the job's cursor, and moves it on.
-- ARGV: those of as_node and once; the node's free slots; then rows of: job, digest, cursor, next
--       cursor, and either the lease's length, to run the firing at the cursor, or
--       '<first> <last> <count>' to pass over that many firings.
-- Reply, for each row that was done:
--   a running record, which begins with its id   the node must run it
--   { 'started', 0, record }                     the same, for a job that is not plain
--   { 'done' }                                   it was recorded or queued
--   { 'moved', cursor }                          the cursor is elsewhere, or is not due yet
--   { 'split', time }                            firings from this time on need a claim of their own
--   { 'outdated' }                               another definition is in force
--   { 'broken', why }
-- There are no rows while Redis is recovering, or if this node takes no work.
--
-- A job is plain if only its cursor and its lease stand between a firing and its run, and nothing but
-- a record follows a success. The hash `plain` has the digests of the jobs last found so, which lets
-- a batch of them start without loading each.
local DONE, PLAIN_LATENESS = { 'done' }, 60000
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

local function is_plain_from(job, at)
    local policy = job.policy
    for _, pause in ipairs(jobs.pauses(job)) do
        if at < (pause['until'] or math.huge) then return false end
    end
    local _, last_end = jobs.last_run(job)
    return last_end <= at and job.queued == 0 and not job.followers and policy.max_late >= PLAIN_LATENESS and
        policy.overlap ~= 'allow' and not (policy.all or policy.shards or policy.after or policy.notify)
end

-- What firings.start does, for a plain job whose lease is free. Names need no escaping.
local function start_plain(name, at, next, lease)
    if free_slots <= 0 or next == 'never' then return nil end
    local id = draw()
    local holder = id .. ' ' .. id .. ' ' .. me.holder .. ' ' .. me.name
    if not call('SET', keys.lease(name), holder, 'NX', 'PX', lease) then return nil end
    local record = '{"id":"' .. id .. '","token":"' .. id .. '","job":"' .. name .. '","node":"' .. me.name ..
        '","scheduled_at":' .. at .. ',"started_at":' .. now_text .. ',"outcome":"running","lease":"' .. name ..
        '","next_at":' .. next .. '}'
    gather('HSET', me.running, id, record)
    announce(name)
    free_slots = free_slots - 1
    return record
end

local function run_firing(job, firing, next, lease)
    if jobs.is_paused(job) then
        history.pass(job, firing, 'skipped', 'the job was paused')
    elseif job.policy.all or job.policy.shards then
        firings.admit_all(job, firing, firing.scheduled_at)
    else
        local at = firing.scheduled_at
        local record = is_plain_from(job, at) and start_plain(job.name, digits(at), next, lease)
        if record then
            gather('HSET', keys.plain, job.name, job.digest)
            return record
        end
        me.full = free_slots <= 0
        local other_record, started = firings.admit(job, firing, not me.full)
        if started then
            free_slots = free_slots - 1
            return { 'started', 0, other_record }
        end
    end
    return DONE
end

local function claim(name, digest, cursor, next, what)
    local first, last, passed = string.match(what, '(%d+) (%d+) (%d+)')
    first, last, passed = tonumber(first or cursor), tonumber(last or cursor), tonumber(passed)
    local job = jobs.load(name)
    if job.digest ~= digest or job.retired then return { 'outdated' } end
    if jobs.cursor(job) ~= tonumber(cursor) or last > now or parse_cursor(next) <= job.cursor then
        return { 'moved', cursor_reply(job.cursor) }
    end
    local outcome, reason = impediment(job, first, last)
    if outcome == 'split' then return { 'split', reason } end

    jobs.set_cursor(job, next)
    if passed == 0 then return DONE end
    local firing = { job = name, scheduled_at = first, next_at = tonumber(next) }
    if passed and passed > 1 then firing.count, firing.last_scheduled_at = passed, last end
    if outcome then
        history.pass(job, firing, outcome, reason)
    elseif passed or now - first > job.policy.max_late then
        history.pass(job, firing, 'missed', 'no node claimed it in time')
    else
        return run_firing(job, firing, next, what)
    end
    return DONE
end

-- Firings up to this time may be too late, in doubt or paused, whatever their job.
local function plain_after()
    local pause = decode_object(call('HGET', keys.pauses, '*'))
    return math.max(now - PLAIN_LATENESS, doubt_until(), pause and (pause['until'] or math.huge) or 0)
end

local function claim_rows()
    local replies, starts, names = {}, remaining_rows(5)
    if #names == 0 or recovering() or not roster.may_claim() then return replies end
    local plain, cursors = call('HMGET', keys.plain, unpack(names)), call('ZMSCORE', keys.cursors, unpack(names))
    local earliest = plain_after()
    for row, start in ipairs(starts) do
        if not has_budget() then break end
        local name, digest, cursor, next, what = unpack(ARGV, start, start + 4)
        local at = tonumber(cursor)
        local record = plain[row] == digest and cursors[row] == cursor and earliest < at and at <= now and
            at < parse_cursor(next) and not changed[name] and tonumber(what) and
            start_plain(name, cursor, next, what)
        if record then gather('ZADD', keys.cursors, next, name) end
        local has_moved = not record and plain[row] == digest and not changed[name] and parse_cursor(cursors[row]) ~= at
        replies[row] = record or has_moved and { 'moved', cursor_reply(parse_cursor(cursors[row])) } or
            contained(claim, name, digest, cursor, next, what)
    end
    return replies
end

return as_node(function()
    -- This is also the write that a WAIT after a resent claim waits for.
    write_unless_full()
    return once(function()
        free_slots = tonumber(arg())
        return claim_rows()
    end)
end)
