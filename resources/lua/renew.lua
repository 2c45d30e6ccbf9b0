-- Renews a batch of a node's leases.
-- ARGV: those of as_node, then rows of: running record, lease length, '1' to take the lease back
--       if it is free or an older run has it.
-- Reply, for each row: 1 if the node holds the lease, else 0.
local function take_back(run, json, length)
    local held = leases.read(run.lease)
    if held and held.token > tonumber(run.token) then return 0 end
    call('SET', keys.lease(run.lease), leases.value(run, me.holder), 'PX', length)
    call('HSET', me.running, run.id, json)
    last_drawn = math.max(last_drawn, tonumber(run.token))
    local lost = call('GET', keys.lost(run.id))
    if lost then call('XDEL', keys.problems(run.job), lost) end
    announce(run.job)
    return 1
end

local function renew(json, length, may_take_back)
    local run = decode(json)
    if leases.is_held_by(run, me.holder) then return call('PEXPIRE', keys.lease(run.lease), length) end
    return may_take_back and take_back(run, json, length) or 0
end

return as_node(function()
    local replies = {}
    write_even_if_full()
    while more_args() do table.insert(replies, contained(renew, arg(), arg(), arg() == '1')) end
    return replies
end)
