#compdef clmigrate

_clmigrate_rules() {
    local -a rules=(${${(f)"$(_call_program rules $clmigrate_program explain | sed '/^$/q')"}%% *})
    _values -s , rule $rules
}

_clmigrate_first() {
    _alternative 'commands:command:(explain abi run verify devices)' 'files:path:_files'
}

local clmigrate_program=$words[1]
if (( CURRENT > 2 )); then
    case $words[2] in
    explain)
        _clmigrate_rules
        return
        ;;
    run)
        _arguments -S '1: :(run)' '--fail-on=:level:(error warning)' '--abi=:file:_files' '--align=:bytes: ' \
            '--guard' '--wait' '--ignore=:checks: ' '--format=:format:(text json)' '--output=:file:_files' \
            '--emulate' '--timeout=:seconds: ' '--load=:way:(layer preload)' '*:command:_files'
        return
        ;;
    verify)
        _arguments '1: :(verify)' '--before=:command:_cmdstring' '--after=:command:_cmdstring' '--tolerance=:number: ' \
            '--float=:type: ' '--double=:type: ' '--reference=:device:(device oclgrind)' '--abi=:file:_files' \
            '--timeout=:seconds: ' '--format=:format:(text json)'
        return
        ;;
    devices)
        return 1
        ;;
    esac
fi

_arguments -S \
    '(--check --write-baseline)--diff[write nothing; print a patch]' \
    '(--diff --write-baseline)--check[write nothing; print the findings]' \
    '--format=[the form of the report]:format:(text json sarif github markdown)' \
    '*--select=[run only these rules]:rules:_clmigrate_rules' \
    '*--ignore=[do not run these rules]:rules:_clmigrate_rules' \
    '*--only=[make only the change that is reported at FILE\:LINE]:place:_files' \
    '*--exclude=[do not read these files]:pattern:_files' \
    '(--diff --check)--write-baseline[accept the present findings]' \
    '--no-baseline[count the accepted findings too]' \
    '--tracked[keep to the files that git tracks]' \
    '--form=[the form of migrated host code]:form:(auto direct view guarded)' \
    '--barriers=[when to put a barrier after an unmap]:when:(always needed never)' \
    '--statistics[count the findings of each rule]' \
    '--budget=[scale what an analysis may spend]:percent:' \
    '--vectors=[how to rewrite vector accesses]:style:(fast vload)' \
    '--accesses=[which vector accesses to check]:which:(offsets all)' \
    {-p+,--compile-commands=}'[the folder of compile_commands.json]:folder:_directories' \
    \*{-I+,--include=}'[search a folder for headers]:folder:_directories' \
    \*{-D+,--define=}'[define a macro]:macro: ' \
    \*{-U+,--undefine=}'[leave a macro undefined]:macro: ' \
    '--config=[read this configuration]:file:_files' \
    {-j+,--jobs=}'[parse this many files at once]:number: ' \
    '--no-cache[neither read nor write the cache]' \
    '--color=[when to use colour]:when:(auto always never)' \
    {-q,--quiet}'[print one line for each finding]' \
    {-v,--verbose}'[say which flags and kernels were found]' \
    '(- *)'{-h,--help}'[print the help]' \
    '(- *)--version[print the version]' \
    '1: :_clmigrate_first' \
    '*:path:_files'
