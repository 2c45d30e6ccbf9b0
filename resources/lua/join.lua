-- Gives a node the namespace's epoch, and begins a new one if Redis has forgotten anything.
-- ARGV: holder, name, the node's last epoch or '', the last number it saw drawn, a fresh epoch,
--       '1' if Redis was away when it started, then the holders that it last knew to be alive.
-- Reply: { time in microseconds, the last number drawn, { epoch, 1 if claims are waiting } }.
local holder, name, old_epoch, seen, fresh_epoch = arg(), arg(), optional_arg(), tonumber(arg()), arg()
local had_to_wait = arg() == '1'

-- The nodes that were alive when the stored data was last written.
local function expect_stored_nodes()
    local newest = 0
    for _, node in pairs(roster.all()) do newest = math.max(newest, node.seen_at) end
    for other, node in pairs(roster.all()) do
        if (node.state == 'up' or node.state == 'stopping') and newest - node.seen_at < SILENT_AFTER then
            call('HSET', keys.expected, other, 0)
        end
    end
end

-- A node that outlived a wipe is still blocked on its `wake` list.
local function others_may_be_waiting() return not string.find(call('INFO', 'clients'), 'blocked_clients:0', 1, true) end

local function begin_epoch(server)
    local cause = not meta.epoch and 'Redis lost its data' or
        meta.server ~= server and 'Redis restarted or failed over' or 'Redis went back to older data'
    if meta.epoch or old_epoch then event('recover', '', name, cause) end
    call('DEL', keys.expected)
    expect_stored_nodes()
    set_meta('format', FORMAT)
    set_meta('epoch', fresh_epoch)
    set_meta('server', server)
    set_meta('changed_at', now)
    set_meta('doubt_before', doubt_until())
    -- A newcomer cannot know who else was cut off, so it leaves them time to come back.
    set_meta('settle_until', not old_epoch and (had_to_wait or others_may_be_waiting()) and now + 2000 or 0)
    set_meta('pauses_version', draw())
    roster.wake_all()
end

local refusal = refuse_newer_format()
if refusal then return refusal end
write_even_if_full()
local server = server_id()
-- A snapshot brings back the epoch that it was taken in, but also an old count.
if not meta.epoch or meta.server ~= server or last_drawn < seen then begin_epoch(server) end
last_drawn = math.max(last_drawn, seen)
if old_epoch and old_epoch ~= meta.epoch then
    call('HSETNX', keys.expected, holder, 0)
    while more_args() do call('HSETNX', keys.expected, arg(), 0) end
end
roster.review_recovery()
flush()
return { now_us, last_drawn, { meta.epoch, recovering() and 1 or 0 } }
