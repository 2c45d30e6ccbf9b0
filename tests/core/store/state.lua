-- Reads a namespace as lines of text in which equal states are equal, whatever order Redis or cjson chose.
-- KEYS[1]: its `meta`. Reply: lines of "<key after the prefix> <member or field> <value>".
local prefix, lines = string.sub(KEYS[1], 1, -5), {}

local function sorted(value)
    if type(value) == 'number' then return string.format('%d', value) end
    if type(value) ~= 'table' then return tostring(value) end
    local members = {}
    for name, member in pairs(value) do table.insert(members, name .. '=' .. sorted(member)) end
    table.sort(members)
    return '{' .. table.concat(members, ',') .. '}'
end

local function plainly(text)
    local is_json, value = pcall(cjson.decode, text)
    return is_json and type(value) == 'table' and sorted(value) or text
end

for _, key in ipairs(redis.call('KEYS', prefix .. '*')) do
    local kind = redis.call('TYPE', key).ok
    local function add(member, value)
        table.insert(lines, string.sub(key, #prefix + 1) .. ' ' .. plainly(member) .. ' ' .. plainly(value))
    end
    if kind == 'string' then add('=', redis.call('GET', key)) end
    if kind == 'hash' or kind == 'zset' then
        local flat = kind == 'hash' and redis.call('HGETALL', key) or redis.call('ZRANGE', key, 0, -1, 'WITHSCORES')
        for i = 1, #flat, 2 do add(flat[i], flat[i + 1]) end
    end
    for _, member in ipairs(kind == 'set' and redis.call('SMEMBERS', key) or {}) do add(member, '') end
    for i, item in ipairs(kind == 'list' and redis.call('LRANGE', key, 0, -1) or {}) do add(tostring(i), item) end
    for i, entry in ipairs(kind == 'stream' and redis.call('XRANGE', key, '-', '+') or {}) do
        local words = entry[2]
        for place, word in ipairs(words) do words[place] = plainly(word) end
        add(tostring(i), #words == 2 and words[2] or table.concat(words, ' '))
    end
    if redis.call('PTTL', key) >= 0 then add('expires', tostring(redis.call('PTTL', key))) end
end
table.sort(lines)
return lines
