#compdef hybridc
# Completion for zsh. The commands, options and passes come from `hybridc --help`.

local -a help=(${(f)"$(_call_program help ${words[1]} --help)"})
local -a actions=(${${${(M)help:#  hybridc *}#  hybridc }%% *})
local -a passes=(${(s:, :)${${(M)help:#Passes: *}#Passes: }%.})

if (( ${words[(i)--]} < CURRENT )); then
    _files
else
    _arguments "1:command:($actions)" '*:C file:_files -g "*.c(-.)"' -- \
        '--target=*:target:(openmp openacc cuda emulate)' '--format=*:format:(text json dot)' \
        "*=PASS*:pass:($passes)" '*=(PATH|FILE|DIR)*:file:_files'
fi
