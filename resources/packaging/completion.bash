# Bash completion for solocron and solocron-desktop. Both are asked what they take, so this file names no command.

_solocron() {
    local answer word
    COMPREPLY=()
    # The program fails where a file's name fits.
    if ! answer=$("${1/#\~/$HOME}" --complete "${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null); then
        compopt -o default 2>/dev/null
        return 0
    fi
    [[ $answer ]] || return 0
    while IFS= read -r word; do
        # After an opening quote, bash takes the word as it is.
        if [[ ${COMP_LINE:COMP_POINT-${#2}-1:1} != [\'\"] ]]; then
            printf -v word %q "$word"
            word=${word//\\,/,}
        fi
        COMPREPLY+=("$word")
    done <<<"$answer"
    [[ $answer != *= ]] || compopt -o nospace 2>/dev/null
    return 0
}

_solocron_desktop() {
    [[ $2 == -* ]] || return 0
    mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --help | grep -oE '^  (-[a-z],)?--[a-z-]+' | grep -oE -- '--.*' |
        awk -v start="$2" 'index($0, start) == 1')
}

complete -F _solocron solocron
complete -o default -F _solocron_desktop solocron-desktop
