# shellcheck shell=bash
# Completion for clmigrate. Options and rules come from the program itself.

_clmigrate_rules() {
    "$1" explain 2>/dev/null | sed '/^$/q' | cut -d' ' -f1
}

_clmigrate_options() {
    "$@" --help 2>/dev/null | grep -E '^ +-' | grep -oE -- '--[a-z][a-z-]*'
}

_clmigrate() {
    local word=$2 previous=$3 command=${COMP_WORDS[1]} words=
    # Bash splits --form=view into three words.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    case $previous in
    --format) words='text json sarif github markdown' ;;
    --form) words='auto direct view guarded' ;;
    --barriers) words='always needed never' ;;
    --vectors) words='fast vload' ;;
    --accesses) words='offsets all' ;;
    --color) words='auto always never' ;;
    --fail-on) words='error warning' ;;
    --select | --ignore | explain) words=$(_clmigrate_rules "$1") ;;
    *)
        if [[ $word == -* && $command =~ ^(run|verify|devices)$ ]]; then
            words=$(_clmigrate_options "$1" "$command")
        elif [[ $word == -* ]]; then
            words=$(_clmigrate_options "$1")
        elif ((COMP_CWORD == 1)); then
            compopt -o plusdirs 2>/dev/null
            words='explain abi run verify devices'
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "${word#=}")
}

complete -o default -F _clmigrate clmigrate
