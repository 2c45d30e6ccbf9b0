-- A run's record. docs/redis-keys.md describes the fields.
local records = {}

-- A backfill, or a run that follows from one through `after`.
function records.is_backfill(run) return run.cause == 'backfill' or run.backfill ~= nil end

-- The JSON of a run that starts, less the fields that it had only while it was queued.
function records.running(run)
    if run.ready_at then
        run.ready_at, run.not_before, run.prefer, run.expires_at, run.reason = nil, nil, nil, nil, nil
    end
    run.outcome = 'running'
    return cjson.encode(run)
end

local UNTIL_END = {
    ready_at = true, not_before = true, prefer = true, expires_at = true,
    lease = true, next_at = true, pin = true, forced = true, waits = true, group = true,
}

-- The JSON of a run that has its outcome, less the fields that it needed only until then.
function records.final(run)
    local kept = {}
    for field, value in pairs(run) do
        if not UNTIL_END[field] then kept[field] = value end
    end
    return cjson.encode(kept)
end

return records
