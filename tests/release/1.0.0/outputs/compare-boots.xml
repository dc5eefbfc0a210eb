<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="vdsobench compare" tests="8" failures="5" errors="0" skipped="0">
  <testsuite name="off → on" tests="8" failures="5" errors="0" skipped="0">
    <testcase classname="vdsobench.rows" name="clock-gettime-monotonic by syscall"><failure type="slower" message="slower: 689 → 990 cycles, +43.6 ±2.2%">slower: 689 → 990 cycles, +43.6 ±2.2%</failure></testcase>
    <testcase classname="vdsobench.rows" name="getpid by libc"><failure type="slower" message="slower: 597 → 900 cycles, +50.8 ±2.4%">slower: 597 → 900 cycles, +50.8 ±2.4%</failure></testcase>
    <testcase classname="vdsobench.rows" name="getpid by syscall"><failure type="slower" message="slower: 603 → 895 cycles, +48.5 ±2.3%">slower: 603 → 895 cycles, +48.5 ±2.3%</failure></testcase>
    <testcase classname="vdsobench.rows" name="getppid by libc"><failure type="slower" message="slower: 601 → 903 cycles, +50 ±5%">slower: 601 → 903 cycles, +50 ±5%</failure></testcase>
    <testcase classname="vdsobench.rows" name="getppid by syscall"><failure type="slower" message="slower: 597 → 899 cycles, +50.5 ±2.9%">slower: 597 → 899 cycles, +50.5 ±2.9%</failure></testcase>
    <testcase classname="vdsobench.rows" name="clock-gettime-monotonic by libc"><system-out>same: 89.9 → 89.7 cycles, -0.2 ±1.3%</system-out></testcase>
    <testcase classname="vdsobench.rows" name="clock-gettime-monotonic by vdso"><system-out>same: 90.2 → 89.8 cycles, -0.4 ±1.3%</system-out></testcase>
    <testcase classname="vdsobench.rows" name="getrandom-16 by vdso"><system-out>same: 99.9 → 99.6 cycles, -0.3 ±1.3%</system-out></testcase>
  </testsuite>
</testsuites>
