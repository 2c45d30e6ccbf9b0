-- The namespace's `meta` hash, and the one growing sequence of numbers that it keeps.
--
-- Its fields are for:
--   format, token                                     the format's version; the last number drawn
--   epoch, server, connections, trusted, heard_at, gaps
--                                                     noticing a loss of data
--   changed_at, recovery_until, settle_until, doubt_until, doubt_before, kept_until, queues_known_from
--                                                     recovering from it
--   *_version, last_redefined                         telling nodes of changes
--   written_at, unfinished                            learning whether Redis is full; a failed script's writes
--   history_limit, output_bytes, delayed_bytes, served, most_served, tidy_at, freed_until, strays_*
--                                                     the limits on what is kept
-- lib/patrol.lua describes those for finding suspects, and lib/older_nodes.lua its own.
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local keys = require 'lib.keys'
local text = require 'lib.text'
local writes = require 'lib.writes'

local meta = { FORMAT = 1 }

local fields, last_drawn

function meta.read()
    fields = commands.read_hash(keys.meta)
    last_drawn = tonumber(fields.token) or 0
end

function meta.get(field) return fields[field] end

-- 0 if the field is absent.
function meta.number(field) return tonumber(fields[field]) or 0 end

-- In bytes.
function meta.history_limit() return tonumber(fields.history_limit) or 2 ^ 30 end

function meta.set(field, value)
    fields[field] = value
    writes.gather('HSET', keys.meta, field, value)
end

function meta.increase(field, amount)
    fields[field] = meta.number(field) + amount
    writes.add('HINCRBY', keys.meta, field, amount)
end

local earliest, format = clock.microseconds, string.format
-- The next run id, fencing token or rank, as text. It is at least the time in microseconds, so it grows
-- even across a loss of data.
function meta.draw()
    last_drawn = last_drawn < earliest and earliest or last_drawn + 1
    return format('%d', last_drawn)
end

function meta.last_drawn() return last_drawn end

-- For a number that was drawn, and that Redis may have forgotten.
function meta.draw_beyond(number) last_drawn = math.max(last_drawn, number) end

function meta.save()
    if last_drawn > meta.number('token') then meta.set('token', text.digits(last_drawn)) end
end

return meta
