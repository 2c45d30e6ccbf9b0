-- Renews a batch of a node's leases.
--
-- Arguments: those of node_request; then rows of: running record, lease length, '1' to take the lease back if
--   it is free or an older run has it. A node asks for that after a loss of data, and for a run that goes on
--   without its lease.
-- Outcomes, for each row: 1 if the node holds the lease, 0 if not, or { 'broken' }.
-- Writes: leases. For one taken back, also its place in a group, and the running record, which replaces a `lost` one.
local arguments = require 'lib.arguments'
local caller = require 'lib.caller'
local feeds = require 'lib.feeds'
local group_places = require_on_use 'lib.group_places'
local history = require 'lib.history'
local leases = require 'lib.leases'
local meta = require 'lib.meta'
local node_request = require 'lib.node_request'
local roster = require 'lib.roster'
local run_keys = require_on_use 'lib.run_keys'
local running = require 'lib.running'
local starts = require 'lib.starts'
local steps = require 'lib.steps'

local function take_back(job, run, json, length)
    local owner, node = leases.owner(run.lease), roster.find(caller.holder)
    if (owner and owner.token > tonumber(run.token)) or (node and node.state == 'dead') then return 0 end
    roster.watch_caller()
    history.withdraw_lost(job, run.id)
    leases.take(run, caller.holder, length)
    running.add(caller.holder, run, json)
    -- After a wipe the job's definition may not be back yet, so the record names the group too.
    if run.group then group_places.take(run.group, run) end
    if job.policy.group then group_places.take(job.policy.group, run) end
    if run.key then run_keys.take_back(run) end
    starts.forget_layout(job)
    meta.draw_beyond(tonumber(run.token))
    feeds.job_changed(job.name)
    return 1
end

return node_request.run(function()
    local rows, names, outcomes = {}, {}, {}
    while arguments.has_more() do
        local row = { json = arguments.text(), length = arguments.number(), may_take_back = arguments.flag() }
        row.run = cjson.decode(row.json)
        rows[#rows + 1], names[#names + 1] = row, row.run.lease
    end
    if #rows > 0 then leases.preload(names) end
    for i, row in ipairs(rows) do
        if leases.is_held_by(row.run, caller.holder) then
            leases.extend(row.run, row.length)
            outcomes[i] = 1
        elseif row.may_take_back then
            outcomes[i] = steps.for_job(row.run.job, take_back, row.run, row.json, row.length)
        else
            outcomes[i] = 0
        end
    end
    return outcomes
end)
