-- The frame of an operator's scripts. Each request takes effect once: a resend gets the first reply for
-- an hour, and is refused after that.
-- ARGV: those of receipts.once; Redis's time when the request was made; the operator's name.
-- Reply: the script's own. Refused as UNKNOWN if no node has joined the namespace.
local arguments = require 'lib.arguments'
local clock = require 'lib.clock'
local gaps = require 'lib.gaps'
local meta = require 'lib.meta'
local notices = require 'lib.notices'
local receipts = require 'lib.receipts'
local request = require 'lib.request'

local operator_request = {}

-- `decide` gets the operator's name.
function operator_request.run(decide)
    local reply = request.run(function()
        if not meta.get('format') then request.refuse('UNKNOWN', 'the namespace has no data: no node has joined it') end
        return receipts.once(clock.HOUR, function()
            if clock.now - arguments.number() >= clock.HOUR then
                request.refuse('OTHER', 'the request is over an hour old; see `solocron events` before you repeat it')
            end
            local outcome = decide(arguments.text())
            gaps.note()
            return outcome
        end)
    end)
    for _, notice in ipairs(notices) do
        if notice[1] == 'failed' then
            return redis.error_reply('SOLOCRON OTHER it was done, but for one write to unexpected data: ' .. notice[3])
        end
    end
    return reply
end

return operator_request
