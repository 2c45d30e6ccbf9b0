-- Keeps a job's earlier definitions, and for each when it came into force and from which node.
--
-- The list `definitions:<job>` has the last 50, oldest first, as JSON: { digest, definition, origin, ended_at }.
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local history_limit = require 'lib.history_limit'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local writes = require 'lib.writes'

local definitions = {}

local MOST_KEPT = 50

-- Call it before another digest is stored. `hidden` is the digest of the keys that never reach Redis.
-- Nodes of release 0.1 replace a definition and leave `origin` as it was, so that names the digest that it is about.
function definitions.note_new(job, digest, hidden)
    if job.digest then
        jobs.fetch(job, 'definition', 'origin')
        local entry = cjson.encode({
            digest = job.digest, definition = job.definition or '', origin = job.origin or '', ended_at = clock.now,
        })
        local key = keys.definitions(job.name)
        writes.add('RPUSH', key, entry)
        writes.add('LTRIM', key, -history_limit.entries_like(entry, MOST_KEPT), -1)
    end
    jobs.set(job, 'origin', string.format('%s %d %s %s', digest, clock.now, hidden, caller.name))
end

return definitions
