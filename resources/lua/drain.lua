-- Keeps a node from claiming, or lets it again. This outlasts a restart of the node.
-- ARGV: those of as_operator, then: node, '1' to drain or '0' to undrain.
return as_operator(function(by)
    local name, drain = arg(), arg() == '1'
    local is_known = false
    for _, node in pairs(roster.all()) do is_known = is_known or node.name == name end
    if not is_known then return refuse('UNKNOWN', 'there is no node named "' .. name .. '"') end
    write_even_if_full()
    call(drain and 'SADD' or 'SREM', keys.drained, name)
    event(drain and 'drain' or 'undrain', name, by)
    roster.changed()
    return {}
end)
