-- Takes, renews or frees a named lock. It stands alone, since the key is in no namespace.
-- KEYS[1]: the lock. ARGV: database or '', 'take' or 'keep', the holder's value, how long the key
-- is to last from now (0 deletes it). Reply: 1 if the key is or was the holder's, else 0.
local key, database, action, value, length = KEYS[1], ARGV[1], ARGV[2], ARGV[3], ARGV[4]
if database ~= '' then redis.call('SELECT', database) end

if action == 'take' and redis.call('SET', key, value, 'NX', 'PX', length) then return 1 end
-- Another program's lock may be of any type.
if redis.call('TYPE', key).ok ~= 'string' or redis.call('GET', key) ~= value then return 0 end
if length == '0' then return redis.call('DEL', key) end
return redis.call('PEXPIRE', key, length)
