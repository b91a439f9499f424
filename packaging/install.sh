#!/bin/sh
# Installs Atoll, or removes it, by one list. `make install` and `make uninstall` call this, and set its variables.
# Usage: install.sh install|uninstall
set -eu
action=$1
: "${BUILD:?}" "${VERSION:?}" "${SONAME:?}" "${LIBS?}" "${PROGRAMS?}" "${PREFIX?}" "${LIBDIR?}" "${DESTDIR=}"
umask 022

# Not every shell expands the tilde in `make PREFIX=~/.local`.
plain_path() {
    case $1 in
    \~ | \~/*) set -- "$HOME${1#?}" ;;
    esac
    printf '%s\n' "$1" | sed 's|//*|/|g; s|\(.\)/$|\1|'
}
PREFIX=$(plain_path "$PREFIX") LIBDIR=$(plain_path "$LIBDIR") DESTDIR=$(plain_path "$DESTDIR")

# They are written into files that have no common way to quote.
for folder in "$PREFIX" "$LIBDIR"; do
    case $folder in
    '' | [!/]* | *[[:cntrl:]\"\'\\\$%#,:]*)
        echo "PREFIX and LIBDIR must begin with /, and have none of \"'\\\$%#,: in them: $folder" >&2
        exit 2
        ;;
    esac
done

share=$PREFIX/share
docs=$share/doc/atoll
# systemd looks in share/ under any prefix that is in XDG's paths, such as ~/.local. Distributions use lib/.
units=$share/systemd/user
zsh=$share/zsh/site-functions
[ "$PREFIX" != /usr ] || units=/usr/lib/systemd/user
[ "$PREFIX" != /usr ] || [ ! -f /etc/debian_version ] || zsh=$share/zsh/vendor-completions

# Usage: place PATH COMMAND... The command makes the file, whose path is its last word.
place() {
    target=$DESTDIR$1 && shift
    rm -f "$target"
    [ "$action" = uninstall ] || { mkdir -p "${target%/*}" && "$@" "$target"; }
}

copy() {
    place "$2" install -m 644 "$1"
}

write_pkg_config() {
    # Only the loader's own folders need no help.
    rpath=" -Wl,-rpath,\${libdir}"
    case $PREFIX:$LIBDIR in
    /usr:/usr/lib | /usr:/usr/lib64 | /usr:/usr/lib/*-linux-*) rpath= ;;
    esac
    sed '/^[a-z]*=/s/ /\\ /g' >"$1" <<END
prefix=$PREFIX
libdir=$LIBDIR
includedir=\${prefix}/include

Name: atoll
Description: The C client of the Atoll physics daemon
Version: $VERSION
Cflags: -I\${includedir}
Libs: -L\${libdir}$rpath -latoll
Libs.private: $LIBS
END
}

write_service() {
    command=$PREFIX/bin/atolld
    case $command in
    *' '*) command="\"$command\"" ;;
    esac
    awk -v program="$command" '/^ExecStart=/ { $0 = "ExecStart=" program } 1' examples/atoll.service >"$1"
}

# Usage: write_example SOURCE TARGET. Outside the checkout the header has its short name.
write_example() {
    sed 's|^#include "clients/c/atoll.h"|#include <atoll.h>|' "$1" >"$2"
}

# The viewer goes too, even if this build has none.
[ "$action" = install ] || PROGRAMS="$PROGRAMS atoll-view"
for program in $PROGRAMS; do
    place "$PREFIX/bin/$program" install -m 755 "$BUILD/$program"
    copy "$BUILD/man/$program.1" "$share/man/man1/$program.1"
    [ "$program" = atollctl ] || place "$share/bash-completion/completions/$program" ln -s atollctl
done
copy packaging/completion/atollctl.bash "$share/bash-completion/completions/atollctl"
copy packaging/completion/atollctl.zsh "$zsh/_atollctl"
copy packaging/completion/atollctl.fish "$share/fish/vendor_completions.d/atollctl.fish"

copy clients/c/atoll.h "$PREFIX/include/atoll.h"
copy "$BUILD/lib/libatoll.a" "$LIBDIR/libatoll.a"
copy "$BUILD/lib/libatoll.so.$VERSION" "$LIBDIR/libatoll.so.$VERSION"
place "$LIBDIR/$SONAME" ln -s "libatoll.so.$VERSION"
place "$LIBDIR/libatoll.so" ln -s "$SONAME"
place "$LIBDIR/pkgconfig/atoll.pc" write_pkg_config
copy "$BUILD/man/libatoll.3" "$share/man/man3/libatoll.3"

copy examples/atoll.socket "$units/atoll.socket"
place "$units/atoll.service" write_service

find README.md docs examples -type f ! -name build.mk ! -name demo.sh ! -name '*.pyc' | while read -r file; do
    case $file in
    *.c) place "$docs/$file" write_example "$file" ;;
    *) copy "$file" "$docs/$file" ;;
    esac
done
# The other folders are shared, and stay.
[ "$action" = install ] || [ ! -d "$DESTDIR$docs" ] || find "$DESTDIR$docs" -type d -empty -delete
