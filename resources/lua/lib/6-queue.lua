-- The stored queue: every run that could not start in the step that made it.
local QUEUE_LIMIT, QUEUE_WINDOW = 10000, 600
local NO_SLOT = 'no node had a free slot in time'
local queue = {}

-- Backfills go last.
local function by_turn(a, b)
    if (a.run.cause == 'backfill') ~= (b.run.cause == 'backfill') then return b.run.cause == 'backfill' end
    if a.run.ready_at ~= b.run.ready_at then return a.run.ready_at < b.run.ready_at end
    return a.run.id < b.run.id
end

-- A run that is ready at once is stored ahead of any backfill, so that it is always in the front.
local function score_of(run)
    return run.cause ~= 'backfill' and run.ready_at <= now and run.ready_at - 1e12 or run.ready_at
end

-- The entries from place `first` on, in turn: { json, run }.
function queue.page(job, first)
    local entries = {}
    for i, json in ipairs(call('ZRANGE', keys.queue(job.name), first, first + QUEUE_WINDOW - 1)) do
        entries[i] = { json = json, run = decode(json) }
    end
    table.sort(entries, by_turn)
    spend(#entries / 4)
    return entries
end

-- The front of the queue. Entries that this script removed are marked `gone`.
function queue.front(job)
    job.front = job.front or (job.queued > 0 and queue.page(job, 0) or {})
    return job.front
end

-- The first page with a run that this node could take. Those pinned to an absent node can fill the front.
function queue.page_for(job, node_name)
    local own_pin = '"pin":' .. encode(node_name)
    for first = 0, job.queued > QUEUE_WINDOW and job.queued - 1 or -1, QUEUE_WINDOW do
        for _, json in ipairs(call('ZRANGE', keys.queue(job.name), first, first + QUEUE_WINDOW - 1)) do
            if string.find(json, own_pin, 1, true) or not string.find(json, '"pin":', 1, true) then
                return queue.page(job, first)
            end
        end
        spend(QUEUE_WINDOW / 20)
    end
    return queue.front(job)
end

local changed_queues = {}
local function resize(job, change)
    job.queued = job.queued + change
    changed_queues[job] = true
    announce(job.name)
    spend(1)
end
table.insert(at_end, function()
    for job in pairs(changed_queues) do
        local first = call('ZRANGE', keys.queue(job.name), 0, 0, 'WITHSCORES')
        if first[1] then
            call('HSET', job.key, 'queued', call('ZCARD', keys.queue(job.name)))
            call('ZADD', keys.waiting, first[2], job.name)
        else
            call('HDEL', job.key, 'queued')
            call('ZREM', keys.waiting, job.name)
        end
    end
end)

function queue.remove(job, entry)
    entry.gone = true
    resize(job, -call('ZREM', keys.queue(job.name), entry.json))
end

function queue.drop(job, entry, outcome, reason)
    queue.remove(job, entry)
    history.pass(job, entry.run, outcome, reason)
end

-- The eligible node that should take a run: its pin, or else each in turn of those with a free slot.
local function choose_node(job, run)
    local eligible = roster.eligible(job)
    job.turn = (job.turn or tonumber(string.sub(redis.sha1hex(run.id), 1, 6), 16)) + 1
    for step = 0, #eligible - 1 do
        local offer = eligible[(job.turn + step) % #eligible + 1]
        local has_room = offer.node.running < offer.node.slots and not (me and me.full and me.holder == offer.holder)
        if offer.node.name == run.pin or (not run.pin and has_room) then return offer end
    end
end

-- Queues a run. If it could start now, one node is woken and gets the first chance. Gives its JSON.
function queue.add(job, run, can_start_now)
    if job.queued >= QUEUE_LIMIT then return history.pass(job, run, 'missed', 'the queue was full') end
    local front = queue.front(job)
    run.id, run.outcome, run.node, run.ready_at = run.id or draw(), 'queued', run.pin, run.ready_at or now
    local chosen = can_start_now and choose_node(job, run)
    if chosen then
        run.prefer = chosen.node.name
        roster.wake(chosen.holder, job.name)
    end
    local json = encode(run)
    call('ZADD', keys.queue(job.name), score_of(run), json)
    table.insert(front, { json = json, run = run })
    resize(job, 1)
    return json
end

-- The first attempts at a part that are waiting for their turn, backfills aside.
function queue.waiting_for(job, part, retries_too)
    local waiting = {}
    for _, entry in ipairs(queue.front(job)) do
        local run = entry.run
        if not entry.gone and run.part == part and (retries_too or not run.attempt) and run.cause ~= 'backfill' then
            table.insert(waiting, entry)
        end
    end
    return waiting
end
