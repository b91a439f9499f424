#!/bin/sh
# Prints a manual page: a program's from its own help, or libatoll's from its header.
# Usage: man.sh BUILD VERSION NAME
set -eu
build=$1 version=$2 name=$3 here=$(dirname "$0") section=1

case $name in
atolld) summary="a physics daemon" page=operation ;;
atollctl) summary="drive an Atoll physics daemon" page=atollctl ;;
atoll-import) summary="turn a mesh, a heightmap or a robot into an Atoll scene" page=import ;;
atoll-bench) summary="time the steps of an Atoll scene" page=performance ;;
atoll-view) summary="show a world of an Atoll physics daemon" page=viewer ;;
libatoll) summary="the C client of the Atoll physics daemon" page=libatoll section=3 ;;
*) echo "man.sh: there is no page for $name" >&2 && exit 2 ;;
esac

# Each reader comes with the escaping that they share.
roff() {
    reader=$1 && shift
    LC_ALL=C awk -f "$here/roff.awk" -f "$here/$reader.awk" "$@"
}

verbs() {
    echo '.SH VERBS'
    names=$("$build/atollctl" help --json | grep -o '"name": *"[^"]*"' | cut -d '"' -f 4)
    echo "$names" | while read -r verb; do
        # shellcheck disable=SC2086 # a verb may be two words
        "$build/atollctl" help $verb
    done | roff help -v verbs=1
}

date=$(date -u -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}" +%Y-%m-%d)
echo "'\\\" -*- coding: UTF-8 -*-"
echo ".TH $(echo "$name" | tr '[:lower:]' '[:upper:]') $section $date \"Atoll $version\" \"Atoll Manual\""
printf '.nh\n.ad l\n.SH NAME\n%s \\- %s\n' "$name" "$summary"
if [ "$name" = libatoll ]; then
    roff header "$here/../clients/c/atoll.h"
else
    help=$("$build/$name" --help)
    printf '%s\n' "$help" | roff help
    [ "$name" != atollctl ] || verbs
    printf '.SH "EXIT STATUS"\n0 when done, 1 when failed or refused, and 2 for wrong usage.\n'
fi
case $name in
atoll-import | atoll-bench) ;;
*) cat <<'END' ;;
.SH ENVIRONMENT
.TP
.B ATOLL_SOCKET
The daemon's socket. Without it, that is
.IR $XDG_RUNTIME_DIR/atoll/atoll.sock ,
or else
.IR /tmp/atoll\-$UID/atoll.sock .
END
esac
echo '.SH "SEE ALSO"'
for other in atolld:1 atollctl:1 atoll-import:1 atoll-bench:1 atoll-view:1 libatoll:3; do
    [ "${other%:*}" = "$name" ] || echo ".BR ${other%:*} (${other#*:}),"
done
printf 'and the full manual, from\n.I docs/%s.md\non, in\n.I share/doc/atoll\nunder the same prefix as this page.\n' "$page"
