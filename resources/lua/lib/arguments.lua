-- Reads ARGV from left to right.
local arguments = {}

local used = 0

-- The next `count` arguments.
function arguments.take(count)
    used = used + count
    return unpack(ARGV, used - count + 1, used)
end

function arguments.text()
    used = used + 1
    return ARGV[used]
end

-- Nil for an empty argument.
function arguments.optional()
    local value = arguments.text()
    return value ~= '' and value or nil
end

function arguments.number() return tonumber((arguments.text())) end

function arguments.flag() return arguments.text() == '1' end

function arguments.has_more() return used < #ARGV end

-- The first value of each remaining row of this width. The rows are still to be taken.
function arguments.first_column(width)
    local column = {}
    for row = 1, (#ARGV - used) / width do column[row] = ARGV[used + (row - 1) * width + 1] end
    return column
end

-- Takes all that remains, as this many lists of equal length.
function arguments.columns(count)
    local columns, length = {}, (#ARGV - used) / count
    for i = 1, count do columns[i] = { arguments.take(length) } end
    return unpack(columns)
end

return arguments
