<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="vdsobench compare" tests="14" failures="1" errors="0" skipped="1">
  <testsuite name="quiet-1 → quiet-2" tests="14" failures="1" errors="0" skipped="1">
    <testcase classname="vdsobench.host" name="not rebooted"><failure type="not-rebooted" message="not-rebooted">not-rebooted</failure></testcase>
    <testcase classname="vdsobench.rows" name="clock-gettime-monotonic by libc"><system-out>same: 88.2 → 88.2 cycles, +0.01 ±0.21%</system-out></testcase>
    <testcase classname="vdsobench.rows" name="clock-gettime-monotonic by vdso"><system-out>same: 85.1 → 85.1 cycles, -0.01 ±0.18%</system-out></testcase>
    <testcase classname="vdsobench.rows" name="clock-gettime-monotonic by syscall"><system-out>same: 1734 → 1739 cycles, +0.3 ±1.5%</system-out></testcase>
    <testcase classname="vdsobench.rows" name="clock-gettime-thread-cputime by libc"><system-out>same: 3047 → 3047 cycles, 0.0 ±1.0%</system-out></testcase>
    <testcase classname="vdsobench.rows" name="clock-gettime-thread-cputime by vdso"><system-out>same: 3021 → 3018 cycles, -0.1 ±1.0%</system-out></testcase>
    <testcase classname="vdsobench.rows" name="clock-gettime-thread-cputime by syscall"><system-out>same: 3021 → 3020 cycles, 0.0 ±1.0%</system-out></testcase>
    <testcase classname="vdsobench.rows" name="getrandom-16 by libc"><system-out>same: 2237 → 2239 cycles, +0.1 ±0.7%</system-out></testcase>
    <testcase classname="vdsobench.rows" name="getrandom-16 by vdso"><system-out>same: 150 → 150 cycles, +0.10 ±0.22%</system-out></testcase>
    <testcase classname="vdsobench.rows" name="getrandom-16 by syscall"><system-out>same: 2247 → 2247 cycles, 0.0 ±0.6%</system-out></testcase>
    <testcase classname="vdsobench.rows" name="getppid by libc"><system-out>same: 1428 → 1430 cycles, +0.2 ±1.2%</system-out></testcase>
    <testcase classname="vdsobench.rows" name="getppid by syscall"><system-out>same: 1437 → 1440 cycles, +0.2 ±1.7%</system-out></testcase>
    <testcase classname="vdsobench.rows" name="empty-loop by libc"><system-out>same: 1.41 → 1.39 cycles, -1 ±7%</system-out></testcase>
    <testcase classname="vdsobench.rows" name="clock-gettime-realtime-alarm by libc"><skipped message="skipped: measured on neither side">skipped: measured on neither side</skipped></testcase>
  </testsuite>
</testsuites>
