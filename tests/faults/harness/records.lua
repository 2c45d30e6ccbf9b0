-- Reads all that the fault harness's checker needs of a namespace, in one step.
-- KEYS[1]: its `meta`. ARGV: 'all', 'open' for no final records, or 'flush' for all and then a wipe.
-- Reply: { records, ids of `recover` events, node records, the earliest cursor }.
local prefix, records, recoveries = string.sub(KEYS[1], 1, -5), {}, {}

local function add(list)
    for _, json in ipairs(list) do table.insert(records, json) end
end

for _, job in ipairs(redis.call('SMEMBERS', prefix .. 'jobs')) do
    for _, stream in ipairs(ARGV[1] == 'open' and {} or { 'runs:', 'problems:' }) do
        for _, entry in ipairs(redis.call('XRANGE', prefix .. stream .. job, '-', '+')) do
            table.insert(records, entry[2][2])
        end
    end
    add(redis.call('ZRANGE', prefix .. 'queue:' .. job, 0, -1))
    local delayed = redis.call('ZRANGE', prefix .. 'delayed:' .. job, 0, -1, 'WITHSCORES')
    for i = 1, #delayed, 2 do
        local id, at = string.format('%d', tonumber(delayed[i], 16)), tonumber(delayed[i + 1])
        add({ cjson.encode({ id = id, job = job, outcome = 'queued', scheduled_at = at }) })
    end
end
for _, key in ipairs(redis.call('KEYS', prefix .. 'running:*')) do add(redis.call('HVALS', key)) end
for _, entry in ipairs(redis.call('XRANGE', prefix .. 'events', '-', '+')) do
    if entry[2][2] == 'recover' then table.insert(recoveries, entry[1]) end
end

local reply = { records, recoveries, redis.call('HVALS', prefix .. 'nodes'),
    redis.call('ZRANGE', prefix .. 'cursors', 0, 0, 'WITHSCORES')[2] }
if ARGV[1] == 'flush' then redis.call('FLUSHALL') end
return reply
