-- A guard reports that its node has died and that none of its runs is left. Safe to repeat.
-- ARGV: holder. Reply: 1 if there are more runs to record.
local holder = arg()
local node = roster.all()[holder]
if not node or refuse_newer_format() then return 0 end

write_even_if_full()
if node.state ~= 'dead' then
    node.state, node.running = 'dead', 0
    roster.save(holder, node)
    event('die', node.name, node.name)
end
for _, run in ipairs(endings.running(holder)) do
    if has_budget() then contained(endings.lose, holder, run, 'its node died') end
end
roster.changed()
flush()
return has_budget() and 0 or 1
