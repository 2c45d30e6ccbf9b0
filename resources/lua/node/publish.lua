-- Changes a batch of a node's job table, and retires the jobs that no node has any longer.
--
-- Arguments: those of node_request; the `table` that the node's record should have; the new fingerprint if this
--   is the last batch, else ''; then rows of: job, its entry or '' to drop it.
-- Outcomes:
--   { how many rows there was time for, the record's new `table` }
--   {}   the stored table is not the one that these rows apply to
--   Refused if another node has taken the name.
-- Writes: the node's table, edits, last runs and record; the ranks of a job that is rolled back; and what
--   lib/retirement.lua does for a job that retires.
local arguments = require 'lib.arguments'
local budget = require 'lib.budget'
local caller = require 'lib.caller'
local commands = require 'lib.commands'
local feeds = require 'lib.feeds'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local node_request = require 'lib.node_request'
local ranks = require 'lib.ranks'
local request = require 'lib.request'
local retirement = require 'lib.retirement'
local roster = require 'lib.roster'
local steps = require 'lib.steps'
local suspects = require 'lib.suspects'
local tables = require 'lib.tables'
local writes = require 'lib.writes'

local EDITS_LIFETIME = 60000

local function drop(name, is_elsewhere)
    writes.gather('HDEL', keys.table(caller.name), name)
    writes.gather('HDEL', keys.last(caller.name), name)
    if not is_elsewhere then steps.for_job(name, retirement.retire, retirement.REMOVED) end
end

local function store(name, entry, former)
    writes.gather('HSET', keys.table(caller.name), name, entry)
    if former and tables.digest_in(former) ~= tables.digest_in(entry) then
        steps.for_job(name, ranks.note_change, tables.digest_in(former), tables.digest_in(entry))
        budget.spend(2)
    end
end

-- Gives how many of the rows it has applied.
local function apply(names, entries, dropped)
    if #names == 0 then return 0 end
    local former = commands.call('HMGET', keys.table(caller.name), unpack(names))
    local elsewhere = tables.find_elsewhere(dropped, caller.name)
    for row, name in ipairs(names) do
        if entries[row] == '' then drop(name, elsewhere[name]) else store(name, entries[row], former[row]) end
        if former[row] then suspects.mark(name) end
        feeds.job_changed(name)
        if budget.left <= 0 then return row end
    end
    return #names
end

-- Saves the other nodes reading the whole table again.
local function note_edits(from, names, entries)
    local words = { from }
    for row, name in ipairs(names) do words[2 * row], words[2 * row + 1] = name, entries[row] end
    writes.add('SET', keys.edits(caller.name), table.concat(words, ' '), 'PX', EDITS_LIFETIME)
end

return node_request.run(function()
    local node, former, fingerprint = roster.find(caller.holder), arguments.text(), arguments.optional()
    if not node or node.replaced then request.refuse('OTHER', 'another node has taken the name ' .. caller.name) end
    if node.table ~= former then return {} end
    local names, entries, dropped = {}, {}, {}
    while arguments.has_more() do
        names[#names + 1], entries[#entries + 1] = arguments.take(2)
        if entries[#entries] == '' then table.insert(dropped, names[#names]) end
    end

    local done = apply(names, entries, dropped)
    if fingerprint and done == #names then
        if tables.is_whole(node) and node.table ~= fingerprint then note_edits(node.table, names, entries) end
        node.table = fingerprint
        meta.set('tidy_at', 0)
        meta.set('patrol_at', 0)
        roster.broadcast('roster_version')
    else
        -- Nobody shares the fingerprint of a table that is still changing.
        node.table = '~' .. caller.holder
    end
    roster.save(caller.holder, node)
    return { done, node.table }
end)
