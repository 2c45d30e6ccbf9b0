-- Finds out whether Redis may have lost data: by a wipe, a restart, a failover or a rollback.
--
-- Where scripts may call INFO, its `run_id` tells one server process from another. Without INFO, the evidence
-- is that a restart or a failover breaks every connection. So a new connection is trusted only once an older,
-- trusted one has made a request after it. A proxy can keep connections open across a failover, so a silence of
-- all nodes counts as one too, and each node checks that its own last request is still there.
--
-- With or without INFO, a request is also refused as FORGOT if `meta` has no epoch or another one, which shows a wipe,
-- or if the last number drawn is below one that the node has seen, which shows a rollback.
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local gaps = require_on_use 'lib.gaps'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local request = require 'lib.request'
local roster = require_on_use 'lib.roster'
local text = require 'lib.text'
local writes = require 'lib.writes'

local continuity = {}

local now = clock.now
local LONGEST_SILENCE, LONGEST_WAIT = 2000, 1500
local ROLLED_BACK = 'Redis went back to older data'

-- Nil for a node that does without INFO.
local server_id

local function read_server_id()
    local reply = redis.pcall('INFO', 'server')
    server_id = type(reply) == 'string' and string.match(reply, 'run_id:(%x+)')
    if server_id then return end
    request.refuse('NOINFO', type(reply) == 'table' and reply.err or 'INFO gives no run_id')
end

-- KEYS[2] ends with the id of the connection that brought this request.
local function connection_key() return keys.connection(string.match(KEYS[2] or '', '%x*$')) end

-- Connections are numbered as they appear. Gives this one's number, and when it appeared.
local function register_connection()
    local number, since = string.match(commands.call('GET', connection_key()) or '', '(%d+) (%d+)')
    if not number then
        number, since = meta.number('connections') + 1, now
        meta.set('connections', number)
    end
    writes.add('SET', connection_key(), number .. ' ' .. text.digits(since), 'PX', clock.HOUR)
    return tonumber(number), tonumber(since)
end

local function have_all_been_silent()
    if now - meta.number('heard_at') <= LONGEST_SILENCE then return false end
    for _, node in pairs(roster.all()) do
        if now - node.seen_at <= LONGEST_SILENCE then return false end
    end
    return true
end

local function check_without_info(epoch, seen)
    local number, since = register_connection()
    if have_all_been_silent() then return 'no node was heard for a while, so Redis may have restarted' end
    if number > meta.number('trusted') then
        if now - since >= LONGEST_WAIT then return 'no node kept its connection, so Redis may have restarted' end
        roster.wake_all()
        return nil, true
    end
    if epoch == meta.get('epoch') and (tonumber((commands.call('GET', keys.seen(caller.holder)))) or 0) < seen then
        return ROLLED_BACK
    end
end

local function has_gaps() return (meta.get('gaps') or '') ~= '' end

-- For a node that joined in `epoch` and has seen this number drawn. Gives why the data may be incomplete, or
-- nil; and true if that is not known yet, so that the node must ask again.
function continuity.check(epoch, seen, may_use_info)
    local cause, must_wait
    if may_use_info then
        read_server_id()
        cause = meta.get('server') ~= server_id and 'Redis restarted or failed over' or nil
    else
        cause, must_wait = check_without_info(epoch, seen)
    end
    if not meta.get('epoch') then return 'Redis lost its data' end
    -- A snapshot brings back the epoch that it was taken in, but also an old number.
    local is_behind = meta.last_drawn() < seen or has_gaps() and gaps.contain(gaps.noted(), seen)
    if not cause and is_behind then return ROLLED_BACK end
    return cause, must_wait
end

function continuity.begin_epoch()
    if server_id then meta.set('server', server_id) end
end

-- Whether a node that outlived a wipe could still be blocked on its `wake` list.
function continuity.may_others_be_waiting()
    return not (server_id and string.find(commands.call('INFO', 'clients'), 'blocked_clients:0', 1, true))
end

-- For a request that has passed the check, or has begun an epoch. It vouches for every connection so far.
function continuity.confirm()
    if has_gaps() then gaps.clear() end
    if meta.get('trusted') ~= meta.get('connections') then meta.set('trusted', meta.get('connections')) end
    if server_id then return end
    meta.set('heard_at', now)
    writes.add('SET', keys.seen(caller.holder), meta.draw(), 'PX', clock.HOUR)
end

return continuity
