-- The short way to record the end of a run, for plain jobs (see lib/plain.lua): what node/finish.lua does for a
-- run that succeeded before the job's next firing and printed nothing.
--
-- Arguments: those of node_request and receipts.once; then rows of: job, run id, final record, end, keep_runs.
-- Outcomes, for each row:
--   0    it has its record
--   -1   nothing was done, since the job is no longer plain or the run has lost its lease. Use node/finish.lua
-- Writes: leases, running records and orders to cancel; records, tallies and last outcomes.
local arguments = require 'lib.arguments'
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local feeds = require 'lib.feeds'
local history = require 'lib.history'
local keys = require 'lib.keys'
local node_request = require 'lib.node_request'
local receipts = require 'lib.receipts'
local tallies = require 'lib.tallies'
local text = require 'lib.text'
local writes = require 'lib.writes'

local ROW, RECORDED, NOT_PLAIN = 5, 0, -1

local TIME_DIGITS = 13
local find, sub, number = string.find, string.sub, text.numbers

local function duration_of(record, finished_at)
    local _, before = find(record, '"started_at":', 1, true)
    local duration = number[finished_at] - number[sub(record, before + 1, before + TIME_DIGITS)]
    return duration > 0 and duration or 0
end

local function succeed_rows()
    local names, lease_keys, outcomes = arguments.first_column(ROW), {}, {}
    for row = 1, #names do lease_keys[row] = keys.lease(names[row]) end
    local digests = commands.call('HMGET', keys.plain, unpack(names))
    local leases = commands.call('MGET', unpack(lease_keys))
    tallies.preload(names)

    local freed, ended, lasts = { 'DEL' }, { 'HDEL', keys.running(caller.holder) }, { 'HSET', keys.last(caller.name) }
    local tallied, count, kept = { 'HSET', keys.tallies }, 0, {}
    for row = 1, #names do
        local name, id, record, finished_at, keep = arguments.take(ROW)
        -- A lease begins with its fencing token, which here is the run's id.
        if digests[row] and leases[row] and string.sub(leases[row], 1, #id) == id then
            kept[keep] = kept[keep] or history.successes_kept(tonumber(keep))
            writes.add_list({ 'HSET', keys.job(name), 'last', record, 'succeeded_at', finished_at })
            writes.add_list({ 'XADD', keys.runs(name), 'MAXLEN', kept[keep], '*', 'run', record })
            count = count + 1
            freed[count + 1], ended[count + 2], lasts[2 * count + 1], lasts[2 * count + 2] =
                lease_keys[row], id, name, record
            tallied[2 * count + 1] = name
            tallied[2 * count + 2] = tallies.with_success(name, duration_of(record, finished_at))
            feeds.job_changed(name)
            outcomes[row] = RECORDED
        else
            outcomes[row] = NOT_PLAIN
        end
    end

    if count == 0 then return outcomes end
    for _, write in ipairs({ freed, ended, lasts, tallied }) do writes.add_list(write) end
    local orders = keys.orders(caller.holder)
    if commands.call('EXISTS', orders) == 1 then writes.add('HDEL', orders, unpack(ended, 3)) end
    return outcomes
end

return node_request.run(function() return receipts.once(clock.WEEK, succeed_rows) end)
