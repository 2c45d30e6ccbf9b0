-- Takes one step in clearing away what departed nodes and removed jobs have left. Any node may call it, and
-- heartbeats say when it is due.
--
-- Arguments: those of node_request.
-- Outcome: { 1 if there may be more to do }. It does nothing while recovery holds claims.
-- Writes: `meta`; trims `changes`; and what lib/departed_nodes.lua and lib/retired_jobs.lua do: the roster and
--   absent nodes' tables; retires jobs, ends their parking and deletes them or their output, with an event.
local clock = require 'lib.clock'
local departed_nodes = require 'lib.departed_nodes'
local feeds = require 'lib.feeds'
local meta = require 'lib.meta'
local node_request = require 'lib.node_request'
local recovery = require 'lib.recovery'
local retired_jobs = require 'lib.retired_jobs'

local REST = 3000

return node_request.run(function()
    if recovery.holds_claims() then return { 0 } end
    retired_jobs.count_served()
    feeds.trim_changes()
    local has_stepped = departed_nodes.step() or retired_jobs.end_parking() or retired_jobs.delete_oldest() or
        retired_jobs.free_output() or retired_jobs.find_strays() or retired_jobs.drop_orphaned_runs()
    meta.set('tidy_at', clock.now + REST)
    return { has_stepped and 1 or 0 }
end)
