#!/bin/bash
# Stands in for QEMU. It leaves its arguments, process id and initramfs in the current folder, and
# then runs $GUEST, which may call `answer` to send the result in $RESULT and any further entries.
set -eu
if [[ $1 == --version ]]; then
    echo "QEMU emulator version 7.2.0 (mock)"
    exit
fi
printf '%s\n' "$@" >arguments
cp "$(sed -n '/^-initrd$/{n;p}' arguments)" initramfs
channel=$(sed -n 's/.*mem-path=\([^,]*\).*/\1/p' arguments)
echo $$ >qemu.pid

# Under KVM it is asked for its capabilities and its CPUs, of which it has none to pin, and to go on.
if [[ $* =~ socket,id=vdsobench,fd=([0-9]+) ]]; then
    for _ in 1 2 3; do
        read -ru "${BASH_REMATCH[1]}"
        echo '{"return": []}' >&"${BASH_REMATCH[1]}"
    done
fi

answer() {
    local file entries=()
    for file in "$RESULT"/*; do
        entries+=("file/${file##*/}" "$file")
    done
    answer-as-guest "$channel" "${entries[@]}" "$@"
}

eval "${GUEST:-answer}"
