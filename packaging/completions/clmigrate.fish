# Completion for clmigrate.

function __clmigrate_rules
    clmigrate explain 2>/dev/null | sed '/^$/,$d' | string replace -r ' +' \t
end

function __clmigrate_option
    complete -c clmigrate -n 'not __fish_seen_subcommand_from explain run verify devices' $argv
end

complete -c clmigrate -n __fish_use_subcommand -a explain -d 'What a rule does, and why'
complete -c clmigrate -n __fish_use_subcommand -a abi -d 'Offset slots and alignments, as JSON'
complete -c clmigrate -n __fish_use_subcommand -a run -d 'Run a program under the shim'
complete -c clmigrate -n __fish_use_subcommand -a verify -d 'Compare what two programs compute'
complete -c clmigrate -n __fish_use_subcommand -a devices -d 'What each device does'
complete -c clmigrate -n '__fish_seen_subcommand_from explain' -x -a '(__clmigrate_rules)'
complete -c clmigrate -n '__fish_seen_subcommand_from run' -l fail-on -x -a 'error warning' -d 'The level that fails the run'
complete -c clmigrate -n '__fish_seen_subcommand_from run' -l align -x -d 'Report origins that this alignment would refuse'
complete -c clmigrate -n '__fish_seen_subcommand_from run' -l emulate -d 'Make sub-buffers work at any origin'
complete -c clmigrate -n '__fish_seen_subcommand_from run verify' -l timeout -x -d 'Seconds to wait for one command'
complete -c clmigrate -n '__fish_seen_subcommand_from run' -l guard -d 'Report writes outside slices'
complete -c clmigrate -n '__fish_seen_subcommand_from run' -l wait -d 'Wait for each command'
complete -c clmigrate -n '__fish_seen_subcommand_from run' -l output -r -d 'Write the report here'
complete -c clmigrate -n '__fish_seen_subcommand_from run verify' -l abi -r -d 'The output of clmigrate abi'
complete -c clmigrate -n '__fish_seen_subcommand_from run verify devices' -l format -x -a 'text json'
complete -c clmigrate -n '__fish_seen_subcommand_from verify' -l tolerance -x -d 'How far reals may differ'
complete -c clmigrate -n '__fish_seen_subcommand_from verify' -l reference -x -a 'device oclgrind' -d 'Where the original runs'
complete -c clmigrate -n '__fish_seen_subcommand_from verify' -l before -r -d 'The original program'
complete -c clmigrate -n '__fish_seen_subcommand_from verify' -l after -r -d 'The migrated program'

__clmigrate_option -l diff -d 'Write nothing; print a patch'
__clmigrate_option -l check -d 'Write nothing; print the findings'
__clmigrate_option -l format -x -a 'text json sarif github markdown' -d 'The form of the report'
__clmigrate_option -l select -x -a '(__fish_complete_list , __clmigrate_rules)' -d 'Run only these rules'
__clmigrate_option -l ignore -x -a '(__fish_complete_list , __clmigrate_rules)' -d 'Do not run these rules'
__clmigrate_option -l only -r -d 'Make only the change at FILE:LINE'
__clmigrate_option -l exclude -r -d 'Do not read these files'
__clmigrate_option -l write-baseline -d 'Accept the present findings'
__clmigrate_option -l no-baseline -d 'Count the accepted findings too'
__clmigrate_option -l tracked -d 'Keep to the files that git tracks'
__clmigrate_option -l form -x -a 'auto direct view guarded' -d 'The form of migrated host code'
__clmigrate_option -l barriers -x -a 'always needed never' -d 'When to put a barrier after an unmap'
__clmigrate_option -l statistics -d 'Count the findings of each rule'
__clmigrate_option -l budget -x -d 'Scale what an analysis may spend, in percent'
__clmigrate_option -l vectors -x -a 'fast vload' -d 'How to rewrite vector accesses'
__clmigrate_option -l accesses -x -a 'offsets all' -d 'Which vector accesses to check'
__clmigrate_option -s p -l compile-commands -x -a '(__fish_complete_directories)' -d 'The folder of compile_commands.json'
__clmigrate_option -s I -l include -x -a '(__fish_complete_directories)' -d 'Search a folder for headers'
__clmigrate_option -s D -l define -x -d 'Define a macro'
__clmigrate_option -s U -l undefine -x -d 'Leave a macro undefined'
__clmigrate_option -l config -r -d 'Read this configuration'
__clmigrate_option -s j -l jobs -x -d 'Parse this many files at once'
__clmigrate_option -l no-cache -d 'Neither read nor write the cache'
__clmigrate_option -l color -x -a 'auto always never' -d 'When to use colour'
__clmigrate_option -s q -l quiet -d 'Print one line for each finding'
__clmigrate_option -s v -l verbose -d 'Say which flags and kernels were found'
__clmigrate_option -s h -l help -d 'Print the help'
__clmigrate_option -l version -d 'Print the version'
