-- Final records and output within the namespace's limit, and the alerts that records raise.
local history, outputs, alerts = {}, {}, {}

local function history_limit() return tonumber(meta.history_limit) or 2 ^ 30 end

local records_share
-- How many records one stream may hold: each of a job's two gets its share of a quarter of the limit.
local function share()
    records_share = records_share or
        math.max(1, math.floor(history_limit() / 4 / 256 / math.max(1, call('SCARD', keys.jobs))))
    return records_share
end

function outputs.delete(id)
    local size = tonumber(call('HGET', keys.output(id), 'size'))
    call('UNLINK', keys.output(id))
    call('ZREM', keys.outputs, id)
    if size then meta.output_bytes = call('HINCRBY', keys.meta, 'output_bytes', -size) end
end

function outputs.trim_namespace()
    for _ = 1, 200 do
        if (tonumber(meta.output_bytes) or 0) <= history_limit() / 2 then return end
        local oldest = call('ZRANGE', keys.outputs, 0, 0)[1]
        if not oldest then return end
        outputs.delete(oldest)
    end
end

function outputs.write(id, head, dropped, tail)
    local key, size = keys.output(id), #head + #tail + 256
    local growth = size - (tonumber(call('HGET', key, 'size')) or 0)
    call('HSET', key, 'head', head, 'dropped', dropped, 'tail', tail, 'size', size)
    call('ZADD', keys.outputs, now, id)
    meta.output_bytes = call('HINCRBY', keys.meta, 'output_bytes', growth)
    outputs.trim_namespace()
end

local function output_lists(job_name)
    return keys.outputs_of(job_name), keys.outputs_of(job_name .. '/problems')
end

-- Deletes a batch of the output beyond the newest `keep` runs in a list. True if none is left over.
function outputs.trim_list(list, keep)
    local excess = call('LLEN', list) - keep
    for _ = 1, math.min(excess, 200) do
        outputs.delete(call('LPOP', list))
        spend(1)
    end
    return excess <= 200
end

function outputs.keep(job, run)
    local successes, problems = output_lists(job.name)
    local list = run.outcome == 'succeeded' and successes or problems
    call('RPUSH', list, run.id)
    outputs.trim_list(list, math.min(job.policy.keep, share()))
end

local function trim_problems(job)
    local key = keys.problems(job.name)
    local excess = math.min(call('XLEN', key) - job.policy.keep, 100)
    if excess <= 0 then return end
    for _, entry in ipairs(call('XRANGE', key, '-', digits(now - WEEK), 'COUNT', excess)) do
        call('XDEL', key, entry[1])
    end
end

-- Applies a changed keep_runs.
function history.trim(job)
    call('XTRIM', keys.runs(job.name), 'MAXLEN', job.policy.keep)
    trim_problems(job)
    for _, list in ipairs({ output_lists(job.name) }) do outputs.trim_list(list, job.policy.keep) end
end

-- How many successful records a job with this keep_runs may hold.
local kept_by_wish = {}
function history.kept(wish)
    kept_by_wish[wish] = kept_by_wish[wish] or digits(math.min(tonumber(wish), share()))
    return kept_by_wish[wish]
end

-- Stores a final record, less its working fields. Gives its JSON and its place in the stream.
function history.add(job, run)
    run.lease, run.ready_at, run.prefer, run.expires_at, run.next_at, run.pin, run.forced = nil
    run.not_before = nil
    local json = encode(run)
    announce(job.name)
    if run.outcome == 'succeeded' then
        return json, call('XADD', keys.runs(job.name), 'MAXLEN', history.kept(job.policy.keep), '*', 'run', json)
    end
    local entry = call('XADD', keys.problems(job.name), 'MAXLEN', share(), '*', 'run', json)
    trim_problems(job)
    spend(2)
    return json, entry
end

local function send_alert(job, kind, run)
    if not job.policy.notify[kind] then return end
    local key = keys.alerts_of(job.name)
    call('RPUSH', key, encode({ id = draw(), event = kind, at = now, run = run }))
    call('LTRIM', key, -20, -1)
    call('ZADD', keys.alerts, 'NX', now, job.name)
end

-- Notifies of each kind of trouble once, until the job succeeds again.
function alerts.raise(job, kind, run)
    if not job.policy.notify then return end
    local alerted = call('HGET', job.key, 'alerted') or ''
    if string.find(alerted, kind, 1, true) then return end
    local only_recovery = next(job.policy.notify, next(job.policy.notify)) == nil and job.policy.notify.recovered
    if job.policy.notify[kind] or only_recovery then
        call('HSET', job.key, 'alerted', alerted .. kind .. ' ')
        send_alert(job, kind, run)
    end
end

function alerts.expect_success(job, since)
    if job.policy.notify and job.policy.overdue_after then
        call('ZADD', keys.overdue, since + job.policy.overdue_after, job.name)
    end
end

function alerts.clear(job, run)
    if job.policy.notify and call('HDEL', job.key, 'alerted') == 1 then send_alert(job, 'recovered', run) end
end

-- Notes a part's final outcome. True if it was the firing's last, and all have succeeded.
function history.settle_part(run)
    local key = keys.parts(run.firing)
    call('HSET', key, run.part, run.outcome)
    call('PEXPIRE', key, WEEK)
    if call('HLEN', key) < run.parts then return false end
    local outcomes = call('HVALS', key)
    call('DEL', key)
    for _, outcome in ipairs(outcomes) do
        if outcome ~= 'succeeded' then return false end
    end
    return true
end

-- Records firings that did not start. They join the part's last such record if they follow it
-- directly and for the same reason. Gives the record as JSON.
function history.pass(job, run, outcome, reason)
    -- A node may have taken a queued run before Redis forgot, and may yet say how it ended.
    local may_be_corrected = outcome == 'lost' and run.outcome == 'queued'
    local may_join = not run.cause and not run.attempt and not may_be_corrected
    run.outcome, run.reason, run.finished_at, run.id = outcome, reason, now, run.id or draw()
    local next_at = run.next_at
    tell(run)
    if run.part then history.settle_part(run) end
    local open = decode_object(call('HGET', part_key(job, run.part), 'stretch'))
    if open and may_join and open.next_at == run.scheduled_at and
        open.outcome == outcome and open.reason == reason then
        call('XDEL', keys.problems(job.name), open.entry)
        run.last_scheduled_at = run.last_scheduled_at or run.scheduled_at
        run.id, run.scheduled_at, run.count = open.id, open.scheduled_at, open.count + (run.count or 1)
    end
    local json, entry = history.add(job, run)
    if may_be_corrected then call('SET', keys.lost(run.id), entry, 'PX', WEEK) end
    if may_join then
        jobs.set_part_field(job, run.part, 'stretch', encode({
            entry = entry, id = run.id, outcome = outcome, reason = reason,
            scheduled_at = run.scheduled_at, count = run.count or 1, next_at = next_at,
        }))
    end
    -- A pause or an overlap must not hide how the job last did.
    local last = outcome == 'skipped' and decode_object(call('HGET', job.key, 'last'))
    if not last or last.outcome == 'skipped' then call('HSET', job.key, 'last', json) end
    if outcome == 'missed' or outcome == 'lost' then alerts.raise(job, outcome, run) end
    return json
end
