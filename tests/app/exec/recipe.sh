#!/bin/sh
# recipe.sh SOCKET RECIPE KEY: a program that guards its work with one of the well-known Redis locks.
# It prints "busy" and exits, or prints "working" and works until its input ends.
socket=$1 recipe=$2 key=$3

redis() { redis-cli -s "$socket" -n 2 "$@"; }

take() {
    case $recipe in
    lock-and-delete) [ "$(redis SETNX "$key" 1)" = 1 ] ;;
    lock-and-expire) [ "$(redis SETNX "$key" 1)" = 1 ] && redis EXPIRE "$key" 600 >/dev/null ;;
    shedlock) [ "$(redis SET "$key" "ADDED:$(date -u +%FT%TZ)@java-host" NX PX 600000)" = OK ] ;;
    redisson)
        # As in Redisson, a key that is not a hash gives WRONGTYPE.
        [ "$(redis EVAL "
            local key, thread = KEYS[1], ARGV[1]
            if redis.call('EXISTS', key) == 1 and redis.call('HEXISTS', key, thread) == 0 then return 0 end
            redis.call('HINCRBY', key, thread, 1)
            return redis.call('PEXPIRE', key, 600000)" 1 "$key" "0b6f1c52-7a0e-4d0c-9c55-3f1d2e8a9b47:$$")" = 1 ]
        ;;
    esac
}

if ! take; then
    echo busy
    exit
fi
echo working
cat >/dev/null
if [ "$recipe" = lock-and-expire ]; then
    redis PEXPIRE "$key" 1 >/dev/null # Stands for the passing of its timeout.
else
    redis DEL "$key" >/dev/null
fi
