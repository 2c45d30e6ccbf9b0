-- A guard reports that its node has died, and that none of its runs is left.
--
-- Arguments: the node's holder.
-- Outcome: { 1 if there are more runs to record, notices }. A holder that Redis does not know is ignored,
--   and so is one that an application's next node has since stopped.
-- Writes: the roster and its event; frees leases; `lost` records, and what follows from them.
local arguments = require 'lib.arguments'
local budget = require 'lib.budget'
local endings = require 'lib.endings'
local feeds = require 'lib.feeds'
local gaps = require 'lib.gaps'
local notices = require 'lib.notices'
local receipts = require 'lib.receipts'
local request = require 'lib.request'
local roster = require 'lib.roster'
local running = require 'lib.running'

return request.run(function()
    local holder = arguments.text()
    local node = roster.find(holder)
    if not node or node.state == 'stopped' then return { 0, notices } end

    if node.state ~= 'dead' then
        node.state, node.running, node.swept = 'dead', 0, nil
        roster.save(holder, node)
        receipts.discard(holder)
        feeds.event('die', node.name, node.name)
    end
    for _, run in ipairs(running.of_holder(holder)) do
        if budget.left > 0 then endings.lose(holder, run, 'its node died', true) end
    end
    roster.broadcast('roster_version')
    gaps.note()
    return { budget.left > 0 and 0 or 1, notices }
end)
