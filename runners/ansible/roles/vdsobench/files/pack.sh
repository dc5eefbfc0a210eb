#!/bin/sh
# Usage: pack.sh BUNDLE [PROGRAMS]
# On the controller: writes BUNDLE, which is unpack.sh followed by an archive of the programs.
set -eu
bundle=$1
files=$(cd "$(dirname "$0")" && pwd -P)
ansible=$files/../../..

# Installed, the playbook is in share/vdsobench/ansible; in a checkout, in runners/ansible.
if [ -n "${2-}" ]; then
    set -- "$2/libexec/vdsobench" "$2"
else
    set -- "$ansible/../../../libexec/vdsobench" "$ansible/../../build"
fi
for programs; do
    [ ! -x "$programs/vdsobench-static" ] || break
done
if [ ! -x "$programs/vdsobench-static" ]; then
    echo "There is no vdsobench-static in $(realpath -m "$1") or $(realpath -m "$2"):" \
        "run 'make shipped', or set vdsobench_programs to an unpacked portable tarball." >&2
    exit 2
fi

# The first hosts all get here at once.
exec 9>"$bundle.lock"
flock 9
[ ! -e "$bundle" ] || exit 0
cd "$programs"
tar -czhf "$bundle.tar" vdsobench-* -C "$files" measure.sh
cat "$files/unpack.sh" "$bundle.tar" >"$bundle.part"
mv "$bundle.part" "$bundle"
