<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="vdsobench compare" tests="8" failures="5" errors="2" skipped="0">
  <testsuite name="before → after" tests="8" failures="5" errors="2" skipped="0">
    <testcase classname="vdsobench.hosts" name="node06"><failure type="verify-failed" message="verify-failed: verify failed in NEW">verify-failed: verify failed in NEW
Cannot pass: verify failed in NEW: not ok 2 time vdso result.
Same: 4 rows, within 5% or 2 ns, whichever is more.</failure></testcase>
    <testcase classname="vdsobench.hosts" name="node04"><failure type="fallback" message="fallback: clock-gettime-monotonic falls back, tsc → hpet">fallback: clock-gettime-monotonic falls back, tsc → hpet
Fallback from user space to the kernel: clock-gettime-monotonic by libc and clock-gettime-monotonic by vdso; at worst 30.0 → 1232 ns, +4008 ±17%; clocksource tsc → hpet.
Slower: clock-gettime-monotonic by syscall, 230 → 1230 ns, +434.1 ±2.6%.
Same: 1 row, within 5% or 2 ns, whichever is more.
What changed on the machine
clocksource: tsc → hpet</failure></testcase>
    <testcase classname="vdsobench.hosts" name="node01"><failure type="slower" message="slower: system calls are slower; changed: meltdown">slower: system calls are slower; changed: meltdown
Slower: getppid by syscall, 600 → 900 cycles, +49.9 ±2.3%.
Slower: clock-gettime-monotonic by syscall, 691 → 990 cycles, +43.4 ±0.8%.
Same: 2 rows, within 5% or 2 ns, whichever is more.
What changed on the machine
meltdown: Not affected → Mitigation: PTI</failure></testcase>
    <testcase classname="vdsobench.hosts" name="node02"><failure type="slower" message="slower: system calls are slower; changed: meltdown">slower: system calls are slower; changed: meltdown
Slower: getppid by syscall, 599 → 900 cycles, +50.3 ±2.3%.
Slower: clock-gettime-monotonic by syscall, 690 → 988 cycles, +43.3 ±0.7%.
Same: 2 rows, within 5% or 2 ns, whichever is more.
What changed on the machine
meltdown: Not affected → Mitigation: PTI</failure></testcase>
    <testcase classname="vdsobench.hosts" name="node03"><failure type="slower" message="slower: system calls are slower; changed: meltdown">slower: system calls are slower; changed: meltdown
Slower: getppid by syscall, 599 → 901 cycles, +50.2 ±2.3%.
Slower: clock-gettime-monotonic by syscall, 690 → 988 cycles, +43.4 ±0.9%.
Same: 2 rows, within 5% or 2 ns, whichever is more.
What changed on the machine
meltdown: Not affected → Mitigation: PTI</failure></testcase>
    <testcase classname="vdsobench.hosts" name="node07"><error type="missing" message="missing: missing from NEW">missing: missing from NEW
Cannot pass: missing from NEW: unreachable.</error></testcase>
    <testcase classname="vdsobench.hosts" name="node05"><error type="inconclusive" message="inconclusive: a run was noisy; measure again">inconclusive: a run was noisy; measure again
Inconclusive: clock-gettime-monotonic by syscall, getppid by syscall, clock-gettime-monotonic by libc and 1 more; a run was noisy; measure again on a quieter core, or with a longer --time.</error></testcase>
    <testcase classname="vdsobench.hosts" name="node08"><system-out>same: unchanged</system-out></testcase>
  </testsuite>
</testsuites>
