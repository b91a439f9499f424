#compdef atollctl
# atollctl is asked each time, so this cannot go stale. With no answer it offers files.

local -a offers
offers=(${(f)"$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
compadd -a offers || _files
