-- Each job's share of the namespace's limit on history.
--
-- Half of the limit is shared equally by the two streams of each job that a live node has. A job's tallies and its
-- earlier definitions come on top, and each of those lists is cut to about the bytes of one stream's share.
local commands = require 'lib.commands'
local keys = require 'lib.keys'
local meta = require 'lib.meta'

local history_limit = {}

local BYTES_A_RECORD = 256
-- At most, with Redis's default stream-node-max-bytes.
local RECORDS_A_BLOCK = 32

-- How many successes all jobs together may have, and how many problems.
function history_limit.records() return meta.history_limit() / 4 / BYTES_A_RECORD end

local share
-- How many records one stream may hold. Only the jobs that live nodes have take a share.
function history_limit.share()
    if not share then
        local jobs = tonumber(meta.get('served')) or commands.call('SCARD', keys.jobs)
        share = math.max(1, math.floor(history_limit.records() / math.max(1, jobs)))
    end
    return share
end

-- How many successes a job with this keep_runs is sure to keep, if `most`, by default its share, fit the limit.
function history_limit.successes(keep, most) return math.min(keep, most or history_limit.share()) end

-- The two arguments of MAXLEN for those successes. Redis frees entries only by the block, so an exact cut costs time
-- and saves no memory. It is only for keep_runs.
function history_limit.trimming(keep, most)
    most = history_limit.successes(keep, most)
    return most + RECORDS_A_BLOCK <= keep and '~' or '=', most
end

-- One stream's share, in bytes.
function history_limit.bytes() return history_limit.share() * BYTES_A_RECORD end

-- How many entries of this one's size fit in the bytes of one stream's share: from 1 to `most`.
function history_limit.entries_like(entry, most)
    return math.max(1, math.min(most, math.floor(history_limit.bytes() / #entry)))
end

return history_limit
