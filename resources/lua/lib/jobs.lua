-- A job's stored state, as one table for each job and script:
--   name, key
--   digest, policy     of the definition in force; `digest` is false if there is no such job
--   queued             how many runs are in its queue
--   ran, followers, retired, layout, health   the fields of its hash, or false
-- Other fields of the hash are read when `jobs.get` asks for them.
--
-- The hash `job:<job>` has:
--   definition, digest, schedule_digest   the definition in force, as JSON, without its hidden keys
--   policy             the keys that the scripts act on, as JSON
--   origin             "<digest> <time> <digest of the hidden keys, or 0> <node>": who put it in force, and when
--   ranks, rollback    digest -> rank, as JSON, for 32 definitions; "<digest> <rank>" once a node has gone back
--   defined_at         when the job first appeared, or came back from retirement
--   first_cursor       where its cursor began. After a wipe, a remembered cursor replaces one that is still there
--   retired, parked    when it retired; "<retired> <until> <cursor>" while it could still go on where it was
--   last               the record of the last outcome. A firing skipped for a pause or an overlap leaves it
--   succeeded_at       the end of the last firing whose parts all succeeded
--   ran                "<start> <end>" of the last run that could have met a later firing, to judge overlap
--   stretch            where the open record of passed-over firings is, so that the next can join it
-- lib/alerts.lua, failures.lua, followers.lua, short_outputs.lua, starts.lua and verdicts.lua describe the rest.
-- The hash `part:<job>/<part>` has `ran` and `stretch` for one shard or node, for 7 days.
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local keys = require 'lib.keys'
local request = require 'lib.request'
local suspects = require_on_use 'lib.suspects'
local text = require 'lib.text'
local writes = require 'lib.writes'

local jobs = {}

local call = commands.call
local loaded, policies = {}, {}

local function parse_policy(policy_json)
    policies[policy_json] = policies[policy_json] or cjson.decode(policy_json)
    return policies[policy_json]
end

function jobs.load(name)
    local job = loaded[name]
    if job then return job end
    local key = keys.job(name)
    local fields = call('HMGET', key, 'digest', 'policy', 'queued', 'ran', 'followers', 'retired', 'layout', 'health')
    job = {
        name = name, key = key, digest = fields[1], policy = parse_policy(fields[2] or '{}'),
        queued = tonumber(fields[3]) or 0,
        ran = fields[4], followers = fields[5], retired = fields[6], layout = fields[7], health = fields[8],
    }
    loaded[name] = job
    return job
end

-- See lib/plain.lua. For a job with `notify`, a space and any overdue_after follow the digest. Release 0.1 then takes
-- the job for not plain, as it must.
function jobs.mark_plain(job)
    job.is_unmarked = nil
    local patience = job.policy.overdue_after and text.digits(job.policy.overdue_after) or ''
    local mark = job.policy.notify and job.digest .. ' ' .. patience or job.digest
    writes.gather('HSET', keys.plain, job.name, mark)
end

function jobs.unmark(job)
    if job.is_unmarked then return end
    job.is_unmarked = true
    writes.gather('HDEL', keys.plain, job.name)
end

-- Refuses the request if there is no such job.
function jobs.load_known(name)
    local job = jobs.load(name)
    if not job.digest then request.refuse('UNKNOWN', 'there is no job named "' .. name .. '"') end
    return job
end

-- A field of the job's hash, or false.
function jobs.get(job, field)
    if job[field] == nil then job[field] = call('HGET', job.key, field) end
    return job[field]
end

-- A job that has just retired is parked: it keeps its cursor, its queue and its leaders for a while, in case it
-- comes back. Gives until when, and the cursor; or nothing.
function jobs.parking(job)
    if not job.retired then return nil end
    local retired, parked_until, cursor = string.match(jobs.get(job, 'parked') or '', '(%d+) (%d+) (%w+)')
    if retired == job.retired then return tonumber(parked_until), cursor end
end

function jobs.is_gone(job) return job.retired and not jobs.parking(job) end

-- Reads several fields with one command, for `get` to find.
function jobs.fetch(job, ...)
    for i, value in ipairs(call('HMGET', job.key, ...)) do
        local field = select(i, ...)
        if job[field] == nil then job[field] = value end
    end
end

-- False deletes the field. The job is no longer known to be plain.
function jobs.set(job, field, value)
    jobs.unmark(job)
    job[field] = value
    writes.gather(value and 'HSET' or 'HDEL', job.key, field, value or nil)
end

function jobs.set_policy(job, json)
    jobs.set(job, 'policy', json)
    job.policy = parse_policy(json)
end

-- Stores the job's last outcome and, if it is given, the time of its last success. It stays plain.
function jobs.set_last(job, json, succeeded_at)
    job.last = json
    if job.health and string.find(json, '"outcome":"succeeded"', 1, true) then suspects.mark(job.name) end
    if succeeded_at then
        writes.add('HSET', job.key, 'last', json, 'succeeded_at', text.digits(succeeded_at))
    else
        writes.add('HSET', job.key, 'last', json)
    end
end

-- `get` and `set` for the fields `ran` and `stretch`, which each part has for itself. A part's key
-- expires, since nodes come and go.
function jobs.get_for_part(job, part, field)
    if not part then return jobs.get(job, field) end
    local known_as = field .. '/' .. part
    if job[known_as] == nil then job[known_as] = call('HGET', keys.part(job.name .. '/' .. part), field) end
    return job[known_as]
end

function jobs.set_for_part(job, part, field, value)
    if not part then return jobs.set(job, field, value) end
    local key = keys.part(job.name .. '/' .. part)
    job[field .. '/' .. part] = value
    writes.add('HSET', key, field, value)
    writes.add('PEXPIRE', key, clock.WEEK)
end

return jobs
