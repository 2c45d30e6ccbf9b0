-- Takes a node's verdicts on the health of some jobs, and gives it the next jobs to judge. The judging itself is
-- core/client's, so that alerts and metrics agree with every view.
--
-- Arguments: those of node_request; how many jobs it wants; how many jobs have a long run on it, and their names;
--   when it was given the jobs that it has judged; then rows of: job, health, reason, why it is overdue or '',
--   '1' if a deploy could cause that health for a moment, when time alone may change it or ''.
-- Outcome: { the time, jobs to judge, 1 if more are due }. Those jobs are this node's for 10 s, and a verdict
--   that comes later is dropped. It does nothing while recovery holds claims or the namespace is paused.
-- Writes: `suspects`, `verdicts`, the jobs' `health`, and alerts; and in `meta` what lib/patrol.lua keeps.
local alerts = require_on_use 'lib.alerts'
local arguments = require 'lib.arguments'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local node_request = require 'lib.node_request'
local patrol = require 'lib.patrol'
local pauses = require 'lib.pauses'
local recovery = require 'lib.recovery'
local steps = require_on_use 'lib.steps'
local suspects = require 'lib.suspects'
local verdicts = require 'lib.verdicts'
local writes = require 'lib.writes'

local call, now = commands.call, clock.now
local ROW, TURN, DEPLOY_GRACE, SOONEST_AGAIN, LOOK_AGAIN_AFTER_PAUSE = 6, 10000, 15000, 1000, 3000

-- Gives when to judge the job again, if ever.
local function follow_verdict(job, given_at, health, reason, overdue_reason, may_pass, lasts_until)
    if not job.digest then return nil end
    if verdicts.since(job) > given_at then return now + SOONEST_AGAIN end
    -- What was written during the judging may have marked nobody, since the job had its earlier health then.
    if verdicts.store(job, health) then lasts_until = now end
    if may_pass and now < verdicts.since(job) + DEPLOY_GRACE then
        lasts_until = math.min(lasts_until or math.huge, verdicts.since(job) + DEPLOY_GRACE)
    else
        alerts.follow_health(job, health, reason, overdue_reason)
    end
    return lasts_until and math.max(lasts_until, now + SOONEST_AGAIN)
end

-- Gives the set of jobs that were judged.
local function take_verdicts(given_at)
    local names, is_judged, turn_ends = arguments.first_column(ROW), {}, given_at + TURN
    if #names == 0 or now > turn_ends then return is_judged end
    local scores = call('ZMSCORE', keys.suspects, unpack(names))
    -- First, so that no mark that a verdict makes is lost. A job that was marked meanwhile stays marked.
    for row, name in ipairs(names) do
        if tonumber(scores[row]) == turn_ends then writes.gather('ZREM', keys.suspects, name) end
    end
    for row = 1, #names do
        local name, health, reason, overdue_reason, may_pass, lasts_until = arguments.take(ROW)
        if (tonumber(scores[row]) or math.huge) <= turn_ends then
            local again_at = steps.for_job(name, follow_verdict, given_at, health, reason,
                overdue_reason ~= '' and overdue_reason or nil, may_pass == '1', tonumber(lasts_until))
            if type(again_at) == 'number' then suspects.mark(name, again_at) end
            is_judged[name] = true
        end
    end
    return is_judged
end

local function hand_out(wanted, is_judged)
    local due, names, is_listed = call('ZRANGEBYSCORE', keys.suspects, '-inf', now, 'LIMIT', 0, wanted), {}, {}
    for _, list in ipairs({ due, #due < wanted and patrol.sweep(wanted - #due) or {} }) do
        for _, name in ipairs(list) do
            if not is_judged[name] and not is_listed[name] then
                is_listed[name], names[#names + 1] = true, name
                writes.gather('ZADD', keys.suspects, now + TURN, name)
            end
        end
    end
    return names, #due == wanted or patrol.is_hurrying()
end

return node_request.run(function()
    local wanted = arguments.number()
    for _ = 1, arguments.number() do suspects.mark(arguments.text()) end
    local pause = pauses.find(pauses.ALL)
    if recovery.holds_claims() then return { now, {}, 0 } end
    if pause and pauses.holds(pause) then
        meta.set('examine_after', now + LOOK_AGAIN_AFTER_PAUSE)
        return { now, {}, 0 }
    end
    local is_judged = take_verdicts(arguments.number())
    if wanted == 0 then return { now, {}, 0 } end
    patrol.walk()
    local names, has_more = hand_out(wanted, is_judged)
    return { now, names, has_more and 1 or 0 }
end)
