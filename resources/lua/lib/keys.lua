-- The name of every key. The build makes C++'s store::Keys from this table, and docs/redis-keys.md
-- says what each key holds. The module that writes a key gives its format. Times are milliseconds since the
-- epoch, on Redis's clock.
-- KEYS[1] is the namespace's `meta` key. All the others share its hash tag.
local prefix = string.sub(KEYS[1], 1, -1 - #'meta')

local function single(name) return prefix .. name end

-- A function from a job, node, holder or id to its key.
local function family(name)
    local start = prefix .. name .. ':'
    return function(member) return start .. member end
end

return {
    meta = single 'meta',
    events = single 'events',
    changes = single 'changes',
    receipt = family 'reply',
    probe = single 'probe',
    expected = single 'expected',
    taken = single 'taken',
    connection = family 'connection',
    seen = family 'seen',

    jobs = single 'jobs',
    job = family 'job',
    plain = single 'plain',
    redefined = single 'redefined',
    retired = single 'retired',
    parked = single 'parked',
    cursors = single 'cursors',
    pauses = single 'pauses',
    lease = family 'lease',
    part = family 'part',
    parts = family 'parts',
    backfilled = family 'backfilled',
    queue = family 'queue',
    waiting = single 'waiting',
    delays = single 'delays',
    delayed = family 'delayed',
    demands = family 'demands',
    keyed = family 'keyed',
    members = family 'members',
    places = family 'group',
    line = family 'line',
    turn = family 'turn',

    runs = family 'runs',
    problems = family 'problems',
    lost = family 'lost',
    tallies = single 'tallies',
    days = family 'days',
    definitions = family 'definitions',
    output = family 'output',
    outputs = single 'outputs',
    kept = family 'outputs',
    alerts = single 'alerts',
    unsent = family 'alerts',
    undelivered = single 'undelivered',
    silent = single 'silent',
    pings = family 'pings',
    overdue = single 'overdue',
    suspects = single 'suspects',
    verdicts = single 'verdicts',

    nodes = single 'nodes',
    drained = single 'drained',
    table = family 'table',
    edits = family 'edits',
    last = family 'last',
    running = family 'running',
    orders = family 'orders',
    wake = family 'wake',
}
