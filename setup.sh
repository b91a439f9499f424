#!/bin/sh
# Finds what is missing for a job, and on Debian or Ubuntu installs it. The Makefile calls this.
set -eu

usage() {
    echo "usage: setup.sh missing|install [view] [test] [deb] [accept] [cross] [fuzz] [bench] [lint]" >&2
    echo "       setup.sh python_with MODULE" >&2
    echo "What a plain build needs is always included." >&2
    exit 2
}

has_program() {
    command -v "$1" >/dev/null 2>&1
}

# Where releases name a library or a package differently, the names are given newest first, with commas between.
has_library() {
    for library in $(echo "$1" | tr , ' '); do
        if pkg-config --exists "$library" 2>/dev/null; then return 0; fi
    done
    return 1
}

# Prints a Python that has the module. Debian's packages are for its own, which may not be the first on the PATH.
python_with() {
    for python in python3 /usr/bin/python3; do
        if "$python" -c "import $1" 2>/dev/null; then echo "$python" && return 0; fi
    done
    return 1
}

# A line for each need: its job, its kind, its name, and the Debian package that meets it.
needs() {
    other=aarch64 other_in_gcc=aarch64 other_in_debian=arm64
    [ "$(uname -m)" != aarch64 ] || other=x86_64 other_in_gcc=x86-64 other_in_debian=amd64
    cat <<END
build program ${CC:-cc} gcc
build program make make
build header stdio.h libc6-dev
build program pkg-config pkg-config
build library liburing liburing-dev
build library msgpack-c,msgpack libmsgpack-c-dev,libmsgpack-dev
build library jansson libjansson-dev
build library assimp libassimp-dev
build library expat libexpat1-dev
build library stb libstb-dev
build library zlib zlib1g-dev
build library ncursesw libncurses-dev
view library glfw3 libglfw3-dev
view library epoxy libepoxy-dev
view shared libGL.so.1 libgl1
view shared libEGL.so.1 libegl1
view shared dri/swrast_dri.so libgl1-mesa-dri
test library check check
test program Xvfb xvfb
test program xdotool xdotool
test module pynvim python3-pynvim
test module msgpack python3-msgpack
test module numpy python3-numpy
test module pytest python3-pytest
test module pip python3-pip
test module setuptools python3-setuptools
test module wheel python3-wheel
test program git git
deb program dpkg-shlibdeps dpkg-dev
accept program dpkg-shlibdeps dpkg-dev
accept program git git
accept program man man-db
accept module msgpack python3-msgpack
accept module numpy python3-numpy
cross program $other-linux-gnu-gcc gcc-$other_in_gcc-linux-gnu
cross libc $other-linux-gnu libc6-dev-$other_in_debian-cross
cross program qemu-$other qemu-user
fuzz library check check
fuzz program clang clang
fuzz runtime libclang_rt.fuzzer-$(uname -m).a libclang-rt-dev,clang
fuzz program llvm-symbolizer llvm
bench program ${CXX:-g++} g++
bench library bullet libbullet-dev
bench program python3 python3
bench module msgpack python3-msgpack
bench module numpy python3-numpy
lint library check check
lint library glfw3 libglfw3-dev
lint library epoxy libepoxy-dev
lint program clang-format clang-format
lint program clang-tidy clang-tidy
lint program flake8 flake8
lint program mypy mypy
lint module numpy python3-numpy
lint program shellcheck shellcheck
END
}

is_met() {
    case $1 in
    program) has_program "$2" ;;
    library) has_library "$2" ;;
    module) python_with "$2" >/dev/null ;;
    libc) [ -f "$("$2-gcc" -print-file-name=libc.a 2>/dev/null)" ] ;;
    shared) [ -f "$(${CC:-cc} -print-file-name="$2" 2>/dev/null)" ] ;;
    runtime) [ -f "$(clang -print-file-name="$2" 2>/dev/null)" ] ;;
    header) echo "#include <$2>" | ${CC:-cc} -E - >/dev/null 2>&1 ;;
    esac
}

# Prints "NAME PACKAGE" for each need of the given jobs that is not met.
unmet() {
    needs | while read -r job kind name rest; do
        case " build $* " in
        *" $job "*) is_met "$kind" "$name" </dev/null || echo "${name%%,*} ${rest##* }" ;;
        esac
    done | awk '!seen[$0]++'
}

missing() {
    unmet "$@" | cut -d ' ' -f 1 | paste -sd ' ' -
}

# The first of a package's names that this release has, or else the last.
package_here() {
    for package in $(echo "$1" | tr , ' '); do
        if LC_ALL=C apt-cache policy "$package" | grep -q 'Candidate: [0-9]'; then break; fi
    done
    echo "$package"
}

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

install() {
    names=$(missing "$@")
    [ -n "$names" ] || return 0
    { has_program apt-get && has_program dpkg; } ||
        fail "Atoll needs these programs and libraries (with their headers): $names" \
            "Install them with your system's package manager, then try again."
    as_root=
    if [ "$(id -u)" != 0 ]; then
        has_program sudo || fail "Atoll needs: $names" "There is no sudo here. As root, run: $0 install $*"
        as_root=sudo
    fi
    echo "Missing: $names"
    # One broken source fails the update, though the others may have all that is wanted.
    $as_root apt-get update -qq || echo "The package lists are not all up to date; going on." >&2
    packages=$(unmet "$@" | while read -r _ choices; do package_here "$choices"; done | paste -sd ' ' -)
    echo "Installing${as_root:+ with sudo}: $packages"
    # shellcheck disable=SC2086 # one word for each package
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages >/dev/null ||
        fail "The install failed. Install these packages, then try again: $packages"
    names=$(missing "$@")
    [ -z "$names" ] || fail "Still missing after the install: $names"
}

case ${1:-} in
missing | install | python_with) "$@" ;;
*) usage ;;
esac
