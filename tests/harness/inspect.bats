#!/usr/bin/env bats
# inspect says what readelf says of the image that it dumps.
load ../common
load ../faults

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    grep -qF '[vdso]' /proc/self/maps || skip "no vDSO here"
}

@test "readelf accepts the dump, and finds the same symbols, build id and kernel version" {
    vdsobench inspect --dump vdso.so >shown
    readelf --all --wide vdso.so >elf 2>complaints
    [ ! -s complaints ]
    diff <(awk '$3 == "global" || $3 == "weak" { print $1 "@@" $2, $3, $5 }' shown | sort) \
        <(readelf --dyn-syms --wide vdso.so | awk '/@@/ && $7 != "ABS" { print $8, tolower($5), $3 }' | sort)
    grep -Eq '^__[a-z]+_clock_gettime +LINUX_' shown
    id=$(sed -n 's/.*Build ID: //p' elf)
    grep -qx -- "- build id: ${id:-none}" shown
    read -r patch minor major _ < <(sed -n 's/^ *Linux .*description data: //p' elf)
    grep -qx -- "- kernel version note: $((16#$major)).$((16#$minor)).$((16#$patch))" shown
}

@test "the mappings are those that any process has" {
    diff <(vdsobench inspect | awk '/^\[/ { print $1, $4 }' | sort) \
        <(awk '$6 ~ /^\[(vdso|vvar|vsyscall|sigpage|vectors)/ { print $6, $2 }' /proc/self/maps | sort)
}

@test "a dump overwrites nothing, and reports what it cannot write" {
    echo precious >file
    run -2 vdsobench inspect --dump file
    [[ $output == *"file exists"* && $(<file) == precious ]]
    run -2 vdsobench inspect --dump no/such
    [[ $output == *"no/such: No such file"* ]]
    run -2 bash -c 'ulimit -f 1; vdsobench inspect --dump cut'
    [[ $output == *"cannot write cut"* && ! -e cut ]]
}

@test "no vDSO is a finding, and nothing to dump" {
    run -1 with_fault no-vdso vdsobench inspect
    [[ $output == *"has no vDSO"* ]]
    run -2 with_fault no-vdso vdsobench inspect --dump vdso.so
    [ ! -e vdso.so ]
}
