-- What runs have printed, within half of the namespace's limit and each job's keep_runs.
local arguments = require 'lib.arguments'
local budget = require 'lib.budget'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local history_limit = require_on_use 'lib.history_limit'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local pieces = require_on_use 'lib.output_pieces'
local writes = require 'lib.writes'

local outputs = {}

local call = commands.call
local OVERHEAD, MOST_DELETED, READERS_PATIENCE = 256, 200, 60000
local sizes, opened = {}, {}

-- 0 if the run has no output.
function outputs.size(id)
    sizes[id] = sizes[id] or tonumber((call('HGET', keys.output(id), 'size'))) or 0
    return sizes[id]
end

local function resize(id, size)
    meta.increase('output_bytes', size - outputs.size(id))
    sizes[id] = size
end

local function delete(id)
    resize(id, 0)
    writes.add('UNLINK', keys.output(id))
    writes.add('ZREM', keys.outputs, id)
end

function outputs.fullness() return meta.number('output_bytes') / (meta.history_limit() / 2) end

local trimmed, written = 0, {}
-- Deletes a batch of the oldest output, while there is too much. Call it after the last `write`.
function outputs.trim_namespace()
    while trimmed < MOST_DELETED and outputs.fullness() > 1 do
        local oldest = call('ZRANGE', keys.outputs, trimmed, trimmed)[1]
        if not oldest then return end
        trimmed = trimmed + 1
        if not written[oldest] then delete(oldest) end
    end
end

local function open(id)
    opened[id] = opened[id] or pieces.open(id)
    sizes[id] = sizes[id] or opened[id].size or 0
    return opened[id]
end

-- Whether the run has ended, and the rest of its output is still to come.
function outputs.is_awaited(id) return open(id).total and sizes[id] > 0 end

function outputs.is_whole(id) return open(id).size and not opened[id].has_extent end

-- Stores a list of { offset, where the tail begins or nil, bytes }. At the run's end, `total` is how much it
-- printed. The script must not have deleted this output.
function outputs.write(id, list, total)
    local output = open(id)
    for _, piece in ipairs(list) do pieces.append(output, piece[1], piece[2], piece[3]) end
    output.total, written[id] = total or output.total, true
    resize(id, pieces.length(output) + OVERHEAD)
    writes.gather('HSET', output.key, 'size', sizes[id])
    pieces.save(output, clock.now + READERS_PATIENCE)
    writes.gather('ZADD', keys.outputs, clock.now, id)
end

-- Takes a count, and that many rows of: offset, where the tail begins or '' for the head, bytes.
function outputs.take_pieces()
    local list = {}
    for i = 1, arguments.number() do list[i] = { arguments.number(), arguments.number(), arguments.text() } end
    return list
end

-- A job has two lists of the runs whose output is kept, oldest first: its successes, and the others.
local lists = {}
local function list_of(job, has_successes)
    local key = keys.kept(has_successes and job.name or job.name .. '/problems')
    if not lists[key] then
        local length = call('LLEN', key)
        lists[key] = { key = key, stored = length, pushed = {}, popped = 0 }
    end
    return lists[key]
end

-- Deletes a batch of the output beyond the newest `keep` runs. True if none is left over.
local function trim_list(list, keep)
    local excess = list.stored + #list.pushed - list.popped - keep
    for _ = 1, math.min(excess, MOST_DELETED) do
        delete(list.pushed[list.popped - list.stored + 1] or call('LINDEX', list.key, list.popped))
        list.popped = list.popped + 1
        writes.add('LPOP', list.key)
        budget.spend(1)
    end
    return excess <= MOST_DELETED
end

-- For a run that has ended and has output.
function outputs.keep(job, run)
    local list = list_of(job, run.outcome == 'succeeded')
    table.insert(list.pushed, run.id)
    writes.add('RPUSH', list.key, run.id)
    trim_list(list, math.min(job.policy.keep, history_limit.share()))
end

-- Trims a batch from both lists. True if none is left over.
function outputs.trim(job, keep)
    local is_done = trim_list(list_of(job, true), keep)
    return trim_list(list_of(job, false), keep) and is_done
end

return outputs
