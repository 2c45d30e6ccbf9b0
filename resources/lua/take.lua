-- Claims queued runs, in turn, for a batch of jobs.
-- ARGV: those of as_node and once; the node's free slots; then rows of: job, digest.
-- Reply, for each row that was done: { 'started', when to look again or 0, record... }, { 'outdated' }
-- or { 'broken', why }. There are no rows while Redis is recovering, or if this node takes no work.
local FIRST_CHANCE = 1000
local free_slots

local function is_eligible(job, name)
    for _, offer in ipairs(roster.eligible(job)) do
        if offer.node.name == name then return true end
    end
    return false
end

-- Why a run can never start, as an outcome and a reason.
local function reason_to_drop(job, run)
    if tonumber(run.id) / 1000 <= doubt_until() and (run.cause == 'backfill' or run.ready_at <= doubt_until()) then
        return 'lost', 'Redis may have forgotten its start, and not every node reported back'
    end
    if run.pin and run.pin ~= me.name and now > run.ready_at + job.policy.max_late and
        not is_eligible(job, run.pin) then
        return 'missed', 'its node, ' .. run.pin .. ', could not take it in time'
    end
    if run.expires_at and now > run.expires_at then
        if jobs.is_paused(job) then return 'skipped', 'the job was paused' end
        return 'missed', run.reason or NO_SLOT
    end
end

-- From when this node may start a run, other runs aside. Nil if it may not.
local function my_turn(job, run)
    if (run.pin and run.pin ~= me.name) or (jobs.is_paused(job) and not run.forced) then return nil end
    if run.prefer and run.prefer ~= me.name and is_eligible(job, run.prefer) then
        return run.ready_at + FIRST_CHANCE
    end
    return run.not_before or run.ready_at
end

local function take(name, digest)
    local job = jobs.load(name)
    if job.digest ~= digest or job.retired then return { 'outdated' } end
    local reply, again, blocked = { 'started', 0 }, math.huge, {}
    for _, entry in ipairs(queue.page_for(job, me.name)) do
        local run = entry.run
        local part = run.part or ''
        local outcome, reason = reason_to_drop(job, run)
        local turn = my_turn(job, run)
        if not has_budget() then
            again = now
        elseif outcome then
            queue.drop(job, entry, outcome, reason)
            again = now
        elseif turn and not blocked[part] and (turn > now or free_slots <= 0) then
            again = math.min(again, turn)
            blocked[part] = run.ready_at <= now
        elseif turn and not blocked[part] then
            blocked[part] = not firings.may_overlap(job, run)
            if not firings.obstacle(job, run) then
                queue.remove(job, entry)
                run.ready_at, run.not_before, run.prefer, run.expires_at, run.reason = nil
                table.insert(reply, firings.start(job, run))
                free_slots = free_slots - 1
            end
        end
    end
    if again < math.huge and job.queued > 0 then reply[2] = again end
    return reply
end

return as_node(function()
    write_unless_full()
    return once(function()
        local replies = {}
        free_slots = tonumber(arg())
        if recovering() or not roster.may_claim() then return replies end
        while more_args() and has_budget() do table.insert(replies, contained(take, arg(), arg())) end
        return replies
    end)
end)
