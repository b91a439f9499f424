#!/usr/bin/env bash
# Installs Atoll in a scratch folder, and uses it there, away from the checkout and from any daemon of the user's.
# Usage: check.sh package|clone|stage BUILD VERSION
set -euo pipefail
way=$1 build_name=$2 build=$(realpath "$2") version=$3 source=$PWD
scratch=$(mktemp -d)
export ATOLL_SOCKET=$scratch/atoll.sock
unset MAKEFLAGS MAKELEVEL DESTDIR PREFIX LIBDIR BUILD
trap '"$build/atollctl" stop >/dev/null 2>&1 || true; rm -rf "$scratch"' EXIT
trap 'echo "$0: line $LINENO failed: $BASH_COMMAND" >&2' ERR
set -E

# Usage: says TEXT COMMAND...
says() {
    local text=$1 output
    output=$("${@:2}")
    [[ $output == *"$text"* ]] || { echo "\`${*:2}\` does not say \"$text\": $output" >&2 && return 1; }
}

does_its_job() {
    local examples=$prefix/share/doc/atoll/examples
    atollctl start --paused --threads 2 --scene "$examples/yard.json" >/dev/null
    [[ $(realpath "/proc/$(atollctl call daemon.status | grep -oP '"pid": *\K\d+')/exe") == "$(realpath "$prefix/bin/atolld")" ]]
    atollctl load "$examples/arm.urdf" --position 5 0 5 >/dev/null
    atollctl teleport crate 20 50 20 >/dev/null
    atollctl step 60 >/dev/null
    says -9.8 atollctl get crate velocity
    says '"hash"' atoll-bench "$examples/yard.json" --steps 2
    if [[ -e $build/atoll-view ]]; then
        atoll-view --screenshot yard.png --size 64x64 --quality fast >/dev/null
        says PNG head -c 4 yard.png
    fi

    # shellcheck disable=SC2046 # a word for each flag
    cc "$source/tests/install/user.c" $(pkg-config --cflags --libs atoll) -o shared
    says "libatoll.so.0]" readelf -d shared
    says "$version 61" ./shared
    # shellcheck disable=SC2046
    cc "$source/tests/install/user.c" $(pkg-config --static --cflags --libs atoll | sed 's/-latoll/-l:libatoll.a/') -o static
    says "$version 62" ./static
    # shellcheck disable=SC2046
    cc "$examples/reader.c" $(pkg-config --cflags --libs atoll) -lm -o reader
    says "tick 62" ./reader main 1
    atollctl stop >/dev/null
}

exports_its_header_alone() {
    diff <(nm -D --defined-only "$1" | awk '{ print $3 }' | sort) \
        <(grep -v '^ *//' "$prefix/include/atoll.h" | grep -oP '\batoll_\w+(?=\()' | sort -u)
}

has_manuals() {
    local name
    for name in libatoll "$prefix"/bin/*; do
        name=${name##*/}
        LC_ALL=C.UTF-8 MANWIDTH=80 man --warnings -M "$prefix/share/man" "$name" >"$name.txt" 2>warnings
        diff /dev/null warnings
    done
    says --state-dir cat atolld.txt
    says "--point X Y Z" cat atollctl.txt
    says atoll_connect cat libatoll.txt
}

completes() {
    # shellcheck source=/dev/null
    source "$prefix/share/bash-completion/completions/$1"
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _atoll_complete "$1" "${!#}"
    echo "${COMPREPLY[*]}"
}

check_package() {
    local package root=$scratch/root
    package=$build/atoll_${version}_$(dpkg --print-architecture).deb
    dpkg-deb --extract "$package" "$root"
    says liburing dpkg-deb --field "$package" Depends
    prefix=$root/usr
    local libraries=("$prefix"/lib/*/libatoll.so)
    export PATH=$prefix/bin:$PATH LD_LIBRARY_PATH=${libraries[0]%/*}
    export PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$LD_LIBRARY_PATH/pkgconfig
    export PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1
    does_its_job
    exports_its_header_alone "${libraries[0]}"
    has_manuals
    says impulse completes atollctl --world = moon imp
    says --state-dir completes atolld --st
    grep -qx ExecStart=/usr/bin/atolld "$prefix/lib/systemd/user/atoll.service"
}

# The clone takes this build's objects, since compiling them again would take minutes. FRESH=1 has it do so.
check_clone() {
    git clone --quiet --depth 1 "file://$source" clone 2>/dev/null
    [[ -n ${FRESH:-} ]] || { mkdir clone/build && cp -r "$build/obj" clone/build; }
    prefix=$scratch/prefix
    make -s -C clone -j"$(nproc)" install PREFIX="$prefix"
    mv clone moved
    export PATH=$prefix/bin:$PATH PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig
    does_its_job
    grep -qx "ExecStart=$prefix/bin/atolld" "$prefix/share/systemd/user/atoll.service"
    rm -r moved/build
    make -s -C moved uninstall PREFIX="$prefix"
    diff /dev/null <(find "$prefix" ! -type d -o -name atoll)
}

check_stage() {
    local stage="$scratch/someone's stage"
    prefix="$scratch/my tools"
    # shellcheck disable=SC2088 # as a shell that leaves the tilde alone would pass it
    HOME=$scratch make -s -C "$source" BUILD="$build_name" install DESTDIR="$stage" PREFIX="~/my tools/"
    diff /dev/null <(grep -rlF "$stage" "$stage" || true)
    cp -a "$stage$prefix" "$prefix"
    grep -qxF "ExecStart=\"$prefix/bin/atolld\"" "$prefix/share/systemd/user/atoll.service"
    eval "cc \"\$source/tests/install/user.c\" $(PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig pkg-config --cflags --libs atoll) -o shared"
    "$prefix/bin/atollctl" start --paused --threads 1 >/dev/null
    says "$version 1" ./shared
    make -s -C "$source" BUILD="$build_name" uninstall DESTDIR="$stage" PREFIX="$prefix"
    diff /dev/null <(find "$stage" ! -type d -o -name atoll)
}

cd "$scratch"
"check_$way"
echo "Installed from the $way, it works."
