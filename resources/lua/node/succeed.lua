-- The short way to record the end of a run, for plain jobs (see lib/plain.lua): what node/finish.lua does for a
-- run that succeeded before the job's next firing, and whose output is short and comes whole.
--
-- Arguments: those of node_request and receipts.once; then rows of: job, run id, final record, end, keep_runs,
--   output.
-- Outcomes, for each row:
--   0    it has its record
--   -1   nothing was done: the job is no longer plain, the run has lost its lease, or the output does not fit with
--        the record. Use node/finish.lua
-- Writes: leases, running records and orders to cancel; records and their output; tallies, last outcomes and
--   `overdue`.
local arguments = require 'lib.arguments'
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local feeds = require 'lib.feeds'
local history_limit = require 'lib.history_limit'
local keys = require 'lib.keys'
local node_request = require 'lib.node_request'
local receipts = require 'lib.receipts'
local short_outputs = require_on_use 'lib.short_outputs'
local tallies = require 'lib.tallies'
local text = require 'lib.text'
local writes = require 'lib.writes'

local ROW, RECORDED, NOT_PLAIN = 6, 0, -1

local TIME_DIGITS = 13
local find, sub, number, digits = string.find, string.sub, text.numbers, text.written
local add_list = writes.add_list

local function duration_of(record, finished_at)
    local _, before = find(record, '"started_at":', 1, true)
    local duration = number[finished_at] - number[sub(record, before + 1, before + TIME_DIGITS)]
    return duration > 0 and duration or 0
end

-- How many successes a job with this keep_runs may hold, as text, and how long each entry may be.
local kept = text.remembering(function(keep) return text.digits(history_limit.successes(number[keep])) end)
local room = text.remembering(function(keep)
    return writes.has_room(clock.now) and short_outputs.room(number[keep]) or 0
end)

-- 0 for a job that has none; see jobs.mark_plain.
local function overdue_after(mark)
    local space = find(mark, ' ', 1, true)
    return space and number[sub(mark, space + 1)] or 0
end

-- Plans what a success writes under the job's own keys, and gives true; or false, if it must go the full way.
local function store(name, mark, record, finished_at, keep, output)
    local job_key, patience = keys.job(name), overdue_after(mark)
    if output ~= '' and #record + #output > room[keep] then return false end

    local most = kept[keep]
    if output == '' then
        add_list({ 'HSET', job_key, 'last', record, 'succeeded_at', finished_at })
        add_list({ 'XADD', keys.runs(name), 'MAXLEN', most, '*', 'run', record })
    else
        add_list({ 'HSET', job_key, 'last', record, 'succeeded_at', finished_at, 'prints', '1' })
        add_list({ 'XADD', keys.runs(name), 'MAXLEN', most, '*', 'run', record, 'output', output })
    end
    if patience > 0 then writes.gather('ZADD', keys.overdue, digits[number[finished_at] + patience], name) end
    return true
end

local function succeed_rows()
    local names, lease_keys, outcomes = arguments.first_column(ROW), {}, {}
    for row = 1, #names do lease_keys[row] = keys.lease(names[row]) end
    local marks = commands.call('HMGET', keys.plain, unpack(names))
    local leases = commands.call('MGET', unpack(lease_keys))
    local lines = commands.call('HMGET', keys.tallies, unpack(names))

    local freed, ended, lasts = { 'DEL' }, { 'HDEL', keys.running(caller.holder) }, { 'HSET', keys.last(caller.name) }
    local tallied, count = { 'HSET', keys.tallies }, 0
    for row = 1, #names do
        local name, id, record, finished_at, keep, output = arguments.take(ROW)
        -- A lease begins with its fencing token, which here is the run's id.
        local has_lease = leases[row] and find(leases[row], id, 1, true) == 1
        if has_lease and marks[row] and store(name, marks[row], record, finished_at, keep, output) then
            count = count + 1
            freed[count + 1], ended[count + 2], lasts[2 * count + 1], lasts[2 * count + 2] =
                lease_keys[row], id, name, record
            tallied[2 * count + 1] = name
            tallied[2 * count + 2] = tallies.with_success(name, lines[row] or '', duration_of(record, finished_at))
            feeds.job_changed_once(name)
            outcomes[row] = RECORDED
        else
            outcomes[row] = NOT_PLAIN
        end
    end

    if count == 0 then return outcomes end
    for _, write in ipairs({ freed, ended, lasts, tallied }) do add_list(write) end
    local orders = keys.orders(caller.holder)
    if commands.call('EXISTS', orders) == 1 then writes.add('HDEL', orders, unpack(ended, 3)) end
    return outcomes
end

return node_request.run(function() return receipts.once(clock.WEEK, succeed_rows) end)
