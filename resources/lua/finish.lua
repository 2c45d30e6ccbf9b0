-- Records how a batch of a node's runs ended, and frees their leases.
-- ARGV: those of as_node and once, then rows of: running record, outcome, reason, exit code, end,
--       and '1' followed by the output's head, dropped bytes and tail, or ''.
-- Reply, for each row that was done: 1 if the job has queued runs, 0 if not, or { 'broken', why }.
local is_full, has_orders

local function finish(json, outcome, reason, exit_code, finished_at, output)
    local run = decode(json)
    local job = jobs.load(run.job)
    leases.release(run, me.holder)
    local was_running = call('HDEL', keys.running(me.holder), run.id) == 1
    local was_cancelled = has_orders and call('HDEL', keys.orders(me.holder), run.id) == 1
    if not job.digest then return 0 end
    -- The others gave this run up, and its node knows better.
    local lost = not was_running and call('GET', keys.lost(run.id))
    if lost then call('XDEL', keys.problems(job.name), lost) end

    if outcome == 'skipped' or outcome == 'missed' then
        run.started_at, run.token = nil
        local record = history.pass(job, run, outcome, reason)
        call('HSET', job.key, 'last', record)
        gather('HSET', keys.last(me.name), job.name, record)
    else
        run.outcome, run.reason, run.exit_code = outcome, reason, exit_code
        run.finished_at = math.max(run.started_at, math.min(finished_at, now))
        if output then
            if not is_full then outputs.write(run.id, unpack(output)) end
            outputs.keep(job, run)
        end
        endings.conclude(job, run, not was_cancelled and not (lost and job.policy.rerun_lost))
    end
    return job.queued > 0 and 1 or 0
end

return as_node(function()
    -- A full Redis takes the record, but not the output.
    is_full = type(redis.pcall('HSET', keys.meta, 'finished_at', now)) == 'table'
    if is_full then write_even_if_full() end
    has_orders = call('EXISTS', keys.orders(me.holder)) == 1
    return once(function()
        local replies = {}
        while more_args() and has_budget() do
            replies[#replies + 1] = contained(finish, arg(), arg(), optional_arg(), tonumber(arg()),
                tonumber(arg()), arg() == '1' and { arg(), arg(), arg() })
        end
        return replies
    end)
end)
