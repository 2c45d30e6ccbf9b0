-- Numbers and JSON as text.
local text = {}

-- Lua's own conversions keep only 14 digits.
function text.digits(number) return string.format('%d', number) end

-- A table in which t[question] is answer(question), worked out once: the rows of a batch mostly ask the same.
function text.remembering(answer)
    return setmetatable({}, {
        __index = function(known, question)
            known[question] = answer(question)
            return known[question]
        end,
    })
end

-- numbers[text] is tonumber(text), or false; and written[number] is its digits.
text.numbers = text.remembering(function(written) return tonumber(written) or false end)
text.written = text.remembering(text.digits)

-- A list of these texts, each after the prefix.
function text.prefixed(prefix, texts)
    local list = {}
    for i = 1, #texts do list[i] = prefix .. texts[i] end
    return list
end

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
