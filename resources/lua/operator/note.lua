-- Records that an operator has freed a key, which may be outside the namespace. A run that had the key and
-- is still going gets a reason, since another run can now start beside it.
--
-- Arguments: those of operator_request; action, target, detail; the fencing token in the key's value, or '';
--   what the key was to that run, 'lease' or 'lock'.
-- Outcome: { that run's record }, or {}.
-- Writes: the event; the running record.
local arguments = require 'lib.arguments'
local feeds = require 'lib.feeds'
local operator_request = require 'lib.operator_request'
local roster = require 'lib.roster'
local running = require 'lib.running'

local function explain(token, reason)
    for holder, node in pairs(roster.all()) do
        for _, run in ipairs(node.swept and {} or running.of_holder(holder)) do
            if run.token == token then
                run.reason = reason
                local json = cjson.encode(run)
                running.add(holder, run, json)
                feeds.job_changed(run.job)
                return json
            end
        end
    end
end

return operator_request.run(function(by)
    local action, target, detail, token, kind = arguments.take(5)
    feeds.event(action, target, by, detail)
    if token == '' then return {} end
    return { explain(token, 'its ' .. kind .. ' was freed by ' .. by .. ', so another run may start beside it') }
end)
