-- Makes one start and one verdict out of what the nodes say of a firing's parts. The pings go through a
-- channel, so that the verdict cannot overtake a start that another node is sending.
local channels = require 'lib.channels'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local keys = require 'lib.keys'
local text = require 'lib.text'
local writes = require 'lib.writes'

local pings = {}

local call = commands.call
local MOST_FIRINGS = 200
local JUDGED = '!'

local tallies = {}

local function forget_older_half(key)
    local firings = {}
    for firing in pairs(commands.read_hash(key)) do table.insert(firings, firing) end
    table.sort(firings)
    writes.add('HDEL', key, unpack(firings, 1, math.floor(#firings / 2)))
end

local function ping(job, firing, event)
    channels.add(channels.for_pings(job), cjson.encode({ event = event, at = clock.now, firing = firing }))
end

-- A firing's tally is the parts that have succeeded, as words, or JUDGED. Gives the next one.
local function count(job, firing, parts, part, outcome, tally)
    if tally == JUDGED or outcome == 'running' or text.has_word(tally, part) then return tally end
    if outcome == 'succeeded' and select(2, string.gsub(tally, ' ', '')) + 1 < parts then
        return tally .. part .. ' '
    end
    ping(job, firing, outcome == 'succeeded' and 'success' or 'fail')
    return JUDGED
end

-- `outcome` is 'running' for a part that starts, or that of its last attempt. A repeat changes nothing.
function pings.note(job, firing, parts, part, outcome)
    if not job.digest then return end
    local key = keys.pings(job.name)
    local tally = tallies[firing] or call('HGET', key, firing)
    if not tally then
        if call('HLEN', key) >= MOST_FIRINGS then forget_older_half(key) end
        if outcome == 'running' then ping(job, firing, 'start') end
    end
    tallies[firing] = count(job, firing, parts, part, outcome, tally or '')
    writes.add('HSET', key, firing, tallies[firing])
    writes.add('PEXPIRE', key, clock.WEEK)
end

return pings
