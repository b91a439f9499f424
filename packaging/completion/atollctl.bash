# Bash completion for Atoll's programs. They are asked each time, so it cannot go stale. With no answer it offers files.
# shellcheck shell=bash

_atoll_complete() {
    local program=${1/#\~\//$HOME/} word words=()
    # Bash splits --flag=value in three.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word == = ]] || words+=("$word")
    done
    COMPREPLY=()
    if [[ ${program##*/} == atollctl ]]; then
        mapfile -t COMPREPLY < <("$program" --complete "${words[@]}" "$2" 2>/dev/null)
    elif [[ $2 == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$("$program" --help 2>/dev/null | grep -oE -e '--[a-z][a-z-]*')" -- "$2")
    fi
}

complete -o default -F _atoll_complete atollctl atolld atoll-import atoll-bench atoll-view
