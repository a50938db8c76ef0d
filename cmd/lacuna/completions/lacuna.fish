# Completion of lacuna in fish. Where lacuna suggests nothing, files are offered.
function __lacuna_suggest
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    $words[1] suggest -- $words[2..] "$current" 2>/dev/null | string match '*'
end
complete -c lacuna -f -n '__lacuna_suggest >/dev/null' -a '(__lacuna_suggest)'
