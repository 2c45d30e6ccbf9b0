-- Counts each job's outcomes and durations by UTC day, so that they outlast its records.
--
-- A day's tally is one line: "<days since 1970> <longest duration> <counter>=<count> ...". A counter is an outcome's
-- first letter, followed for a run that ended by its rounded duration: "20815 1050 s1024=3 f2=1 k=7".
-- The hash `tallies` has every job's latest line, so a batch of runs costs one read and one write in all.
-- A line moves to the job's list `days` when the job is first counted on another day.
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local history_limit = require 'lib.history_limit'
local keys = require 'lib.keys'
local text = require 'lib.text'
local writes = require 'lib.writes'

local tallies = {}

local DAYS = 90
local LETTERS = {
    succeeded = 's', failed = 'f', timed_out = 't', cancelled = 'c', lost = 'l', skipped = 'k', missed = 'm',
}
-- Durations are rounded to the nearest of eight steps in each doubling, which is within 4.5%.
local STEP = math.log(2) / 8

local find, format, match, sub, number = string.find, string.format, string.match, string.sub, text.numbers
local today = text.digits(clock.now / clock.DAY)
local lines = {}

-- Reads these jobs' lines with one command.
function tallies.preload(names)
    local stored = commands.call('HMGET', keys.tallies, unpack(names))
    for row = 1, #names do lines[names[row]] = lines[names[row]] or stored[row] end
end

local function archive(name, line)
    local key = keys.days(name)
    writes.add('RPUSH', key, line)
    writes.add('LTRIM', key, -history_limit.entries_like(line, DAYS), -1)
    writes.add('PEXPIRE', key, DAYS * clock.DAY)
end

-- The line with `count` more of the counter, which is written as " s1024=". Nil unless the line is today's.
local function raised(line, counter, count, duration)
    local day, longest, rest = match(line, '^(%d+) (%d+)()')
    if day ~= today then return nil end
    local _, before = find(line, counter, rest, true)
    if before then
        local old, after = match(line, '^(%-?%d*)()', before + 1)
        line = sub(line, 1, before) .. format('%d', (number[old] or 0) + count) .. sub(line, after)
    else
        line = line .. format('%s%d', counter, count)
    end
    return duration > number[longest] and format('%s %d', today, duration) .. sub(line, rest) or line
end

-- The job's first line of the day, which takes the place of this one.
local function begin_day(name, line, counter, count, duration)
    if find(line, '^%d+ %d') then archive(name, line) end
    return format('%s %d%s%d', today, duration, counter, count)
end

local function counted(name, counter, count, duration)
    if lines[name] == nil then lines[name] = commands.call('HGET', keys.tallies, name) end
    local line = lines[name] or ''
    lines[name] = raised(line, counter, count, duration) or begin_day(name, line, counter, count, duration)
    return lines[name]
end

local function timed_counter(letter, duration)
    local rounded = duration > 0 and math.exp(math.floor(math.log(duration) / STEP + 0.5) * STEP) or 0
    return format(' %s%d=', letter, rounded + 0.5)
end

-- For node/succeed.lua, which reads and writes `tallies` itself. For each duration, a function from a job and its
-- line to the line with one more such success. Jobs that are quick enough for this to matter mostly have equal lines.
tallies.with_success = text.remembering(function(duration)
    local counter = timed_counter('s', duration)
    local one_more = text.remembering(function(line) return raised(line, counter, 1, duration) or false end)
    return function(name, line) return one_more[line] or begin_day(name, line, counter, 1, duration) end
end)

-- Counts a run that has its outcome, or the firings that a record stands for.
function tallies.count(job, run)
    local letter = LETTERS[run.outcome]
    if not letter then return end
    local duration = run.started_at and run.outcome ~= 'lost' and math.max(0, run.finished_at - run.started_at)
    local counter = duration and timed_counter(letter, duration) or ' ' .. letter .. '='
    writes.gather('HSET', keys.tallies, job.name, counted(job.name, counter, run.count or 1, duration or 0))
end

-- Takes back a `lost` run that was counted at this time. "l@<day>" corrects an earlier day from today's line.
function tallies.withdraw_lost(job, counted_at)
    local day = text.digits(counted_at / clock.DAY)
    local counter = day == today and ' l=' or ' l@' .. day .. '='
    writes.gather('HSET', keys.tallies, job.name, counted(job.name, counter, -1, 0))
end

return tallies
