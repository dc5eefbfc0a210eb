#!/usr/bin/env bats
# What the record says of audit, stack randomisation, security modules and ftrace in real kernels.

load guests

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    make -s -C "$ROOT" custom-worker BUILD="$BUILD" FAMILIES=tests/families/auditing.c \
        CUSTOM_WORKER="$PWD/worker"
    local with_config=("$KERNEL_6_12".boot/vmlinuz-*)
    local common=(--smp 1 -- --time 0.05 --case getppid --path syscall --worker ./worker)
    start_guest usual --kernel "${with_config[0]}" "${common[@]}"
    start_guest audited --kernel "${with_config[0]}" --append \
        'audit=1 test_audit_rules=calls randomize_kstack_offset=off trace_event=raw_syscalls:sys_exit' \
        "${common[@]}"
    start_guest never --kernel "$KERNEL_6_12" --append 'audit=1 test_audit_rules=never' "${common[@]}"
    start_guest by-user --kernel "$KERNEL_6_1" --append 'audit=on test_audit_rules=by-user' "${common[@]}"
    start_guest off --kernel "$KERNEL_6_1" --append \
        'audit=0 apparmor=0 randomize_kstack_offset=0' "${common[@]}"
    wait
}

# facts NAME KEY=GLOB...
facts() {
    exited "$1" 0
    local fact value
    for fact in "${@:2}"; do
        value=$(meta "$1" "${fact%%=*}")
        echo "$1: ${fact%%=*} is '$value'"
        # shellcheck disable=SC2053 # a glob
        [[ $value == ${fact#*=} ]] || return
    done
}

@test "Debian's kernel randomises its stack, and has audit off until something turns it on" {
    facts usual kernel.stack_randomisation=on kernel.audit=off kernel.audit_rules=0 process.audit= \
        'kernel.config=*MITIGATION_RETPOLINE*AUDITSYSCALL*HZ=250*' kernel.ftrace=none \
        'kernel.lsm=*capability*apparmor*' 'process.lsm=AppArmor unconfined' \
        process.traced=no process.namespaces=none worker.worker.rseq=yes
}

@test "audit=1 gives tasks a context, unless a rule says never" {
    facts audited kernel.audit=on process.audit=yes kernel.audit_rules=2
    facts never kernel.audit=on process.audit=no kernel.audit_rules=0
    facts by-user kernel.audit=on process.audit=
    facts off kernel.audit=off process.audit=no
}

@test "without its configuration, only the boot option off settles stack randomisation" {
    facts audited kernel.stack_randomisation=off
    facts never kernel.config= kernel.stack_randomisation=
    facts off kernel.config= kernel.stack_randomisation=off
}

@test "ftrace's system call events and a disabled security module show" {
    facts audited kernel.ftrace=raw_syscalls
    facts off 'kernel.lsm=*capability*' 'kernel.lsm=!(*apparmor*)' process.lsm=
}

@test "compare names what changed, and not what one side could not read" {
    run -0 vdsobench compare --format json usual audited
    [[ $(jq -r '[.differences[].key] | join(" ")' <<<"$output") == \
        'kernel.ftrace kernel.audit kernel.audit_rules kernel.stack_randomisation kernel.options' ]]
    run -0 vdsobench compare --format json usual never
    [[ $(jq -r '[.differences[].key] | join(" ")' <<<"$output") == 'kernel.audit kernel.options' ]]
}
