-- Records how a batch of a node's runs ended, and frees their leases.
-- ARGV: those of as_node and once, then rows of: running record, outcome, reason, exit code, end,
--       and '1' followed by the output's head, dropped bytes and tail, or ''.
-- Reply, for each row that was done: 1 if the job has queued runs, 0 if not, or { 'broken', why }.
return as_node(function()
    -- A full Redis takes the record, but not the output.
    local is_full = not pcall(write_unless_full)
    if is_full then write_even_if_full() end

    local function finish(json, outcome, reason, exit_code, finished_at, output)
        return endings.finish(decode(json), outcome, reason, exit_code, finished_at, output and (is_full or output))
    end

    return once(function()
        local replies = {}
        while more_args() and has_budget() do
            replies[#replies + 1] = contained(finish, arg(), arg(), optional_arg(), tonumber(arg()),
                tonumber(arg()), arg() == '1' and { arg(), arg(), arg() })
        end
        return replies
    end)
end)
