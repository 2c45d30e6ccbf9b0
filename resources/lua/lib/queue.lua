-- A job's stored queue: every run that could not start in the step that made it. It has two lanes, each
-- with a limit of its own: backfills, and ahead of them all other runs, retries of backfills included.
-- An entry is { json, run }, and is marked `gone` once this script has removed it.
--
-- `queue:<job>` is a sorted set of records, by `ready_at`. All but the first attempts of backfills have 10^12 taken
-- off their score, which makes the two lanes. `waiting` has each job with a queue, by when a node should next look.
local budget = require 'lib.budget'
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local feeds = require 'lib.feeds'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local notices = require 'lib.notices'
local passes = require 'lib.passes'
local records = require 'lib.records'
local roster = require 'lib.roster'
local writes = require 'lib.writes'

local queue = { LIMIT = 10000, NO_SLOT = 'no node had a free slot in time' }

local call, now = commands.call, clock.now
local PAGE = 600
-- A run's score is its `ready_at`, less this in the front lane.
local HEAD_START = 1e12
-- An operator can queue up to LIMIT backfills. The runs `after` those can have many parts each.
local MOST_BACKFILLS = 10 * queue.LIMIT

local function is_in_back_lane(run) return records.is_backfill(run) and not run.attempt end

local function by_turn(a, b)
    if is_in_back_lane(a.run) ~= is_in_back_lane(b.run) then return is_in_back_lane(b.run) end
    if a.run.ready_at ~= b.run.ready_at then return a.run.ready_at < b.run.ready_at end
    return a.run.id < b.run.id
end

-- What this script knows of the job's queue. `stored` is its length when the script began.
local function view_of(job)
    if not job.queue then
        local key = keys.queue(job.name)
        job.queue = { key = key, stored = call('ZCARD', key), pages = {}, added_backfills = 0 }
        job.queued = job.queue.stored
    end
    return job.queue
end

local function read_page(view, number) return call('ZRANGE', view.key, (number - 1) * PAGE, number * PAGE - 1) end

function queue.page_count(job) return math.max(1, math.ceil(view_of(job).stored / PAGE)) end

-- The entries of a page, in turn. Those that this script has added are at the end of page 1.
function queue.page(job, number)
    local view = view_of(job)
    if not view.pages[number] then
        local entries = {}
        for i, json in ipairs(view.stored > 0 and read_page(view, number) or {}) do
            entries[i] = { json = json, run = cjson.decode(json) }
        end
        table.sort(entries, by_turn)
        budget.spend(#entries / 4)
        view.pages[number] = entries
    end
    return view.pages[number]
end

-- The first page with a run that this node could take. Runs pinned to an absent node can fill several.
function queue.first_page_for(job, node_name)
    local own_pin, count = '"pin":' .. cjson.encode(node_name), queue.page_count(job)
    for number = 1, count > 1 and count or 0 do
        for _, json in ipairs(read_page(view_of(job), number)) do
            if string.find(json, own_pin, 1, true) or not string.find(json, '"pin":', 1, true) then return number end
        end
        budget.spend(PAGE / 20)
    end
    return 1
end

function queue.backfill_count(job)
    local view = view_of(job)
    view.stored_backfills = view.stored_backfills or call('ZCOUNT', view.key, now - HEAD_START / 2, '+inf')
    return view.stored_backfills + view.added_backfills
end

local function set_length(job, length)
    jobs.set(job, 'queued', length > 0 and length)
    job.queued = length
    if length == 0 then writes.add('ZREM', keys.waiting, job.name) end
    feeds.job_changed(job.name)
    budget.spend(1)
end

function queue.remove(job, entry)
    entry.gone = true
    writes.gather('ZREM', view_of(job).key, entry.json)
    set_length(job, job.queued - 1)
end

function queue.drop(job, entry, outcome, reason)
    queue.remove(job, entry)
    passes.record(job, entry.run, outcome, reason)
end

-- Drops every run, with one record for all.
function queue.drop_all(job, outcome, reason)
    local first = queue.page(job, 1)[1]
    if not first then return end
    first.run.count = job.queued > 1 and job.queued or nil
    writes.add('UNLINK', view_of(job).key)
    set_length(job, 0)
    passes.record(job, first.run, outcome, reason)
end

-- Tells the nodes' heartbeats when to look at the queue next.
function queue.reschedule(job)
    if job.queued == 0 then return set_length(job, 0) end
    local soonest
    for _, entry in ipairs(queue.page(job, 1)) do
        if not entry.gone then soonest = math.min(soonest or math.huge, entry.run.not_before or entry.run.ready_at) end
    end
    writes.add('ZADD', keys.waiting, soonest or now, job.name)
end

-- The eligible node that should take a run: its pin, or else each in turn of those with a free slot.
local function choose_node(job, run)
    local eligible = roster.eligible(job)
    job.turn = (job.turn or tonumber(string.sub(redis.sha1hex(run.id), 1, 6), 16)) + 1
    for step = 0, #eligible - 1 do
        local candidate = eligible[(job.turn + step) % #eligible + 1]
        local node = candidate.node
        local is_full = node.running >= node.slots or (candidate.holder == caller.holder and caller.free_slots == 0)
        if node.name == run.pin or not (run.pin or is_full) then return candidate end
    end
end

local function has_room_for(job, run)
    if job.queued < queue.LIMIT then return true end
    local backfills = queue.backfill_count(job)
    return is_in_back_lane(run) and backfills < MOST_BACKFILLS or
        not is_in_back_lane(run) and job.queued - backfills < queue.LIMIT
end

-- Queues a run, and gives its JSON. If it could start now, one node is woken and gets the first chance.
function queue.add(job, run, can_start_now)
    local view, front = view_of(job), queue.page(job, 1)
    if not has_room_for(job, run) then return passes.record(job, run, 'missed', 'the queue was full') end
    run.id, run.outcome, run.node, run.ready_at = run.id or meta.draw(), 'queued', run.pin, run.ready_at or now
    local chosen = can_start_now and choose_node(job, run)
    run.prefer = chosen and chosen.node.name or nil
    if chosen then roster.wake(chosen.holder, job.name) end

    local json, is_back = cjson.encode(run), is_in_back_lane(run)
    view.added_backfills = view.added_backfills + (is_back and 1 or 0)
    table.insert(front, { json = json, run = run })
    table.insert(notices, { 'queued', job.name, run.id, json })
    writes.gather('ZADD', view.key, run.ready_at - (is_back and 0 or HEAD_START), json)
    local look_at = run.not_before or run.ready_at
    if look_at < (view.look_at or math.huge) or job.queued == 0 then
        view.look_at = look_at
        writes.add('ZADD', keys.waiting, 'LT', look_at, job.name)
    end
    set_length(job, job.queued + 1)
    return json
end

-- The entries of a part that wait for their turn, backfills aside: first attempts, or retries too.
function queue.waiting_for(job, part, with_retries)
    local waiting = {}
    for _, entry in ipairs(job.queued > 0 and queue.page(job, 1) or {}) do
        local run = entry.run
        local is_wanted = run.part == part and (with_retries or not run.attempt) and not records.is_backfill(run)
        if is_wanted and not entry.gone then table.insert(waiting, entry) end
    end
    return waiting
end

return queue
