#!/bin/bash
# Stands in for QEMU. It leaves its arguments, process id and initramfs in the current folder, and
# then runs $GUEST, which may call `answer` to send the result in $RESULT and any further parcels.
set -eu
printf '%s\n' "$@" >arguments
cp "$(sed -n '/^-initrd$/{n;p}' arguments)" initramfs
channel=$(sed -n 's/.*mem-path=\([^,]*\).*/\1/p' arguments)
echo $$ >qemu.pid

answer() {
    local file parcels=()
    for file in "$RESULT"/*; do
        parcels+=("file/${file##*/}" "$file")
    done
    answer-as-guest "$channel" "${parcels[@]}" "$@"
}

eval "${GUEST:-answer}"
