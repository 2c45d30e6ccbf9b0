-- The short way to record the end of a run, for plain jobs (see lib/plain.lua): what node/finish.lua does for a
-- run that succeeded before the job's next firing, and whose output is short and comes whole.
--
-- Arguments: those of node_request and receipts.once; then columns of: jobs, run ids, final records, outputs and
--   endings. An ending is "<end> <duration> <keep_runs>".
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

local RECORDED, NOT_PLAIN = 0, -1
-- Where a mark has the job's overdue_after, if it has one; see jobs.mark_plain.
local PATIENCE_IN_MARK = 18
local find, sub, number = string.find, string.sub, text.numbers

local parsed = text.remembering(function(words)
    local finished_at, duration, keep = string.match(words, '(%d+) (%d+) (%d+)')
    local exactness, most = history_limit.trimming(number[keep])
    return {
        finished_at = finished_at, keep = keep, exactness = exactness, most = text.written[most],
        tallied = tallies.with_success[number[duration]],
    }
end)

-- How long a record and its output may be, for a job with this keep_runs.
local room = text.remembering(function(keep)
    return writes.has_room(clock.now) and short_outputs.room(number[keep]) or 0
end)

-- What these rows write under each job's own keys.
local function store(rows, names, records, outputs, endings)
    local job_key, runs_key = keys.job(''), keys.runs('')
    writes.add_each('HSET', #rows, function(i)
        local row = rows[i]
        local key, finished_at = job_key .. names[row], endings[row].finished_at
        if outputs[row] == '' then return key, 'last', records[row], 'succeeded_at', finished_at end
        return key, 'last', records[row], 'succeeded_at', finished_at, 'prints', '1'
    end)
    writes.add_each('XADD', #rows, function(i)
        local row = rows[i]
        local key, ending, output = runs_key .. names[row], endings[row], outputs[row]
        if output == '' then return key, 'MAXLEN', ending.exactness, ending.most, '*', 'run', records[row] end
        return key, 'MAXLEN', ending.exactness, ending.most, '*', 'run', records[row], 'output', output
    end)
end

local function expect_success(name, mark, finished_at)
    local patience = number[sub(mark, PATIENCE_IN_MARK)] or 0
    if patience > 0 then writes.gather('ZADD', keys.overdue, text.written[number[finished_at] + patience], name) end
end

local function succeed_rows()
    local names, ids, records, outputs, endings = arguments.columns(5)
    local lease_keys = text.prefixed(keys.lease(''), names)
    local marks = commands.call('HMGET', keys.plain, unpack(names))
    local leases = commands.call('MGET', unpack(lease_keys))
    local lines = commands.call('HMGET', keys.tallies, unpack(names))

    local outcomes, rows, count, freed, ended, lasts, tallied = {}, {}, 0, {}, {}, {}, {}
    for row = 1, #names do
        local name, id, record, output, mark = names[row], ids[row], records[row], outputs[row], marks[row]
        local ending, line = parsed[endings[row]], lines[row] or ''
        -- A lease begins with its fencing token, which here is the run's id.
        local has_lease = leases[row] and find(leases[row], id, 1, true) == 1
        if has_lease and mark and (output == '' or #record + #output <= room[ending.keep]) then
            count = count + 1
            outcomes[row], endings[row] = RECORDED, ending
            rows[count], freed[count], ended[count] = row, lease_keys[row], id
            lasts[2 * count - 1], lasts[2 * count] = name, record
            tallied[2 * count - 1], tallied[2 * count] = name, ending.tallied(name, line)
            if #mark >= PATIENCE_IN_MARK then expect_success(name, mark, ending.finished_at) end
        else
            outcomes[row] = NOT_PLAIN
        end
    end
    if count == 0 then return outcomes end

    store(rows, names, records, outputs, endings)
    writes.add('DEL', unpack(freed))
    writes.add('HDEL', keys.running(caller.holder), unpack(ended))
    writes.add('HSET', keys.last(caller.name), unpack(lasts))
    writes.add('HSET', keys.tallies, unpack(tallied))
    local orders = keys.orders(caller.holder)
    if commands.call('EXISTS', orders) == 1 then writes.add('HDEL', orders, unpack(ended)) end
    feeds.jobs_changed(names, rows)
    return outcomes
end

return node_request.run(function() return receipts.once(clock.WEEK, succeed_rows) end)
