-- Records how a batch of a node's runs ended, and frees their leases. A report counts only if Redis still
-- waits for it: the run has a running record, a `lost` record, or was forgotten. So a resend changes nothing.
--
-- Arguments: those of node_request; the last token that Redis may have forgotten; those of receipts.once;
--   then rows of: running record, outcome, end, exit code or '', reason or '', and how many bytes it printed.
--   If any, pieces follow as in outputs.take_pieces, and node/output.lua brings the rest. The outcomes 'skipped'
--   and 'missed' mean that the run never began. The node has added the run's cost and progress to the record.
-- Outcomes, for each row that there was time for:
--   1 or 0         it has its record, and the job has queued runs or has none
--   { 'broken' }   odd data is stored under the job's keys; only the lease was freed
-- Writes: leases and running records; records, output, tallies and last outcomes; alerts; the queue, for a retry and
--   for the jobs that run after it. A full Redis takes all of that but the output.
local arguments = require 'lib.arguments'
local budget = require 'lib.budget'
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local endings = require 'lib.endings'
local group_line = require_on_use 'lib.group_line'
local history = require 'lib.history'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local leases = require 'lib.leases'
local node_request = require 'lib.node_request'
local outputs = require 'lib.outputs'
local passes = require 'lib.passes'
local receipts = require 'lib.receipts'
local records = require 'lib.records'
local running = require 'lib.running'
local sequels = require 'lib.sequels'
local short_outputs = require_on_use 'lib.short_outputs'
local steps = require 'lib.steps'
local tallies = require 'lib.tallies'
local text = require 'lib.text'
local writes = require 'lib.writes'

local RECEIPT_LIFETIME = clock.WEEK
local now, forgotten_until, is_full = clock.now, nil, nil

-- Only the receipt shows whether a forgotten run's report was made before, so an older one does not count.
local function may_be_forgotten(run)
    return tonumber(run.token) <= forgotten_until and now - run.finished_at < RECEIPT_LIFETIME
end

local function fits_with_record(job, run, output)
    local piece = output.pieces[1]
    local is_whole = piece and not piece[2] and #piece[3] == output.total
    return is_whole and run.outcome == 'succeeded' and not run.cause and not run.part and
        #records.final(run) + output.total <= short_outputs.room(job.policy.keep) and outputs.size(run.id) == 0
end

local function keep_output(job, run, output)
    if not is_full and fits_with_record(job, run, output) then
        run.short_output = output.pieces[1][3]
        return
    end
    if not is_full then outputs.write(run.id, output.pieces, output.total) end
    if outputs.size(run.id) > 0 then outputs.keep(job, run) end
end

local function has_begun(run) return run.outcome ~= 'skipped' and run.outcome ~= 'missed' end

-- The job has gone on without this run: a newer one has ended, or the run was queued again. Its `lost` record
-- is replaced wherever it is shown, and nothing follows.
local function correct(job, run)
    local id, json = run.id
    run.late = true
    if has_begun(run) then
        json = records.final(run)
        tallies.count(job, run)
        local add = run.outcome == 'succeeded' and history.add_success or history.add_problem
        add(job, json, run.short_output)
    else
        run.started_at, run.token = nil, nil
        json = passes.store(job, run, run.outcome, run.reason)
    end
    local function shows_run(shown) return (text.decode_object(shown) or {}).id == id end
    if shows_run(jobs.get(job, 'last')) then jobs.set_last(job, json) end
    if shows_run(commands.call('HGET', keys.last(caller.name), job.name)) then
        writes.gather('HSET', keys.last(caller.name), job.name, json)
    end
end

local function record_not_begun(job, run, is_superseded, was_cancelled)
    local must_wait = run.outcome == 'skipped' and (run.attempt or run.waits or records.is_backfill(run))
    if must_wait and not was_cancelled and not jobs.is_gone(job) then
        return sequels.wait_for_lock(job, run, run.reason)
    end
    run.started_at, run.token = nil, nil
    local json = (is_superseded and passes.store or passes.record)(job, run, run.outcome, run.reason)
    -- Unlike a pause or an overlap, a lock that was held is worth showing as the last outcome.
    if not is_superseded then jobs.set_last(job, json) end
    writes.gather('HSET', keys.last(caller.name), job.name, json)
end

local function finish(job, run, output, had_lease, was_cancelled)
    if not job.digest then return 0 end
    local is_superseded, is_late = false, false
    if not had_lease then
        local was_running = running.find(caller.holder, run.id)
        local was_lost = not was_running and history.withdraw_lost(job, run.id)
        if not (was_running or was_lost or may_be_forgotten(run)) then return job.queued > 0 and 1 or 0 end
        is_superseded = endings.is_superseded(job, run)
        is_late = was_lost and (is_superseded or sequels.retry_delay(job, run, 'lost') ~= nil)
    end

    if output then keep_output(job, run, output) end
    if is_late then
        correct(job, run)
    elseif has_begun(run) then
        endings.conclude(job, run, records.final(run), is_superseded, not was_cancelled)
        if was_cancelled then sequels.cancel_retry(job, run) end
    else
        record_not_begun(job, run, is_superseded, was_cancelled)
    end
    if run.group or job.policy.group then group_line.run_ended(job, run) end
    return job.queued > 0 and 1 or 0
end

local function finish_rows()
    local runs, printed, names, lease_names, count = {}, {}, {}, {}, 0
    while arguments.has_more() do
        local json, outcome, finished_at, exit_code, reason, total = arguments.take(6)
        local run = cjson.decode(json)
        run.outcome, run.finished_at = outcome, math.max(run.started_at, math.min(tonumber(finished_at), now))
        if exit_code ~= '' then run.exit_code = tonumber(exit_code) end
        if reason ~= '' then run.reason = reason end
        count = count + 1
        runs[count], names[count], lease_names[count] = run, run.job, run.lease
        if total ~= '0' then printed[count] = { total = tonumber(total), pieces = outputs.take_pieces() } end
    end
    if count == 0 then return {} end
    leases.preload(lease_names)
    tallies.preload(names)

    local outcomes, holder = {}, caller.holder
    for row = 1, count do
        if budget.left <= 0 then break end
        local run = runs[row]
        local had_lease, was_cancelled = leases.release(run, holder), running.remove(holder, run.id)
        outcomes[row] = steps.for_job(run.job, finish, run, printed[row], had_lease, was_cancelled)
    end
    outputs.trim_namespace()
    return outcomes
end

return node_request.run(function()
    forgotten_until = arguments.number()
    is_full = not writes.has_room(now)
    return receipts.once(RECEIPT_LIFETIME, finish_rows)
end)
