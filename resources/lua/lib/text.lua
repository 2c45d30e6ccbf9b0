-- Numbers and JSON as text.
local text = {}

-- Lua's own conversions keep only 14 digits.
function text.digits(number) return string.format('%d', number) end

-- numbers[text] is tonumber(text), or false. The rows of a batch mostly have the same few times.
text.numbers = setmetatable({}, {
    __index = function(known, written)
        known[written] = tonumber(written) or false
        return known[written]
    end,
})

-- Nil for anything but a JSON object.
function text.decode_object(json)
    if not json then return nil end
    local ok, value = pcall(cjson.decode, json)
    return ok and type(value) == 'table' and value or nil
end

-- Whether a list of words, which may be false, has this one.
function text.has_word(words, word)
    return string.find(' ' .. (words or '') .. ' ', ' ' .. word .. ' ', 1, true) ~= nil
end

return text
