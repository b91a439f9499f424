#!/bin/sh
# Makes a Debian package of what has been installed in STAGE/debian/atoll, and prints its path. `make deb` calls this.
# Usage: deb.sh STAGE VERSION SONAME FOLDER
set -eu
stage=$1 version=$2 soname=$3 folder=$4
root=$stage/debian/atoll
architecture=$(dpkg --print-architecture)
umask 022

# The package's maintainer is whoever makes it.
name=${DEBFULLNAME:-$(git config user.name 2>/dev/null || id -un)}
address=${DEBEMAIL:-$(git config user.email 2>/dev/null || echo "$(id -un)@$(uname -n)")}

tidy() {
    strip --remove-section=.comment --strip-unneeded "$root"/usr/bin/* "$root"/usr/lib/*/libatoll.so."$version"
    strip --remove-section=.comment --strip-debug --enable-deterministic-archives "$root"/usr/lib/*/libatoll.a
    cat >"$root/usr/share/doc/atoll/changelog" <<END
atoll ($version) unstable; urgency=medium

  * Built from source by \`make deb\`. The repository has the history.

 -- $name <$address>  $(date -R -u -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
END
    gzip -9n "$root"/usr/share/man/man*/* "$root/usr/share/doc/atoll/changelog"
    mkdir -p "$root/usr/share/lintian/overrides"
    cat >"$root/usr/share/lintian/overrides/atoll" <<END
# The daemon, its client library and the header come as one package.
atoll: package-name-doesnt-match-sonames *
atoll: link-to-shared-library-in-wrong-package *
END
}

# From what the programs link. The viewer loads OpenGL and EGL as it runs, which that cannot see.
dependencies() (
    cd "$stage"
    printf 'Source: atoll\n\nPackage: atoll\nArchitecture: any\n' >debian/control
    found=$(dpkg-shlibdeps -O --warnings=0 debian/atoll/usr/bin/* debian/atoll/usr/lib/*/libatoll.so."$version")
    [ ! -e debian/atoll/usr/bin/atoll-view ] || found="$found, libegl1, libgl1"
    echo "${found#shlibs:Depends=}"
)

tidy
mkdir "$root/DEBIAN"
echo "libatoll ${soname##*.} atoll (>= $version)" >"$root/DEBIAN/shlibs"
echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"
(cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)
depends=$(dependencies)
cat >"$root/DEBIAN/control" <<END
Package: atoll
Version: $version
Architecture: $architecture
Maintainer: $name <$address>
Installed-Size: $(du -sk --apparent-size "$root/usr" | cut -f 1)
Depends: $depends
Suggests: pkg-config
Section: science
Priority: optional
Description: physics daemon, with its tools and C library
 Atoll solves rigid bodies on a pool of SIMD workers, publishes each tick to
 shared memory for any number of renderers and AI processes, and takes commands
 as MessagePack-RPC. Results are the same, bit for bit, for any thread count
 and instruction set.
END
package=$folder/atoll_${version}_$architecture.deb
dpkg-deb --root-owner-group -Zgzip --build "$root" "$package" >/dev/null
echo "$package"
