# Builds kernel images, and the wrappers that they come in, on standard output.

# put FILE OFFSET TEXT   The text may have printf's escapes.
put() {
    # shellcheck disable=SC2059
    printf "$3" | dd of="$1" bs=1 seek=$(($2)) conv=notrunc status=none
}

# The escapes of each number as four little-endian bytes.
words() {
    local number
    for number; do
        printf '\\x%02x' $((number & 255)) $((number >> 8 & 255)) $((number >> 16 & 255)) $((number >> 24))
    done
}

# as_pe NAME=FILE...   An EFI program with those sections, each padded to a page.
as_pe() {
    local pe=$BATS_TEST_TMPDIR/pe entry=0x58 section size
    head -c 4096 /dev/zero >"$pe"
    put "$pe" 0 MZ
    put "$pe" 0x3c "$(words 0x40)PE\0\0$(words $(($# << 16)))"
    for section; do
        size=$(wc -c <"${section#*=}")
        put "$pe" $entry "${section%%=*}"
        put "$pe" $((entry + 8)) "$(words "$size" 0 $((size + 4095 & ~4095)) "$(wc -c <"$pe")")"
        cat "${section#*=}" >>"$pe"
        entry=$((entry + 40))
        [[ $section == "${*: -1}" ]] || truncate -s %4096 "$pe"
    done
    cat "$pe"
}

# as_zboot FILE   An EFI zboot image of that payload, which other bytes precede and follow.
as_zboot() {
    # shellcheck disable=SC2059
    printf "MZ\0\0zimg$(words 4096 "$(wc -c <"$1")")"
    head -c 4080 /dev/zero
    cat "$1"
    printf size
}

# fake_kernel [x86_64|aarch64]   The headers of a bzImage or an Image; by default, this machine's.
fake_kernel() {
    local image=$BATS_TEST_TMPDIR/fake code=$BATS_TEST_TMPDIR/code size
    seq 3000 | gzip >"$code"
    size=$(wc -c <"$code")
    if [[ ${1:-$(uname -m)} == aarch64 ]]; then
        as_pe .text="$code" >"$image"
        put "$image" 0x38 ARMd
    else
        head -c 1024 /dev/zero | cat - "$code" >"$image"
        put "$image" 0x1f1 "\1\0\0$(words $(((size + 15) / 16)))"
        put "$image" 0x202 'HdrS\x0f\x02'
        put "$image" 0x236 '\1'
        put "$image" 0x24c "$(words "$size")"
    fi
    cat "$image"
}
