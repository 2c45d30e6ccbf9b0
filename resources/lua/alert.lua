-- Hands a node the notifications that are due, the oldest of each job, and hears how others went.
-- ARGV: those of as_node; how many more it can send; then rows of: job, alert, '1' if delivered.
-- Reply: rows of { job, alert }. An alert that nobody reports on is handed out again.
local SENDING_TIME, GIVE_UP_AFTER = 30000, 24 * HOUR

local function age_of(json) return now - ((decode_object(json) or {}).at or 0) end

local function settle(name, json, is_over)
    local key = keys.alerts_of(name)
    if not is_over then
        -- Waiting as long again as it has been tried doubles the delay.
        return call('ZADD', keys.alerts, 'XX', now + math.max(1000, math.min(age_of(json), 600000)), name)
    end
    call('LREM', key, 1, json)
    if call('EXISTS', key) == 1 then call('ZADD', keys.alerts, now, name) else call('ZREM', keys.alerts, name) end
end

return as_node(function()
    local room, due = tonumber(arg()), {}
    write_even_if_full()
    while more_args() do settle(arg(), arg(), arg() == '1') end
    for _, name in ipairs(call('ZRANGEBYSCORE', keys.alerts, '-inf', now, 'LIMIT', 0, 200)) do
        if #due >= room then break end
        local json = call('LINDEX', keys.alerts_of(name), 0)
        if not json or age_of(json) > GIVE_UP_AFTER then
            settle(name, json or '', true)
        elseif call('HEXISTS', keys.table(me.name), name) == 1 then
            call('ZADD', keys.alerts, now + SENDING_TIME, name)
            table.insert(due, { name, json })
        end
    end
    return due
end)
