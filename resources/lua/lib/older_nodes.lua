-- Whether nodes of release 0.1 share the namespace, for scripts that cannot afford to read the roster. The field
-- `older_nodes` of `meta` is 1 while they do.
local meta = require 'lib.meta'
local roster = require_on_use 'lib.roster'

local older_nodes = {}

-- As of the last heartbeat.
function older_nodes.are_present() return meta.get('older_nodes') == '1' end

-- For each heartbeat.
function older_nodes.review()
    local is_present = roster.earlier_release_node() ~= nil
    if is_present ~= older_nodes.are_present() then meta.set('older_nodes', is_present and '1' or '0') end
end

return older_nodes
