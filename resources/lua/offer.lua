-- Offers a batch of a node's definitions, and puts in force each that no eligible node outranks.
-- ARGV: those of as_node, then rows of: job, digest, schedule digest, definition, policy,
--       '1' if its labels match, its next firing from now, and what the node remembers from before
--       Redis forgot, or '': the definition's rank, and the cursor.
-- Reply, for each row that was done: { 'in_force' or 'outdated', rank, cursor } or { 'broken', why }.
local MOST_RANKS = 32

-- Ranks a digest once, or by the earliest that anyone remembers. Gives all the job's ranks.
local function rank(job, digest, remembered, stored_ranks)
    local ranks = decode_object(stored_ranks) or {}
    if ranks[digest] and not (remembered and remembered < ranks[digest]) then return ranks end
    ranks[digest] = remembered or draw()
    local count, lowest = 0, nil
    for other, value in pairs(ranks) do
        count = count + 1
        if other ~= digest and other ~= job.digest and (not lowest or value < ranks[lowest]) then lowest = other end
    end
    if count > MOST_RANKS then ranks[lowest] = nil end
    call('HSET', job.key, 'ranks', encode(ranks))
    return ranks
end

local function prevails(job, offer, ranks)
    if not job.digest or job.retired then return true end
    local rivals = roster.offering(job.name)
    spend(1)
    if not (offer.matches and roster.takes_work(roster.all()[me.holder])) then
        return #rivals == 0 and ranks[offer.digest] > (ranks[job.digest] or '')
    end
    for _, rival in ipairs(rivals) do
        if (ranks[rival.digest] or '') > ranks[offer.digest] then return false end
    end
    return true
end

local function follow(job)
    for _, name in ipairs(job.policy.after or {}) do
        local leader = jobs.load(name)
        if not string.find(leader.followers or '', ' ' .. job.name .. ' ', 1, true) then
            leader.followers = (leader.followers or ' ') .. job.name .. ' '
            call('HSET', leader.key, 'followers', leader.followers)
        end
    end
end

-- Heartbeats tell the nodes that hold the definition that was in force.
local last_redefined
local function note_redefined(job)
    last_redefined = draw()
    gather('ZADD', keys.redefined, last_redefined, job.name)
end

local function put_in_force(job, offer, stored_schedule)
    local existed, is_new = job.digest, not job.digest or job.retired
    if is_new or stored_schedule ~= offer.schedule_digest then
        if not is_new and not offer.cursor and jobs.cursor(job) <= now then
            history.pass(job, { job = job.name, scheduled_at = job.cursor }, 'skipped',
                'the schedule changed before a node claimed this firing or any after it')
        end
        -- The old schedule may have had a firing claimed since the node worked out the new one's.
        jobs.set_cursor(job, offer.cursor or parse_cursor(offer.next) > now and offer.next or digits(now + 1))
    end
    call('HSET', job.key, 'digest', offer.digest, 'schedule_digest', offer.schedule_digest,
        'definition', offer.definition, 'policy', offer.policy)
    job.digest, job.policy, job.retired = offer.digest, decode(offer.policy), nil
    if is_new then call('HSET', job.key, 'defined_at', now) else note_redefined(job) end
    if not existed and not offer.cursor then call('HSET', job.key, 'first_cursor', cursor_reply(job.cursor)) end
    if existed then
        call('HDEL', job.key, 'retired')
        call('ZREM', keys.overdue, job.name)
        history.trim(job)
    else
        gather('SADD', keys.jobs, job.name)
    end
    if job.policy.overdue_after then
        local since = call('HMGET', job.key, 'succeeded_at', 'defined_at')
        alerts.expect_success(job, math.max(tonumber(since[1]) or 0, tonumber(since[2])))
    end
    follow(job)
    announce(job.name)
    spend(3)
end

-- The furthest cursor that a node remembers wins. Any of them beats the start from now that a node
-- with no memory of the job has made, until that has been claimed.
local function restore_cursor(job, remembered)
    local first = call('HGET', job.key, 'first_cursor')
    if first then call('HDEL', job.key, 'first_cursor') end
    if parse_cursor(remembered) > jobs.cursor(job) or (first and parse_cursor(first) == jobs.cursor(job)) then
        jobs.set_cursor(job, remembered)
    end
end

local function consider(offer)
    local stored = call('HMGET', keys.job(offer.name), 'ranks', 'schedule_digest', 'digest', 'retired')
    -- Most offers repeat what another node has said, and leave a plain job plain.
    local known_rank = stored[3] == offer.digest and not stored[4] and not offer.rank and not offer.cursor and
        (decode_object(stored[1]) or {})[offer.digest]
    if known_rank then
        return { 'in_force', known_rank, cursor_reply(parse_cursor(call('ZSCORE', keys.cursors, offer.name))) }
    end
    local job = jobs.load(offer.name)
    local ranks = rank(job, offer.digest, offer.rank, stored[1])
    local same_schedule = stored[2] == offer.schedule_digest
    if (job.digest ~= offer.digest or job.retired) and prevails(job, offer, ranks) then
        put_in_force(job, offer, stored[2])
    end
    if same_schedule and offer.cursor then restore_cursor(job, offer.cursor) end
    spend(2)
    return { job.digest == offer.digest and 'in_force' or 'outdated', ranks[offer.digest],
        cursor_reply(jobs.cursor(job)) }
end

return as_node(function()
    local replies = {}
    write_even_if_full()
    while more_args() and has_budget() do
        table.insert(replies, contained(consider, {
            name = arg(), digest = arg(), schedule_digest = arg(), definition = arg(), policy = arg(),
            matches = arg() == '1', next = arg(), rank = optional_arg(), cursor = optional_arg(),
        }))
    end
    if last_redefined then set_meta('last_redefined', last_redefined) end
    return replies
end)
