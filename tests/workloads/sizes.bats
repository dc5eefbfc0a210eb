#!/usr/bin/env bats
# getrandom-N
load ../harness/run

@test "any size is measured on every path, in the order of size, and only when named" {
    quick --case 'getrandom-100000,getrandom-0,getrandom-*,getrandom-1,getrandom-100' --path libc,vdso,syscall,inline
    [ "$(summary '' case | tr -dc '0-9 ')" = "0 1 4 16 100 256 4096 100000" ]
    [ "$(summary 'case=getrandom-100000' bytes)" = 100000 ]
    [ "$(summary 'path=syscall' status)" = ok ]
    for path in libc vdso inline; do
        [ "$(summary "path=$path" status)" = "$(summary "path=$path case=getrandom-16" status)" ]
    done
    [ "$(summary 'path=vdso' entry)" = "$(summary 'path=vdso case=getrandom-16' entry)" ]
    rm -r r
    quick --case 'getrandom-*' --path syscall
    [ "$(summary '' bytes)" = "4 16 256 4096" ]
}

@test "a size has one spelling and a limit, for run, verify and boot" {
    message="getrandom-N takes a number of bytes from 0 to 33554432"
    for size in 016 4k 33554433 4294967312 99999999999999999999999 N; do
        rejects "no case 'getrandom-$size': $message" --case "getrandom-$size"
    done
    run -2 vdsobench verify --case getrandom-016
    [[ $output == *"$message"* ]]
    run -2 vdsobench boot --kernel absent -o out -- --case getrandom-016
    [[ $output == *"$message"* ]]
    run -2 vdsobench boot --kernel absent -o out -- --case getrandom-33554432
    [[ $output == *"cannot read the kernel"* ]]
}

@test "verify checks any size" {
    run -0 vdsobench verify --time 0.05 --case getrandom-0,getrandom-7,getrandom-100000
    for line in '0 syscall result' '7 libc fork' '100000 syscall threads' '100000 libc pointers' \
        '100000 syscall fill # lengths 0 to 4096 and 100000, each .*'; do
        grep -Ex "ok [0-9]+ getrandom-$line" <<<"$output"
    done
}

@test "a long request that is cut short is not timed, but made again" {
    cat >short.c <<'END'
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>
ssize_t getrandom(void *buffer, size_t length, unsigned flags)
{
    const int cut = length > 4096 && (getenv("ALWAYS") || unlink("once") == 0);
    return syscall(SYS_getrandom, buffer, cut ? 4096 : length, flags);
}
END
    cc -shared -fPIC short.c -o short.so
    cut_short() {
        ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 LD_PRELOAD=$PWD/short.so \
            quick --case getrandom-10000 --path libc,syscall
    }
    touch once
    cut_short
    [ "$(summary '' status)" = ok ]
    (($(meta method.lost_workers) >= 1))
    rm -r r
    ALWAYS=1 cut_short
    [ "$(summary 'status=failed' path)" = libc ]
    [[ $(summary 'path=libc' reason) == *"cut the call short, at 4096 of 10000 bytes" ]]
}
