-- The files of this folder precede every script, in the order of their names.
-- KEYS[1] is the namespace's `meta` key; all others share its hash tag. See docs/redis-keys.md.
local prefix = string.sub(KEYS[1], 1, -5)

local function named(kind)
    local start = prefix .. kind .. ':'
    return function(name) return start .. name end
end

local keys = {
    meta = KEYS[1], expected = prefix .. 'expected', events = prefix .. 'events', changes = prefix .. 'changes',
    reply = named('reply'),

    jobs = prefix .. 'jobs', cursors = prefix .. 'cursors', pauses = prefix .. 'pauses',
    plain = prefix .. 'plain', job = named('job'), part = named('part'), parts = named('parts'), lease = named('lease'),
    redefined = prefix .. 'redefined', waiting = prefix .. 'waiting', queue = named('queue'),

    runs = named('runs'), problems = named('problems'), lost = named('lost'),
    outputs = prefix .. 'outputs', outputs_of = named('outputs'), output = named('output'),
    alerts = prefix .. 'alerts', alerts_of = named('alerts'), overdue = prefix .. 'overdue',

    nodes = prefix .. 'nodes', drained = prefix .. 'drained', table = named('table'), last = named('last'),
    running = named('running'), orders = named('orders'), wake = named('wake'),
}
