-- Writes an event for something that was done outside the namespace.
-- ARGV: those of as_operator, then: action, target, detail.
if not meta.format then return {} end
return as_operator(function(by)
    local action, target = arg(), arg()
    event(action, target, by, arg())
    return {}
end)
