# Bash completion for solocron and solocron-desktop. It reads the program's --help, so it knows every command.

_solocron_commands() {
    sed -n '/^\(Subcommands\|[A-Z][a-z]* [a-z ]*\):$/,/^$/s/^  \([a-z][a-z-]*\).*/\1/p' <<<"$1"
}

_solocron_options() {
    sed -n 's/^  \(-[a-z],\)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$1"
}

# What an option's line gives as its values: one|all or {text,json}.
_solocron_choices() {
    sed -n "s/^  $2 [A-Z]*:\{0,1\}{\{0,1\}\([a-z_]*[|,][a-z_|,]*\).*/\1/p" <<<"$1" | tr '|,' '  '
}

_solocron() {
    local command_line=("${1/#\~/$HOME}") help word words
    help=$("${command_line[@]}" --help 2>/dev/null) || return
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word != -- ]] || return
        if _solocron_commands "$help" | grep -qxF -- "$word"; then
            command_line+=("$word")
            help=$("${command_line[@]}" --help 2>/dev/null)
        fi
    done
    if [[ $2 == -* ]]; then
        words=$(_solocron_options "$help")
    elif [[ $3 =~ ^--[a-z-]+$ ]]; then
        words=$(_solocron_choices "$help" "$3")
    else
        words=$(_solocron_commands "$help")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}

complete -o default -F _solocron solocron solocron-desktop
