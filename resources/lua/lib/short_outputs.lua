-- The short output of a scheduled success is the field `output` of its record's entry, and goes when that does.
-- A key of its own, with its places in the lists of lib/outputs.lua, would cost half as much again as the whole run.
-- The job's field `prints` tells a search that its records are worth reading.
local history_limit = require 'lib.history_limit'
local older_nodes = require 'lib.older_nodes'

local short_outputs = {}

-- In bytes, for a record and its output together.
local ALWAYS_FITS, NEVER_FITS = 384, 1024

-- How long an entry may be, for a job with this keep_runs. The commands of release 0.1 would not find the
-- output, so there is no room while a node of that release is left.
function short_outputs.room(keep)
    if older_nodes.are_present() then return 0 end
    return math.max(ALWAYS_FITS, math.min(history_limit.bytes() / history_limit.successes(keep), NEVER_FITS))
end

return short_outputs
