# Bash completion for vdsobench. The build appends _vdsobench_table, whose lines are
#   COMMAND OPTION KIND [CHOICE]...   KIND is flag, text, file, directory or choice
#   COMMAND operand KIND              KIND is file or none

_vdsobench_offer() {
    mapfile -t COMPREPLY < <(compgen "$@")
}

# _vdsobench_value KIND CHOICES WORD
_vdsobench_value() {
    case $1 in
    choice) _vdsobench_offer -P "${3%"${3##*,}"}" -W "$2" -- "${3##*,}" ;;
    file | directory)
        compopt -o filenames 2>/dev/null
        _vdsobench_offer -A "$1" -- "$3"
        ;;
    esac
}

_vdsobench() {
    local command=${COMP_WORDS[1]} word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local name option kind choices names='' options='' operand=none
    COMPREPLY=()
    # Bash splits --format=csv into three words.
    [[ $word == = ]] && word=
    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
    # After --, boot takes the options of run.
    [[ $command == boot && " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]] && command=run

    while IFS=' ' read -r name option kind choices; do
        [[ $option == operand ]] && names+=" $name"
        [[ $name == "$command" ]] || continue
        if [[ $option == operand ]]; then
            operand=$kind
        elif [[ $option == "$before" && $kind != flag ]]; then
            _vdsobench_value "$kind" "$choices" "$word"
            return
        elif [[ $option == --* ]]; then
            options+=" $option"
        fi
    done < <(_vdsobench_table)

    if ((COMP_CWORD == 1)); then
        _vdsobench_offer -W "$names help --help --version" -- "$word"
    elif [[ $command == help ]]; then
        _vdsobench_offer -W "$names" -- "$word"
    elif [[ $word == -* || $operand == none || $command == boot ]]; then
        _vdsobench_offer -W "$options" -- "$word"
    else
        _vdsobench_value file '' "$word"
    fi
}

complete -F _vdsobench vdsobench

