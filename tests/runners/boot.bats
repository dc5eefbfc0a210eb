#!/usr/bin/env bats
# The host's side of `boot`, against a stand-in for QEMU. tests/kernels/ boots real kernels.
# shellcheck disable=SC2016,SC2154 # the mock expands $GUEST; `run` sets stderr

load ../common
load images

# The formats of the kernel's scripts/Makefile.lib, and LZ4's newer one.
COMPRESSORS=('gzip -n -9' 'zstd -19' 'xz --check=crc32' lzma 'lz4 -l' lz4 'lzop -9' bzip2)

# A guest whose result is of a boot of its own.
ANOTHER_BOOT='cp -r "$RESULT" $$; RESULT=$$; sed -i "s/^boot_hash,.*/boot_hash,$$/" $$/meta.csv; answer'

setup_file() {
    export RESULT=$BATS_FILE_TMPDIR/result
    VDSOBENCH_GUEST=tcg vdsobench run -o "$RESULT" --case getppid --time 0.2 >/dev/null
}

setup() {
    [[ $(uname -m) == @(x86_64|aarch64) ]] || skip "guests are x86-64 or arm64"
    cd "$BATS_TEST_TMPDIR" || return
    fake_kernel >vmlinuz
    BOOT=(boot --accel tcg --kernel vmlinuz --qemu "$BATS_TEST_DIRNAME/mock-qemu.sh" -o out)
}

boot() {
    vdsobench "${BOOT[@]}" "$@"
}

# refused MESSAGE ARGUMENT...
refused() {
    run -2 boot "${@:2}"
    [[ $output == *"$1"* ]]
    [[ ${#lines[@]} == 1 && ! -e arguments && ! -e out ]]
}

argument_of() {
    sed -n "/^$1\$/{n;p}" arguments
}

# failed NUMBER PATTERN   The last `run` ended in that boot, and its log gives the same cause.
failed() {
    local log=out/$1.console.log cause
    cause=$(tail -1 "$log")
    [[ $cause == "vdsobench: boot $1: "$2 && ${lines[-1]} == "$cause; the console log is $log" ]]
    [[ $(ls -A out) == "$(seq $(($1 - 1)) && echo "${log#*/}")" ]]
}

# console_of NUMBER   What the log holds between its checksum and its cause.
console_of() {
    sed '1d;$d' "out/$1.console.log"
}

# with_meta KEY=VALUE...   Has the guest answer with those values.
with_meta() {
    local pair
    rm -rf edited
    cp -r "$BATS_FILE_TMPDIR/result" edited
    for pair; do
        sed -i "s/^${pair%=*},.*/${pair/=/,}/" edited/meta.csv
    done
    RESULT=$PWD/edited
}

# unpacks FILE   QEMU gets the bytes of vmlinuz, in the second boot too.
unpacks() {
    GUEST='cmp vmlinuz "$(sed -n "/^-kernel$/{n;p}" arguments)"; answer' \
        run -0 boot --kernel "$1" --boots 2
    rm -r out arguments
}

is_alive() {
    grep -qs '^State:.[^Z]' "/proc/$(<qemu.pid)/status"
}

wait_until() {
    for _ in {1..600}; do
        eval "$1" && return
        sleep 0.05
    done
    false
}

# Runs a command in the unpacked initramfs, with /proc and /sys and nothing else of the host.
inside_initramfs() {
    unshare -rm true 2>/dev/null || skip "no user namespaces"
    mkdir root
    (cd root && cpio -id --quiet --nonmatching 'dev/*' <../initramfs)
    unshare -rm sh -ec 'for d in proc sys dev; do mount --rbind /$d root/$d; done
        exec unshare --root=root --wd="$PWD" "$@"' - "$@"
}

@test "each boot gives a result, byte for byte as the guest wrote it but for its number" {
    run -0 boot --boots 3
    [[ $(ls -A out) == $'1\n2\n3' ]]
    for number in 1 3; do
        diff -r -x meta.csv "$RESULT" out/$number
        sed "\$i boot.number,$number\nboot.count,3" "$RESULT/meta.csv" | cmp - out/$number/meta.csv
    done
}

@test "the numbers are no setting, and show compare that a boot is missing" {
    GUEST=$ANOTHER_BOOT boot --boots 3 -o base
    GUEST=$ANOTHER_BOOT boot --boots 3
    run -0 vdsobench compare base out -o page
    [[ $output == *'3 boots'* && $output != *'lacks boots'* ]]
    vdsobench report base out -o both >both.txt
    run -1 grep -r 'boot\.\(number\|count\)' both.txt {page,both}/index.html - <<<"$output"
    rm -r base/3 out/2
    run -0 vdsobench compare base out
    [[ $output == *'NEW lacks boots'*'(1 boot)'* ]]
}

@test "a slow clocksource is named, whether the run began or ended on it" {
    for clocksources in 'hpet hpet hpet' 'tsc acpi_pm acpi_pm' 'jiffies tsc jiffies'; do
        read -r before after slow <<<"$clocksources"
        with_meta "clocksource.before=$before" "clocksource.after=$after"
        run -0 boot -o "$slow"
        [[ $output == *"boot 1: the guest is on the slow path: with the clocksource $slow,"* ]]
    done
    with_meta clocksource.before=kvm-clock clocksource.after=kvm-clock
    run -0 boot
    [[ $output != *'slow path'* ]]
}

@test "the guest's table goes to standard output, and its messages to standard error, defused" {
    echo 'a table' >table
    printf 'a \e[2Jwarning\n' >warning
    GUEST='answer output table messages warning' run -0 --separate-stderr boot
    [[ $output == 'a table' ]]
    [[ $stderr == *'guest: a \x1b[2Jwarning'* ]]
}

@test "a finding in the guest gives exit 1, and the boots go on" {
    printf verify >name
    GUEST='answer finding name' run -1 boot --boots 2
    [[ $output == *'boot 1 of 2: '*'; verify exited with 1'* && -f out/2/summary.csv ]]
    grep -x boot.findings,verify out/2/meta.csv
}

@test "several boots get a line each and no table, and a message is passed on once" {
    echo 'a table' >table && echo 'a warning' >warning
    GUEST='answer output table messages warning' run -0 --separate-stderr boot --boots 2
    [[ -z $output && $(grep -c 'guest: a warning' <<<"$stderr") == 1 ]]
    [[ $(grep -c '^vdsobench: boot [12] of 2: vmlinuz, [0-9]* s, 2 rows$' <<<"$stderr") == 2 ]]
}

@test "the options reach QEMU as typed" {
    boot --append 'a=1 b="2 3"' --cpu-model Nehalem,+x --smp 4,threads=2 --memory 300 \
        --qemu-args '-icount shift=0,sleep=off'
    [[ $(argument_of -append) == *' panic=-1 a=1 b="2 3"' ]]
    [[ $(argument_of -cpu) == Nehalem,+x && $(argument_of -smp) == 4,threads=2 ]]
    [[ $(argument_of -m) == 300M && $(argument_of -icount) == shift=0,sleep=off ]]
    [[ $(argument_of -accel) == tcg,thread=single && $(argument_of -nic) == none ]]
}

@test "an emulated x86 kernel is told the rate of its TSC, unless -icount sets it" {
    [[ $(uname -m) == x86_64 ]] || skip "not an x86-64 host"
    boot
    khz=$(argument_of -append | grep -oP 'tsc_early_khz=\K\d+')
    awk -F, -v khz="$khz" '$1 == "timer.hz" { near = ($2 / 1000 / khz - 1) ^ 2 < 1e-4 }
        END { exit !near }' "$RESULT/meta.csv"
    boot -o counted --qemu-args '-icount shift=0'
    [[ $(argument_of -append) != *tsc_early_khz* ]]
}

@test "the initramfs is enough to measure, with a worker named by a relative path too" {
    mkdir -p 'some place' work
    cp "$BUILD/vdsobench-worker" 'some place/mine'
    cd work && cp ../vmlinuz .
    boot -- --worker 'native,../some place/mine'
    inside_initramfs "$(realpath "$BUILD/vdsobench")" run -o /tmp/measured --time 0.2 \
        --case getppid --path libc --worker 'native,../some place/mine'
    [[ $(tr -d '"' <root/tmp/measured/summary.csv | grep -c '^getppid,.*,ok,') == 2 ]]
}

@test "a plug-in goes into the guest with the libraries that it links" {
    mkdir lib
    cc -shared -fPIC -xc - -o lib/libcall.so <<<'int getuid(void); int enter(void) { return getuid(); }'
    cc -O2 -shared -fPIC -I"$BATS_TEST_DIRNAME/../../workloads/plugin" -xc - -o mine.so \
        -Llib -lcall -Wl,-rpath,'$ORIGIN/lib' \
        <<<$'#include <vdsobench.h>\nint enter(void);
            VDSOBENCH_LOOP(loop, enter()) VDSOBENCH_CASES({"mine", loop})'
    refused "cannot read absent.so" -- --plugin absent.so
    boot -- --plugin mine.so --case mine
    inside_initramfs "$(realpath "$BUILD/vdsobench")" run -o /tmp/measured --time 0.05 \
        --plugin mine.so --case mine
    grep -q '^mine,.*,ok,' root/tmp/measured/summary.csv
}

@test "the file of a condition goes into the guest, and a bad one is refused at once" {
    mkdir -p 'some place' work
    cd work && cp ../vmlinuz .
    echo '{"defaultAction": "SCMP_ACT_TRACE"}' >'../some place/p.json'
    options=(--time 0.05 --case getppid --path libc --condition 'seccomp=../some place/p.json+ssbd')
    refused "p.json: defaultAction: the action SCMP_ACT_TRACE" -- "${options[@]}"
    sed -i s/TRACE/ALLOW/ '../some place/p.json'
    boot -- "${options[@]}"
    inside_initramfs "$(realpath "$BUILD/vdsobench")" run -o /tmp/measured "${options[@]}"
    grep -q '^condition.seccomp=p.json.sha256,' root/tmp/measured/meta.csv
}

@test "a panic gives exit 2 and the console log, earlier boots stay, and compare passes none" {
    GUEST='if [[ -e out/1 ]]; then printf "up\r\nKernel panic - not syncing: x\r\n"; else answer; fi' \
        run -2 boot --boots 3
    [[ $output == *'  | up'* ]]
    failed 2 '*without a result (Kernel panic - not syncing: x)'
    [[ $(console_of 2) == $'up\nKernel panic - not syncing: x' ]]
    run -3 vdsobench compare "$RESULT" out
    [[ $output == *'boot 2: the guest stopped'*2.console.log* ]]
}

@test "a panic after the answer fails the boot too" {
    GUEST='answer; echo "Kernel panic - not syncing: late"' run -2 boot
    failed 1 '*after it had measured (Kernel panic - not syncing: late)'
}

@test "a hang is ended at the timeout" {
    GUEST='printf stuck; exec sleep 600' run -2 boot --timeout 3
    failed 1 '*hung*--timeout*'
    [[ $(console_of 1) == stuck ]]
    run ! is_alive
}

@test "QEMU's own complaint is shown" {
    GUEST='echo "unable to find CPU model" >&2; exit 1' run -2 boot
    [[ $output == *'  | unable to find CPU model'* ]]
    failed 1 '*exited with 1'
}

@test "a QEMU that does not start, is killed or ends in silence leaves a log all the same" {
    run -2 boot --qemu ./absent
    failed 1 'cannot start ./absent: No such file*'
    GUEST='answer; kill -KILL $$' run -2 boot
    failed 1 '*was killed by signal 9*'
    GUEST=true run -2 boot
    failed 1 'the guest stopped without a result'
    [[ -z $(console_of 1) ]]
}

@test "the guest's own account of a failure is passed on, on one line" {
    printf 'run exited with 2:\nno CPU 9' >why
    GUEST='answer-as-guest "$channel" trouble why' run -2 boot
    failed 1 'in the guest, run exited with 2:\\nno CPU 9'
}

@test "a damaged answer gives no result" {
    GUEST='answer; printf "\377" | dd of="$channel" bs=1 seek=500 conv=notrunc' run -2 boot
    failed 1 '*damaged*'
}

@test "nor does an incomplete result, or a file name with a path" {
    GUEST='answer-as-guest "$channel" file/meta.csv "$RESULT/meta.csv"' run -2 boot
    failed 1 '*unusable*summary.csv*'
    GUEST='answer file/../stray vmlinuz' run -2 boot
    failed 1 "*a file named '../stray'"
}

@test "a result that does not say it is emulated is refused" {
    with_meta guest=
    run -2 boot
    failed 1 '*does not say that it ran under tcg'
}

@test "a failure is logged although nobody reads the messages" {
    mkfifo reader-left
    GUEST='read -r <reader-left; echo down' boot 2>&1 | {
        exec <&-
        echo >reader-left
    }
    [[ $(console_of 1) == down ]]
}

@test "a first boot that failed can be tried again, and its log goes only then" {
    run -2 boot --qemu ./absent
    GUEST='kill $PPID; exec sleep 600' run -143 boot
    [[ $(ls -A out) == 1.console.log ]]
    run -0 boot --boots 2
    [[ $output == *'removed out/1.console.log'* && $(ls -A out) == $'1\n2' ]]
}

@test "not so if the log was changed, or anything is beside it" {
    for change in 'sed -i s/down/mine/ 1.console.log' 'echo mine >>1.console.log' 'touch .mine' \
        ': >1.console.log' 'mv 1.console.log .. && ln -s ../1.console.log' 'mkdir 1'; do
        rm -rf out before
        GUEST='echo down' run -2 boot
        (cd out && eval "$change")
        cp -a out before
        run -2 boot
        [[ $output == *'out is not empty'* ]]
        diff -r --no-dereference before out
    done
}

@test "a file that takes the log's name during the boot is kept" {
    GUEST='mkdir out; echo mine >out/1.console.log' run -2 boot
    [[ ${lines[-1]} == *'without a result; cannot create out/1.console.log: File exists' ]]
    [[ $(<out/1.console.log) == mine ]]
}

@test "no signal leaves QEMU or a partial result behind" {
    for signal in INT TERM HUP KILL; do
        rm -f qemu.pid
        GUEST='exec sleep 600' env --default-signal vdsobench "${BOOT[@]}" 3>&- &
        wait_until '[[ -s qemu.pid ]]'
        kill -s $signal $!
        wait $! && false || [[ $? == $((128 + $(kill -l $signal))) ]]
        wait_until '! is_alive'
        [[ ! -e out && -z $(find . -name '.vdsobench*') ]]
    done
}

@test "finished boots outlast a signal, and compare misses the others" {
    for signal in INT TERM; do
        GUEST="if [[ -e $signal/1 ]]; then kill -$signal \$PPID; exec sleep 600; fi; answer" \
            run "-$((128 + $(kill -l $signal)))" vdsobench "${BOOT[@]}" --boots 3 -o $signal
        [[ ${lines[-1]} == *'interrupted in boot 2' && $(ls -A $signal) == 1 ]]
        run ! is_alive
        run -3 vdsobench compare --strict "$RESULT" $signal
        [[ $output == *'NEW lacks boots'*'(2 boots)'* ]]
    done
}

@test "bad run options are refused before booting" {
    refused "unknown option '--tiem' for run" -- --tiem 1
    refused "--time takes a number" -- --time soon
    refused "getpud" -- --case getpud
    refused "vsdo" -- --path vsdo
    refused "sbbd" -- --condition sbbd
    refused "need --method fixed" -- --iterations 5
    refused "unexpected argument 'extra'" -- extra
    refused "-o goes before the --" -- -o elsewhere
    refused "unknown worker 'glibc'" -- --worker glibc
    refused "./absent" -- --worker=./absent
    printf '#!/bin/sh\n' >script && chmod +x script
    refused "./script is not a little-endian ELF program" -- --worker ./script
}

@test "an unusable kernel or build is named" {
    refused "cannot read the kernel absent" --kernel absent
    refused ". is not a kernel image" --kernel .
    refused "nowhere/vdsobench" --programs nowhere
    refused "--library-path is for --programs of another architecture" --library-path /lib
    mkdir lonely && cp "$BUILD/vdsobench" lonely
    refused "lonely/vdsobench-init" --programs lonely
    run -2 vdsobench boot -o out
    [[ $output == *'needs --kernel'* ]]
    run -2 vdsobench boot --kernel vmlinuz
    [[ $output == *'needs -o'* ]]
}

@test "a kernel that needs no unpacking is passed by its name" {
    boot
    [[ $(argument_of -kernel) == vmlinuz ]]
}

@test "every compression is undone, alone and in an EFI zboot image" {
    for compress in "${COMPRESSORS[@]}"; do
        $compress <vmlinuz >packed
        unpacks packed
        as_zboot packed >zboot
        unpacks zboot
    done
}

@test "so is gzip with a device tree after it, and each wrapper inside a unified kernel image" {
    (gzip <vmlinuz && echo tree) >with-tree
    unpacks with-tree
    zstd <vmlinuz >packed && as_zboot packed >zboot
    for inner in vmlinuz packed zboot; do
        as_pe .text=/bin/true .linux=$inner >unified
        unpacks unified
        [[ $output != *--append* ]]
    done
    echo mitigations=off >options
    as_pe .cmdline=options .linux=vmlinuz >unified
    unpacks unified
    [[ $output == *'the boot options inside unified are not used'*--append* ]]
}

@test "a missing decompressor is named, with its package" {
    xz <vmlinuz >packed && as_zboot packed >zboot
    run -2 env PATH="$BUILD" vdsobench "${BOOT[@]}" --kernel zboot
    [[ $output == *"cannot start xz: No such file or directory; Debian's package is xz-utils" ]]
}

@test "a kernel that is damaged or cut short is refused, in every wrapper" {
    for compress in "${COMPRESSORS[@]}"; do
        $compress <vmlinuz | head -c -20 >short
        refused "data is damaged or cut short" --kernel short
    done
    gzip <vmlinuz >packed && as_zboot packed >zboot
    as_pe .linux=vmlinuz >unified
    fake_kernel x86_64 >bzImage && fake_kernel aarch64 >Image
    for whole in zboot unified bzImage Image; do
        head -c -100 $whole >short
        refused "cannot boot short: it is cut short" --kernel short
    done
    for whole in zboot bzImage; do
        put $whole $(($(wc -c <$whole) - 500)) damage
        refused "cannot boot $whole: its gzip data is damaged" --kernel $whole
    done
    as_zboot vmlinuz >zboot
    refused "compressed in an unknown way" --kernel zboot
}

@test "so is what is no kernel" {
    : >empty && seq 2000 >text && gzip <text >initrd && as_pe .text=text >grub.efi && mkfifo pipe
    for file in empty text initrd grub.efi pipe; do
        refused "is not a kernel image" --kernel $file
    done
    for _ in {1..9}; do
        gzip <vmlinuz >packed && mv packed vmlinuz
    done
    refused "packed more than 8 times"
}

@test "a kernel for another architecture is refused, packed or not" {
    fake_kernel "$([[ $(uname -m) == x86_64 ]] && echo aarch64 || echo x86_64)" >vmlinuz
    zstd <vmlinuz >packed && as_zboot packed >zboot
    refused "with --programs"
    refused "with --programs" --kernel zboot
    while read -r offset magic message; do
        head -c 70000 /dev/zero >vmlinuz
        put vmlinuz "$offset" "$magic"
        refused "$message"
    done <<'END'
0x38 RSC\x05 is a kernel for RISC-V
0x24 \x18\x28\x6f\x01 is a kernel for 32-bit Arm
0x202 HdrS\x0f\x02 is a kernel for 32-bit x86
0x10008 S390EP is a kernel for s390
0 \x7fELF\2\2\1\0\0\0\0\0\0\0\0\0\0\2\0\x15 is a kernel for powerpc
0 \x7fELF\2\1\1\0\0\0\0\0\0\0\0\0\2\0\xb7 use arch/arm64/boot/Image
END
}

@test "a folder with contents is left alone" {
    mkdir out && echo mine >out/notes
    run -2 boot
    [[ $output == *'not empty'* && ! -e arguments && $(ls -A out) == notes ]]
}

@test "the guest's init does nothing on a host" {
    run -2 "$BUILD/vdsobench-init"
    [[ $output == *'first process of a guest'* ]]
}
