-- Notes in the running records how far a batch of a node's runs have got. Each report replaces the last, so a
-- resend changes nothing.
--
-- Arguments: those of node_request; then rows of: run id, and its progress as JSON.
-- Outcome: none. A run that has no running record is passed over. A full Redis refuses it.
-- Writes: running records.
local arguments = require 'lib.arguments'
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local feeds = require 'lib.feeds'
local keys = require 'lib.keys'
local node_request = require 'lib.node_request'
local running = require 'lib.running'
local writes = require 'lib.writes'

local function is_same(stored, given)
    return type(stored) == 'table' and stored.done == given.done and stored.total == given.total
        and stored.text == given.text
end

return node_request.run(function()
    writes.refuse_if_full(clock.now)
    while arguments.has_more() do
        local id, json = arguments.take(2)
        local run, progress = running.find(caller.holder, id), cjson.decode(json)
        if run and type(run.job) == 'string' and not is_same(run.progress, progress) then
            run.progress = progress
            writes.gather('HSET', keys.running(caller.holder), id, cjson.encode(run))
            feeds.job_changed(run.job)
        end
    end
    return {}
end)
