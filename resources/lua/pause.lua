-- Pauses jobs, or changes their pauses.
-- ARGV: those of as_operator, then: length or '', reason, what to write in `events`, then jobs or '*'.
local function earliest_cursor(name)
    if name ~= '*' then return jobs.cursor(jobs.load(name)) end
    return parse_cursor(call('ZRANGE', keys.cursors, 0, 0, 'WITHSCORES')[2])
end

return as_operator(function(by)
    local length, reason, detail = tonumber(arg()), arg(), arg()
    local names, refusal = jobs.require_remaining_args()
    if refusal then return refusal end
    write_even_if_full()
    for _, name in ipairs(names) do
        local pause = { from = now, ['until'] = length and now + length, reason = reason, by = by, changed_at = now }
        local old = decode_object(call('HGET', keys.pauses, name))
        if old then
            pause.changed_at = math.max(now, (old.changed_at or 0) + 1)
            if pause_holds(old) then
                pause.from, pause.covers_from = old.from, old.covers_from
            elseif earliest_cursor(name) < old['until'] then
                -- No node has dealt with the firings of the last pause yet.
                pause.covers_from = old.covers_from or old.from
            end
        end
        jobs.save_pause(name, encode(pause))
        event('pause', name, by, detail)
    end
    return {}
end)
