-- Stretches of numbers that this data's history never drew. A number in one, that a node has seen, was drawn by a
-- write that Redis has forgotten.
--
-- After a loss, that is all beyond the last number drawn. But an operator or a guard may draw a later number before
-- any node has noticed. So their scripts note what they skip in the field `gaps` of `meta`, until a node's request
-- shows that nothing was lost. A list of gaps is text: "<after>-<before> ...".
local clock = require 'lib.clock'
local meta = require 'lib.meta'

local gaps = {}

-- In microseconds: no loss of data fits in a shorter one. So a list has room for the time between two heartbeats.
local SHORTEST, LONGEST_LIST = 10000, 7000

function gaps.with(list, after, before)
    return #list < LONGEST_LIST and string.format('%s%d-%d ', list, after, before) or list
end

function gaps.contain(list, number)
    for after, before in string.gmatch(list, '(%d+)%-(%d+)') do
        if tonumber(after) < number and number < tonumber(before) then return true end
    end
    return false
end

-- Those since the last request of a node.
function gaps.noted() return meta.get('gaps') or '' end

-- For the end of a script that cannot tell whether data was lost.
function gaps.note()
    local after = meta.number('token')
    if meta.last_drawn() > after and clock.microseconds - after >= SHORTEST then
        meta.set('gaps', gaps.with(gaps.noted(), after, clock.microseconds))
    end
end

function gaps.clear() meta.set('gaps', '') end

return gaps
