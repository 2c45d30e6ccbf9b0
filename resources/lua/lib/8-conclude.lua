-- What follows from the end of a run: its record, a retry, the jobs after it, and alerts.
local LOST_RERUNS = 3
local endings = {}

-- Another run of the same part of the same firing.
local function sequel(run, attempt, ready_at)
    return {
        job = run.job, cause = run.cause, scheduled_at = run.scheduled_at, firing = run.firing or run.id,
        part = run.part, shard = run.shard, parts = run.parts, pin = run.pin, forced = run.forced,
        attempt = attempt, ready_at = ready_at,
    }
end

-- Queues the next attempt, if the job wants one.
local function retry(job, run)
    local policy, attempt, delay = job.policy, run.attempt or 1, nil
    if job.retired then return false end
    if run.outcome == 'lost' and policy.rerun_lost and attempt <= policy.retries + LOST_RERUNS then
        delay = 0
    elseif (run.outcome == 'failed' or run.outcome == 'timed_out') and attempt <= policy.retries then
        delay = math.min(policy.retry_delay * 2 ^ (attempt - 1), math.max(policy.retry_delay, 24 * HOUR))
    else
        return false
    end
    queue.add(job, sequel(run, attempt + 1, now + delay), delay == 0)
    return true
end

-- A retry or a backfill has no next firing to fall back on, so it waits for a lock that is held.
local function wait_for_lock(job, run, reason)
    local again = sequel(run, run.attempt, now + 1000)
    again.reason = reason
    if not run.attempt then
        -- It keeps its place ahead of the rest of its backfill.
        again.not_before, again.ready_at = again.ready_at, math.floor(tonumber(again.firing) / 1000) - 1
    end
    queue.add(job, again, false)
end

local function notify_follower(follower, run)
    local is_follower, all_ready = false, true
    for _, name in ipairs(follower.policy.after or {}) do
        is_follower = is_follower or name == run.job
        all_ready = all_ready and (name == run.job or call('HEXISTS', follower.key, 'ready:' .. name) == 1)
    end
    if not is_follower or follower.retired then return end
    call('HSET', follower.key, 'ready:' .. run.job, now)
    if not all_ready then return end
    local firing = {
        job = follower.name, cause = 'after', scheduled_at = run.scheduled_at,
        pin = follower.policy.same_node and run.node or nil,
    }
    if jobs.is_paused(follower) then
        history.pass(follower, firing, 'skipped', 'the job was paused')
    else
        firings.admit_all(follower, firing, now)
    end
end

local function another_part_failed(job, run)
    local last = decode_object(call('HGET', job.key, 'last'))
    return last and last.firing == run.firing and last.part ~= run.part and last.outcome ~= 'succeeded'
end

-- The job has succeeded only once every part of a firing has.
local function record_success(job, run, json, ran)
    if not run.part then
        call('HSET', job.key, 'last', json, 'succeeded_at', digits(run.finished_at), 'ran', ran)
    elseif history.settle_part(run) then
        call('HSET', job.key, 'last', json, 'succeeded_at', digits(run.finished_at))
    else
        if not another_part_failed(job, run) then call('HSET', job.key, 'last', json) end
        return
    end
    alerts.expect_success(job, run.finished_at)
    alerts.clear(job, run)
    if job.followers then
        for name in string.gmatch(job.followers, '%S+') do notify_follower(jobs.load(name), run) end
    end
end

-- Records a run that started and has its outcome. Gives its place in the stream.
-- `may_retry` is false where an earlier `lost` record has settled that.
function endings.conclude(job, run, may_retry)
    local retried = may_retry and run.outcome ~= 'succeeded' and retry(job, run)
    local json, entry = history.add(job, run)
    -- No firing is skipped for a backfill, or for a lost run, of which nobody knows how long it lasted.
    local ran = (run.outcome == 'lost' or run.cause == 'backfill') and '' or
        string.format('%d %d', run.started_at, run.finished_at)
    gather('HSET', keys.last(run.node), job.name, json)
    if run.part or run.outcome ~= 'succeeded' then jobs.set_part_field(job, run.part, 'ran', ran) end
    if run.outcome == 'succeeded' then
        record_success(job, run, json, ran)
    else
        call('HSET', job.key, 'last', json)
        if not retried and run.part then history.settle_part(run) end
        if not retried and run.outcome ~= 'cancelled' then alerts.raise(job, run.outcome, run) end
    end
    return entry
end

-- Records the end that the calling node reports. `output` is stored if it is a table of head, dropped
-- bytes and tail. Gives 1 if the job has queued runs, else 0.
function endings.finish(run, outcome, reason, exit_code, finished_at, output)
    local job = jobs.load(run.job)
    leases.release(run, me.holder)
    local was_running = call('HDEL', me.running, run.id) == 1
    local was_cancelled = call('HDEL', keys.orders(me.holder), run.id) == 1
    if not job.digest then return 0 end
    -- The others gave this run up, and its node knows better.
    local lost = not was_running and call('GET', keys.lost(run.id))
    if lost then call('XDEL', keys.problems(job.name), lost) end

    if outcome == 'skipped' and (run.attempt or run.cause == 'backfill') and not was_cancelled and not job.retired then
        wait_for_lock(job, run, reason)
    elseif outcome == 'skipped' or outcome == 'missed' then
        run.started_at, run.token = nil
        local record = history.pass(job, run, outcome, reason)
        call('HSET', job.key, 'last', record)
        gather('HSET', me.last, job.name, record)
    else
        run.outcome, run.reason, run.exit_code = outcome, reason, exit_code
        run.finished_at = math.max(run.started_at, math.min(finished_at, now))
        if type(output) == 'table' then outputs.write(run.id, unpack(output)) end
        if output then outputs.keep(job, run) end
        endings.conclude(job, run, not was_cancelled and not (lost and job.policy.rerun_lost))
    end
    return job.queued > 0 and 1 or 0
end

-- Ends a run whose node cannot say how it ended.
function endings.lose(holder, run, reason, never_again)
    local job = jobs.load(run.job)
    leases.release(run, holder)
    call('HDEL', keys.running(holder), run.id)
    local was_cancelled = call('HDEL', keys.orders(holder), run.id) == 1
    if not job.digest then return end
    run.outcome, run.reason, run.finished_at = 'lost', reason, now
    tell(run)
    call('SET', keys.lost(run.id), endings.conclude(job, run, not was_cancelled and not never_again), 'PX', WEEK)
    if call('EXISTS', keys.output(run.id)) == 1 then outputs.keep(job, run) end
    spend(4)
end

-- A holder's running records. Anything else in that hash is deleted.
function endings.running(holder)
    local runs = {}
    for id, json in pairs(read_hash(keys.running(holder))) do
        local run = decode_object(json)
        if run and run.id == id and run.job and run.lease and run.token and run.node then
            table.insert(runs, run)
        else
            call('HDEL', keys.running(holder), id)
        end
    end
    return runs
end
