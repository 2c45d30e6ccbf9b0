-- Takes, renews or frees a named lock, with one write. Its key, KEYS[1], is in no namespace.
--
-- Arguments: the database, or '' for the connection's own; 'take' or 'keep'; the holder's value; how long the
--   key is to last from now, where '0' deletes it.
-- Outcome: 1 if the key is the holder's, or was until it was deleted. Else { the key's PTTL, the end of its value }.
-- Writes: that key, if it is free or the holder's.
local commands = require 'lib.commands'

local call = commands.call
local key, database, action, value, length = KEYS[1], unpack(ARGV)
if database ~= '' then call('SELECT', database) end

if action == 'take' and call('SET', key, value, 'NX', 'PX', length) then return 1 end
-- Another program's lock may be of any type.
local held = call('TYPE', key).ok == 'string' and call('GET', key) or ''
if held == '' or held ~= value then return { call('PTTL', key), string.sub(held, -2000) } end
if length == '0' then call('DEL', key) else call('PEXPIRE', key, length) end
return 1
