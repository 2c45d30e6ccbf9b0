-- What finish.lua does, for runs of plain jobs (see claim.lua) that succeeded before their next firing
-- and printed nothing. A run whose job is no longer plain, or whose lease is gone, takes the long way.
-- ARGV: those of as_node and once, then rows of: job, run id, final record, end, keep_runs.
-- Reply: as finish.lua, for every row.
local function finish_in_full(record)
    local run = decode(record)
    run.lease = run.job
    return endings.finish(run, run.outcome, nil, run.exit_code, run.finished_at)
end

local function store_success(name, record, finished_at, keep)
    call('HSET', keys.job(name), 'last', record, 'succeeded_at', finished_at)
    call('XADD', keys.runs(name), 'MAXLEN', history.kept(keep), '*', 'run', record)
end

local function succeed_rows()
    local replies, lease_keys, starts, names = {}, {}, remaining_rows(5)
    for row, name in ipairs(names) do lease_keys[row] = keys.lease(name) end
    local plain, holders = call('HMGET', keys.plain, unpack(names)), call('MGET', unpack(lease_keys))
    local has_orders = call('EXISTS', keys.orders(me.holder)) == 1
    local freed, ids = {}, {}
    for row, start in ipairs(starts) do
        local name, id, record, finished_at, keep = unpack(ARGV, start, start + 4)
        -- A lease begins with its fencing token, which here is the run's id.
        if plain[row] and holders[row] and string.sub(holders[row], 1, #id) == id and
            pcall(store_success, name, record, finished_at, keep) then
            freed[#freed + 1], ids[#ids + 1], replies[row] = lease_keys[row], id, 0
            gather('HSET', me.last, name, record)
            announce(name)
        else
            replies[row] = contained(finish_in_full, record)
        end
    end
    if #ids > 0 then
        call('DEL', unpack(freed))
        call('HDEL', me.running, unpack(ids))
        if has_orders then call('HDEL', keys.orders(me.holder), unpack(ids)) end
    end
    return replies
end

return as_node(function()
    write_even_if_full()
    return once(succeed_rows)
end)
