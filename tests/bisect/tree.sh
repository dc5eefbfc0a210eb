#!/bin/bash
# Usage: tree.sh ARCHIVE FOLDER
# Unpacks the kernel's source into the folder, unless it is there, and configures it: tinyconfig and
# guest.config. Objects from an earlier build stay.
set -euo pipefail
fragment=$(realpath "$(dirname "$0")/guest.config")
archive=${1:?usage: tree.sh ARCHIVE FOLDER} tree=${2:?usage: tree.sh ARCHIVE FOLDER}

if [[ ! -d $tree ]]; then
    rm -rf "$tree.partial"
    mkdir "$tree.partial"
    # These are a third of the source, and no build for x86-64 without a GPU reads them.
    tar -xf "$archive" -C "$tree.partial" --strip-components=1 \
        --exclude='*/drivers/gpu/drm/amd/include' --exclude='*/boot/dts'
    mv "$tree.partial" "$tree"
fi

cd "$tree"
# Only TCP uses this file, and in some releases it does not link without TCP, which is slow to build.
sed -i '/^obj-y/s/ request_sock\.o//' net/core/Makefile
# As tinyconfig does it. Merged afterwards, the fragment would bring in all that defaults to y.
grep -hv KERNEL_XZ kernel/configs/tiny{-base,}.config arch/x86/configs/tiny.config "$fragment" \
    >wanted.config
make -s allnoconfig KCONFIG_ALLCONFIG=wanted.config
if grep ^CONFIG_ "$fragment" | grep -vxFf .config; then
    echo "tree.sh: the kernel did not take these options" >&2
    exit 1
fi
