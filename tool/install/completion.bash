# shellcheck shell=bash
# Completion for bash. The commands, options and passes come from `hybridc --help`.

_hybridc_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$current")
}

_hybridc_help() {
    "${program/#\~/$HOME}" --help 2>/dev/null | sed -nE "$1"
}

# An empty reply lets bash complete a file name.
_hybridc() {
    local program=$1 current=$2 previous=$3 word commands has_command=
    COMPREPLY=()
    # bash makes a word of each `=`.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    commands=$(_hybridc_help 's/^  hybridc +([a-z]+) .*/\1/p')
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word == -- ]] && return
        [[ $'\n'$commands$'\n' == *$'\n'"$word"$'\n'* ]] && has_command=yes
    done
    if [[ $previous == --target ]]; then
        _hybridc_offer 'openmp openacc cuda emulate'
    elif [[ $previous == --format ]]; then
        _hybridc_offer 'text json dot'
    elif [[ $previous == --dump-after ]]; then
        _hybridc_offer "$(_hybridc_help '/^Passes: /{s/^Passes: |[,.]//gp}')"
    elif [[ $current == -* ]]; then
        _hybridc_offer "$(_hybridc_help 's/^  (-., )?(--[a-z-]+=?).*/\2/p')"
        [[ ${COMPREPLY[*]} == *= && ${#COMPREPLY[@]} == 1 ]] && compopt -o nospace 2>/dev/null
    elif [[ ! $has_command ]]; then
        _hybridc_offer "$commands"
    fi
    return 0
}

complete -o default -F _hybridc hybridc
