#!/bin/sh
# Usage: pack.sh BUNDLE [PROGRAMS]...
# On the controller: writes BUNDLE, which is unpack.sh followed by an archive of measure.sh and of
# each build's programs, in builds/ARCHITECTURE.
set -eu
bundle=$1
shift
files=$(cd "$(dirname "$0")" && pwd -P)
ansible=$files/../../..

refuse() {
    echo "$*" >&2
    exit 2
}

# From the ELF header's word size, byte order and machine, in the words of `uname -m`.
architecture_of() {
    case $(od -An -v -tx1 -N20 -w20 "$1" | cut -d' ' -f6,7,20,21) in
    '02 01 3e 00') echo x86_64 ;;
    '01 01 03 00') echo i686 ;;
    '02 01 b7 00') echo aarch64 ;;
    '01 01 28 00') echo arm ;;
    '02 01 f3 00') echo riscv64 ;;
    '02 01 15 00') echo ppc64le ;;
    '02 02 00 15') echo ppc64 ;;
    '02 02 00 16') echo s390x ;;
    '02 01 02 01') echo loongarch64 ;;
    *) echo other ;;
    esac
}

# add_build FOLDER FOLDER: takes the first that has the programs.
add_build() {
    for programs; do
        [ ! -x "$programs/vdsobench-static" ] || break
    done
    [ -x "$programs/vdsobench-static" ] ||
        refuse "There is no vdsobench-static in $(realpath -m "$1") or $(realpath -m "$2"):" \
            "run 'make shipped', or set vdsobench_programs to an unpacked portable tarball."
    architecture=$(architecture_of "$programs/vdsobench-static")
    mkdir "$stage/builds/$architecture" 2>/dev/null ||
        refuse "vdsobench_programs names two builds for $architecture; the second is $programs."
    ln -s "$(realpath "$programs")"/vdsobench-* "$stage/builds/$architecture"
}

# The first hosts all get here at once.
exec 9>"$bundle.lock"
flock 9
[ ! -e "$bundle" ] || exit 0
stage=$(mktemp -d "$bundle.XXXXXX")
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/builds"

# Installed, the playbook is in share/vdsobench/ansible; in a checkout, in runners/ansible.
[ $# != 0 ] || add_build "$ansible/../../../libexec/vdsobench" "$ansible/../../build"
for build; do
    add_build "$build/libexec/vdsobench" "$build"
done
tar -czhf "$stage/archive" -C "$stage" builds -C "$files" measure.sh
cat "$files/unpack.sh" "$stage/archive" >"$stage/bundle"
mv "$stage/bundle" "$bundle"
