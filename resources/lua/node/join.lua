-- Gives a node the namespace's epoch, and begins a new one if Redis may have lost data.
--
-- Arguments: those of node_request, where a node that has never joined has no epoch; a fresh epoch; '1' if
--   Redis was away when the node started; then the holders that it last knew to be alive.
-- Outcome: { the epoch, 1 if recovery holds claims }.
-- Writes: `meta`; who is `expected` to report back; a `recover` event.
local arguments = require 'lib.arguments'
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local continuity = require 'lib.continuity'
local feeds = require 'lib.feeds'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local node_request = require 'lib.node_request'
local recovery = require 'lib.recovery'
local roster = require 'lib.roster'
local writes = require 'lib.writes'

local now = clock.now
local TIME_TO_COME_BACK = 2000

local function expect(expected, holder)
    if expected[holder] then return end
    expected[holder] = recovery.PENDING
    writes.gather('HSET', keys.expected, holder, recovery.PENDING)
end

-- Expects the nodes that were alive when the stored data was last written, and no others.
local function expect_stored_nodes()
    local expected, newest = {}, 0
    writes.add('UNLINK', keys.expected)
    for _, node in pairs(roster.all()) do newest = math.max(newest, node.seen_at) end
    for holder, node in pairs(roster.all()) do
        if roster.is_active(node) and newest - node.seen_at < roster.SILENT_AFTER then expect(expected, holder) end
    end
    return expected
end

local function begin_epoch(epoch, may_have_missed_others)
    -- An empty namespace has no job whose health lib/patrol.lua could have missed.
    if not meta.get('epoch') then meta.set('patrolled_at', now) end
    recovery.note_forgotten(epoch)
    meta.set('format', meta.FORMAT)
    meta.set('epoch', epoch)
    continuity.begin_epoch()
    meta.set('changed_at', now)
    meta.set('queues_known_from', 0)
    meta.set('doubt_before', recovery.doubt_until())
    meta.set('settle_until', may_have_missed_others and now + TIME_TO_COME_BACK or 0)
end

return node_request.run_unchecked(function(old_epoch, seen, cause)
    local fresh_epoch, had_to_wait = arguments.text(), arguments.flag()
    local expected = cause and expect_stored_nodes() or commands.read_hash(keys.expected)
    if cause then
        if meta.get('epoch') or old_epoch then feeds.event('recover', '', caller.name, cause) end
        -- A newcomer cannot know who else was cut off, so it leaves them time to come back.
        begin_epoch(fresh_epoch, not old_epoch and (had_to_wait or continuity.may_others_be_waiting()))
    end
    meta.draw_beyond(seen)
    if cause then roster.broadcast('pauses_version') end
    if old_epoch and old_epoch ~= meta.get('epoch') then
        expect(expected, caller.holder)
        while arguments.has_more() do expect(expected, arguments.text()) end
    end
    recovery.review(expected)
    return { meta.get('epoch'), recovery.holds_claims() and 1 or 0 }
end)
