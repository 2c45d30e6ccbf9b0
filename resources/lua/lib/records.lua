-- A run's record, which is a JSON object. Absent fields do not apply, or have their default.
--   id, token                      the run id and the fencing token: digits, from one growing sequence
--   cause, attempt, count          by default 'schedule', 1 and 1
--   part, shard, parts, firing     which part of how many; `firing` is shared by all parts and attempts
--   backfill, rerun                the `firing` of the backfill, or the id of the rerun, that it comes from
--   cpu_ms, peak_kib               what a command used
--   late                           it replaced a `lost` record after the job had gone on without it
-- The others are as in `solocron help runs`, but for these, which it has only until it ends:
--   lease, group                   its lease's name; the group in which it took a place
--   waits, forced                  it is never skipped for an overlap or a lock; it ignores a pause
--   pin, prefer                    the only node that may take it; the node that gets the first chance
--   not_before, expires_at         when to try its lock again; when it becomes `missed`
--   first_due_at                   when it was due, if Redis made it once before a loss of data; see lib/sequels.lua
--   next_at                        the job's next firing
--   short_output                   only within node/finish.lua; see lib/short_outputs.lua
-- A final record is the field `run` of an entry of the stream `runs:<job>` or `problems:<job>`.
local records = {}

-- A backfill, or a run that follows from one through `after`.
function records.is_backfill(run) return run.cause == 'backfill' or run.backfill ~= nil end

-- The JSON of a run that starts, less the fields that it had only while it was queued.
function records.running(run)
    if run.ready_at then
        run.ready_at, run.not_before, run.prefer, run.expires_at, run.reason = nil, nil, nil, nil, nil
        run.first_due_at = nil
    end
    run.outcome = 'running'
    return cjson.encode(run)
end

local UNTIL_END = {
    ready_at = true, not_before = true, prefer = true, expires_at = true, first_due_at = true,
    lease = true, next_at = true, pin = true, forced = true, waits = true, group = true, short_output = true,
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
