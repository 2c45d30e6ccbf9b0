-- Ends pauses.
-- ARGV: those of as_operator, then jobs or '*'. Reply, for each: the pause that ended, or ''.
return as_operator(function(by)
    local names, refusal = jobs.require_remaining_args()
    if refusal then return refusal end
    write_even_if_full()
    local ended = {}
    for i, name in ipairs(names) do
        local pause = decode_object(call('HGET', keys.pauses, name))
        ended[i] = ''
        if pause and pause_holds(pause) then
            pause['until'], pause.changed_at = now, math.max(now, (pause.changed_at or 0) + 1)
            ended[i] = encode(pause)
            jobs.save_pause(name, ended[i])
            event('resume', name, by)
        end
    end
    return ended
end)
