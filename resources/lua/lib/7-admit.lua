-- From a firing to its runs: parts, overlap and the start.
local firings = {}

-- The runs of a firing, one a part. With run_on = "all", nodes that joined after `at` have none.
function firings.parts(job, firing, at)
    local policy, parts = job.policy, {}
    if not policy.all and not policy.shards then return { firing } end
    if policy.all then
        for _, offer in ipairs(roster.eligible(job)) do
            local name = offer.node.name
            if offer.node.joined_at <= at then table.insert(parts, { part = name, pin = name }) end
        end
    else
        for shard = 0, policy.shards - 1 do table.insert(parts, { part = digits(shard), shard = shard }) end
    end
    firing.firing, firing.parts = draw(), #parts
    for _, run in ipairs(parts) do
        for field, value in pairs(firing) do run[field] = run[field] or value end
    end
    return parts
end

-- A backfill runs in order, whatever `overlap` says.
function firings.may_overlap(job, run) return job.policy.overlap == 'allow' and run.cause ~= 'backfill' end

-- Gives a run to the calling node: the lease, the fencing token and the record. Gives its JSON.
function firings.start(job, run)
    local policy = job.policy
    run.token = draw()
    run.id, run.outcome, run.node, run.started_at = run.id or run.token, 'running', me.name, now
    run.lease = firings.may_overlap(job, run) and job.name .. '/' .. (run.part or '') .. '/' .. run.id or
        leases.name(job, run.part)
    call('SET', keys.lease(run.lease), leases.value(run, me.holder), 'PX', policy.lease)
    if policy.after and not run.attempt and run.cause ~= 'backfill' then
        for _, name in ipairs(policy.after) do call('HDEL', job.key, 'ready:' .. name) end
    end
    local json = encode(run)
    gather('HSET', me.running, run.id, json)
    announce(job.name)
    return json
end

-- Tells a holder to cancel one of its runs.
function firings.order_cancel(holder, id, reason)
    call('HSET', keys.orders(holder), id, reason)
    roster.wake(holder)
end

-- The lease that keeps a run from starting, if any.
function firings.obstacle(job, run)
    return not firings.may_overlap(job, run) and leases.read(leases.name(job, run.part)) or nil
end

-- Whether a run at `at` meets one that `overlap` is about. Behind a backfill it just waits its turn,
-- and so it does behind firings that are being caught up, if the job wants every one to run.
local function meets_overlap(job, run, held, at)
    local policy = job.policy
    if policy.overlap == 'allow' then return false end
    if not (held and math.floor(held.token / 1000) <= at or jobs.ran_at(job, run.part, at)) then return false end
    local holding = held and held.holder and decode_object(call('HGET', keys.running(held.holder), held.id))
    if holding and holding.cause == 'backfill' then return false end
    local first = policy.overlap == 'queue' and policy.catch_up == 'all' and queue.waiting_for(job, run.part)[1]
    return not (first and first.run.expires_at)
end

local function replace_others(job, run, held)
    local reason = 'replaced by a later firing'
    if held and held.holder then firings.order_cancel(held.holder, held.id, reason) end
    for _, entry in ipairs(queue.waiting_for(job, run.part, true)) do queue.drop(job, entry, 'skipped', reason) end
end

-- Applies `overlap` to a run that meets another. Gives the reason to skip it, or nil if it may wait.
local function resolve_overlap(job, run, held)
    local overlap = job.policy.overlap
    if overlap == 'replace' then return replace_others(job, run, held) end
    if overlap == 'skip' then return 'the previous run was still going' end
    return #queue.waiting_for(job, run.part) > 0 and
        'the previous run was still going, and another was already waiting' or nil
end

-- Does the same for a run that meets only queued ones. The first of those is as good as running.
local function resolve_waiting(job, run)
    local overlap, is_latest_only = job.policy.overlap, job.policy.catch_up == 'latest'
    if overlap == 'replace' and (run.cause or is_latest_only) then return replace_others(job, run) end
    local waiting = queue.waiting_for(job, run.part)
    if run.cause then
        local room = overlap == 'skip' and 1 or overlap == 'queue' and 2 or math.huge
        return #waiting >= room and 'another run was already waiting' or nil
    end
    for _, entry in ipairs(waiting) do
        if is_latest_only and entry.run.expires_at then queue.drop(job, entry, 'missed', entry.run.reason or NO_SLOT) end
    end
end

-- Starts, queues or skips a new run. Overlap is judged at its scheduled time or, if it is not from
-- the schedule, now. Gives its JSON, and whether it started.
function firings.admit(job, run, may_start)
    local held = firings.obstacle(job, run)
    local overlaps = meets_overlap(job, run, held, run.cause and math.huge or run.scheduled_at)
    local skip
    if overlaps then
        skip = resolve_overlap(job, run, held)
    elseif job.queued > 0 then
        skip = resolve_waiting(job, run)
    end
    if skip then return history.pass(job, run, 'skipped', skip) end

    if may_start and not held and not run.part and (job.queued == 0 or #queue.waiting_for(job) == 0) then
        return firings.start(job, run), true
    end
    -- A run that waits because `overlap` says so may wait as long as it takes.
    if not run.cause and not overlaps then
        run.expires_at = run.scheduled_at + job.policy.max_late
        run.reason = held and 'a backfill or an earlier firing had to run first' or nil
    end
    return queue.add(job, run, not held)
end

-- Admits every part of a firing, and gives their records as JSON.
function firings.admit_all(job, firing, at)
    local records = {}
    for i, run in ipairs(firings.parts(job, firing, at)) do records[i] = firings.admit(job, run, false) end
    if #records == 0 then
        firing.parts = nil
        records[1] = history.pass(job, firing, 'missed', 'no node was eligible when it was due')
    end
    return records
end

-- A refusal, if no node could run the job now.
function firings.refuse_if_unserved(job)
    if job.retired then return refuse('OTHER', job.name .. ' is retired: no node has it any longer') end
    if #roster.eligible(job) == 0 then
        return refuse('OTHER', job.name .. ' is unserved: no node that is up can run it')
    end
end
