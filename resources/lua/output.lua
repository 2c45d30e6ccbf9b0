-- Stores the output so far of a run that is still going.
-- ARGV: those of as_node, then: run id, head, dropped bytes, tail.
return as_node(function()
    local id = arg()
    if call('HEXISTS', me.running, id) == 1 then outputs.write(id, arg(), arg(), arg()) end
    return {}
end)
