#!/usr/bin/env bats
# The parts of `make bench-service` that need no Redis.
load ../harness/run

PROTECT=$BUILD/tests/bench/protect

@test "the launcher applies the condition that it is given, and no other" {
    need_seccomp
    state() { "$PROTECT" "$1" grep -E '^(Seccomp_filters|SpeculationIndirectBranch)' /proc/self/status | cut -f2 | paste -sd/; }
    IFS=/ read -r filters branches < <(state plain)
    [ -n "$branches" ] || skip "this kernel does not show them"
    [ "$(state seccomp-args)" = "$((filters + 1))/$branches" ]
    run -2 "$PROTECT" ssbd true
    if [ "$branches" = "conditional enabled" ]; then
        [ "$(state ibpb)" = "$filters/conditional disabled" ]
    else
        run -2 "$PROTECT" ibpb true
    fi
}

@test "the added time has Student's interval over the rounds, and a verdict says if it is sure" {
    PYTHONPATH=$BATS_TEST_DIRNAME/service run -0 python3 -B - <<'END'
from service import *
def batches(*ns): return [Usage(each, 0, 0, 0, 1) for each in ns]
rounds = [{"plain": batches(50, 70, 60), "ibpb": batches(50 + ns, 70 + ns, 9000)} for ns in (980, 1000, 1020)]
measured = added(rounds, "ibpb", lambda use: use.cpu_ns)
print(shown(measured))
for ns in (1000, 920, 880, 500):
    print(*judged(Estimate(ns, ns - 5, ns + 5), measured)[1:])
END
    [ "$output" = "+1,000 ±50
+0% yes yes
-8% yes yes?
-12% yes no?
-50% no no" ]
}
