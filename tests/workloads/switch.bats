#!/usr/bin/env bats
# switch-threads, which needs a partner, in every kind of run.
load ../harness/run

@test "it is measured when named, and a switch is half a round trip" {
    quick --case switch-threads,getppid --latency --events context-switches
    [ "$(summary '' status)" = ok ]
    [ "$(summary 'case=switch-threads' path)" = syscall ]
    [ "$(summary 'case=switch-threads' crossing)" = switch ]
    [ "$(summary 'case=switch-threads' first_call_ns)" != "" ]
    grep -q '^switch-threads ' table
    switches=$(query counters 'case=switch-threads' per_call)
    [ -n "$switches" ] || skip "context switches cannot be counted"
    awk -v switches="$switches" 'BEGIN { exit !(switches > 0.9 && switches < 1.4) }'
}

@test "no glob chooses it, and list shows it" {
    rejects "no case matches 'switch-*'" --case 'switch-*'
    run -0 vdsobench list
    grep -Eq '^  switch-threads +syscall$' <<<"$output"
}

@test "the entry probe starts a partner of its own" {
    need_seccomp
    quick --case switch-threads
    [ "$(summary '' entry)" = kernel ]
}

@test "it shares no worker with another row" {
    quick --case getppid,switch-threads --path syscall
    [ -z "$(comm -12 <(query samples row=0 process | xargs -n1 | sort) \
        <(query samples row=1 process | xargs -n1 | sort))" ]
}

@test "the partner's time is no preemption" {
    vdsobench run -o r --case switch-threads --method fixed --iterations 400 --repeats 40
    [ "$(query samples '' calls)" = 400 ]
    [ "$(query samples 'preempted=0' row)" = 0 ]
}

@test "it works with several threads and under every condition" {
    quick --case switch-threads --threads 1,2 --condition all
    [ "$(summary 'status=failed' condition)" = "no such line" ]
    [ "$(summary 'condition=plain threads=1' status)" = ok ]
    [[ $(summary 'status=unavailable' reason_code) =~ ^(condition ?|placement ?|no such line)+$ ]]
}

@test "it works in every worker, and passes its check" {
    for worker in native static musl i386; do
        [ $worker = native ] || need_worker $worker
        rm -rf r
        quick --case switch-threads --worker $worker
        [ "$(summary '' status)" = ok ]
        run -0 vdsobench verify --case switch-threads --worker $worker
        [ "${lines[2]}" = "ok 1 switch-threads syscall result" ]
    done
}

@test "the table says what a call is, and a glob that misses it says why" {
    rejects "(a glob matches only the chosen suites: add --suite crossings)" --case 'switch*'
    quick --case switch-threads
    grep -q "For switch-threads, a call is one context switch" table
    run -1 grep -q "Speed-up" table
}
