-- Notes which targets do not get their alerts. store/reading/queries_alerts.cpp reads it.
-- The hash has a field for each such channel. Jobs may share a target, so it also has `=<address>`: when an
-- alert last reached an address that had refused one.
--
-- A channel's value is { target, address, event, error, since, at, ended, digest }, and lasts for 7 days.
local channels = require 'lib.channels'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local keys = require 'lib.keys'
local text = require 'lib.text'
local writes = require 'lib.writes'

local undelivered = {}

local call, now = commands.call, clock.now

local function is_watched(address) return call('HEXISTS', keys.undelivered, '=' .. address) == 1 end

local function label_of(channel)
    local owner, place = channels.owner(channel)
    if owner == channels.CLUSTER then return 'cluster.notify' end
    return place == '' and 'notify' or 'notify ' .. place
end

-- `failure` has: event, ended, the job's digest and, if it is new, error. Only a node that tried knows
-- `target`, a label, and `address`, a digest of the target's keys.
function undelivered.note(channel, failure)
    local earlier = text.decode_object(call('HGET', keys.undelivered, channel)) or {}
    failure.target = failure.target or earlier.target or label_of(channel)
    failure.address = failure.address or earlier.address
    failure.error = failure.error or earlier.error or 'no node sent it within a day'
    failure.at, failure.since = now, not earlier.ended and earlier.since or now
    writes.add('HSET', keys.undelivered, channel, cjson.encode(failure))
    if failure.ended and failure.address and not is_watched(failure.address) then
        writes.add('HSET', keys.undelivered, '=' .. failure.address, '0')
    end
    writes.add('PEXPIRE', keys.undelivered, clock.WEEK)
end

function undelivered.clear(channel, address)
    writes.add('HDEL', keys.undelivered, channel)
    if is_watched(address) then writes.add('HSET', keys.undelivered, '=' .. address, now) end
end

return undelivered
