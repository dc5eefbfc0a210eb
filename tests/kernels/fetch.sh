#!/bin/bash
# Unpacks the Debian packages that the kernel tests need into the folder $1. It needs no root and
# installs nothing: apt works in a private state folder. What is there already is kept. With
# `source` as $2, it fetches the kernel's source instead.
#
# The mirrors are the ones this machine's apt uses. On other distributions, name them in
# DEBIAN_MIRROR and DEBIAN_SECURITY_MIRROR.
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=tests/mirror.bash
source "$(dirname "$0")/../mirror.bash"

KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg
ARM64_LIBRARIES=(libhwloc-dev libhwloc15 libudev1 libpfm4-dev libpfm4 libcsv-dev libcsv3
    libseccomp-dev libseccomp2 libjansson-dev libjansson4 libgsl-dev libgsl27 libgslcblas0
    libglib2.0-dev libglib2.0-0 libpcre2-8-0 libelf-dev libelf1 zlib1g-dev zlib1g)

# Points `apt_options` at the package lists of suite $1 for architecture $2.
use_archive() {
    local state=$scratch/$1-$2
    apt_options=(-qq -o "Dir::State=$state" -o "Dir::State::status=$state/status"
        -o "Dir::Cache=$state/cache" -o "Dir::Etc::sourcelist=$state/sources.list"
        -o Dir::Etc::sourceparts=- -o "APT::Architecture=$2" -o "APT::Architectures=$2"
        -o Acquire::Retries=3 -o Acquire::Languages=none -o "APT::Sandbox::User=$(id -un)")
    [[ -d $state ]] && return

    local main=${DEBIAN_MIRROR:-$(configured_mirror '')}
    local security=${DEBIAN_SECURITY_MIRROR:-$(configured_mirror -security)}
    if [[ -z $main || -z $security ]]; then
        echo "apt knows no Debian mirror here: set DEBIAN_MIRROR and DEBIAN_SECURITY_MIRROR" >&2
        exit 2
    fi
    mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
    touch "$state/status"
    printf "deb [arch=$2 signed-by=$KEYRING] %s %s main\n" "$main" "$1" "$security" "$1-security" \
        >"$state/sources.list"
    apt-get "${apt_options[@]}" --error-on=any update
}

download() {
    rm -f ./*.deb
    apt-get "${apt_options[@]}" download "$@"
}

# fetch_kernel NAME ARCHITECTURE METAPACKAGE [MODULE]
# NAME.boot is the package's /boot, with the kernel under its own name beside its configuration,
# and MODULE, which the package must hold uncompressed.
fetch_kernel() {
    [[ -e $cache/$1 && -e $cache/$1.boot/${4-} ]] && return
    echo "  FETCH $3"
    use_archive bookworm "$2"
    local package
    package=$(apt-cache "${apt_options[@]}" -q=0 depends "$3" |
        awk '$1 == "Depends:" && $2 ~ /^linux-image-/ { print $2 }')
    download "$package"
    dpkg-deb --fsys-tarfile ./*.deb | tar -x --wildcards ./boot ${4:+"*/$4"}
    [[ -z ${4-} ]] || find lib -name "$4" -exec mv {} boot \;
    ln boot/vmlinuz-* "$1"
    rm -rf "${cache:?}/$1.boot"
    mv boot "$cache/$1.boot"
    mv "$1" "$cache/$1"
}

# fetch_tree NAME SUITE ARCHITECTURE PACKAGE...
# A tree records its arguments, and is fetched again when they change.
fetch_tree() {
    [[ -e $cache/$1/contents && $(<"$cache/$1/contents") == "$*" ]] && return
    echo "  FETCH $1"
    use_archive "$2" "$3"
    download "${@:4}"
    # Some packages install to /lib; the link puts all libraries in one folder.
    mkdir -p "$1/usr/lib"
    ln -s usr/lib "$1/lib"
    for package in ./*.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C "$1"
    done
    echo "$*" >"$1/contents"
    rm -rf "${cache:?}/$1"
    mv "$1" "$cache/$1"
}

mkdir -p "${1:?usage: fetch.sh FOLDER [source]}"
cache=$(realpath "$1")
exec 9>"$cache/lock"
flock 9
scratch=$(mktemp -d "$cache/partial.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

if [[ ${2-} == source ]]; then
    fetch_tree source-6.12 bookworm amd64 linux-source-6.12
    exit
fi
fetch_kernel vmlinuz-6.1-amd64 amd64 linux-image-amd64 e1000e.ko
fetch_kernel vmlinuz-6.12-amd64 amd64 linux-image-6.12-amd64
fetch_kernel vmlinuz-6.12-arm64 arm64 linux-image-6.12-arm64
fetch_tree libraries-arm64 bookworm arm64 "${ARM64_LIBRARIES[@]}"
fetch_tree glibc-2.41-amd64 trixie amd64 libc6
