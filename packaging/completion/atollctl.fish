# atollctl is asked each time, so this cannot go stale. With no answer it offers files.

function __atollctl_offers
    set -l words (commandline -opc)
    set -l begun (commandline -ct)
    $words[1] --complete $words[2..] "$begun" 2>/dev/null | string match -r '.+'
end

complete -c atollctl -n '__atollctl_offers >/dev/null' -f -a '(__atollctl_offers)'
