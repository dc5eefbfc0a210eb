#!/bin/bash
# Usage: tree.sh FOLDER RELEASE [COMMAND]...
# Runs COMMAND as root in a Debian RELEASE, such as trixie, from a fresh copy of this checkout's
# source. A FOLDER that does not exist is first filled with the bare release: apt and what it needs.
#
# The mirror is the one this machine's apt uses, or DEBIAN_MIRROR.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/mirror.bash
source "$root/tests/mirror.bash"

# How this machine's apt reaches its mirror and judges its dates.
apt_settings() {
    apt-config dump Acquire::{http,https,Check-Date,Check-Valid-Until}
    echo 'Acquire::Retries "3"; Acquire::Languages "none";'
}

make_tree() {
    local mirror=${DEBIAN_MIRROR:-$(configured_mirror '')}
    if [[ -z $mirror ]]; then
        echo "apt knows no Debian mirror here: set DEBIAN_MIRROR" >&2
        exit 2
    fi
    rm -rf "$tree.partial"
    unshare --mount mmdebstrap --quiet --mode=root --format=directory --variant=apt \
        --aptopt="$(apt_settings)" --dpkgopt=force-unsafe-io "$release" "$tree.partial" "$mirror"
    # No package may start its service.
    install /dev/stdin "$tree.partial/usr/sbin/policy-rc.d" <<<$'#!/bin/sh\nexit 101'
    cp /etc/hosts "$tree.partial/etc"
    mv "$tree.partial" "$tree"
}

# With the files' own times, so that make rebuilds only what changed since the last command.
copy_source() {
    mkdir -p "$tree/vdsobench"
    # shellcheck disable=SC2046 # one word a path
    tar -c -C "$root" --exclude=results/local $(make -s -C "$root" --no-print-directory sources) |
        tar -x --no-same-owner -C "$tree/vdsobench"
}

# The mounts and the processes end with the command. The tree is moved onto /, since in a plain
# chroot the kernel refuses user namespaces.
# shellcheck disable=SC2016 # for the inner shell
enter() {
    exec unshare --mount --pid --fork --kill-child sh -ec '
        mount --bind "$0" "$0"
        cd "$0"
        mount -t proc proc proc
        mount --rbind /sys sys
        mount --rbind /dev dev
        mount --move . /
        chroot . env -C /vdsobench "$@"' "$tree" env -i HOME=/root WERROR="${WERROR-}" \
        PATH=/usr/sbin:/usr/bin:/sbin:/bin ${http_proxy:+"http_proxy=$http_proxy"} "$@"
}

if (($# < 2 || EUID != 0)); then
    echo "usage, as root: tree.sh FOLDER RELEASE [COMMAND]..." >&2
    exit 2
fi
tree=$(realpath "$1") release=$2
shift 2
[[ -e $tree ]] || make_tree
copy_source
enter "${@:-bash}"
