#!/usr/bin/env bats
# The structure check of `make lint` finds each kind of breach.
load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p util workloads harness/worker results/{stats,import} report
    printf '#pragma once\nenum verdict { SAME };\nint gate_find(void);\n' >results/stats/gate.h
    printf '#include "results/stats/gate.h"\n\nint gate_find(void)\n{\n}\n' >results/stats/gate.c
}

# finds FILE TEXT MESSAGE
finds() {
    printf '%b\n' "$2" >"$1"
    run -1 "$ROOT/.ci/structure.py" . getppid empty-loop
    [[ $output == *"$3"* ]]
    rm "$1"
}

@test "a tree that keeps the rules passes" {
    printf '#include "results/stats/gate.h"\n/* "getppid" */\nstatic int own(void)\n{\n}\n' >report/a.c
    echo 'const char *name = "getppid";' | tee workloads/a.c >results/import/a.c
    run -0 "$ROOT/.ci/structure.py" . getppid empty-loop
    [ -z "$output" ]
}

@test "includes point one way" {
    finds results/a.c '#include "report/table.h"' 'results/ may not include report/table.h'
    finds report/a.c '#include "harness/run.h"' 'report/ may not include harness/run.h'
    finds results/stats/a.c '#include "results/result.h"' 'results/stats/ may not include'
    finds workloads/a.c '#include "util/text.h"' 'workloads/ may not include util/text.h'
    finds harness/worker/a.c '#include <glib.h>' 'needs libc alone, not glib.h'
}

@test "a circle is found, also when it closes through a .c file" {
    echo '#include "results/stats/pool.h"' >>results/stats/gate.c
    finds results/stats/pool.c '#include "results/stats/gate.h"' 'a circle of includes'
}

@test "a function has its module's prefix and is declared in its own header" {
    finds results/stats/pool.c 'bool equal(int a,\n           int b)\n{\n}' 'equal() lacks the prefix pool_'
    finds results/stats/pool.c 'int pool_size(void)\n{\n}' 'pool_size() is not declared in its own'
    finds results/stats/pool.h 'static inline int known(void)\n{\n}' 'known() lacks the prefix'
}

@test "a name that a header defines has no second meaning" {
    finds report/a.c 'enum verdict { GOOD };' 'verdict is defined in'
    finds report/a.c 'enum answer { OTHER, SAME };' 'SAME is defined in'
    finds report/a.c 'static const double SAME = 1.25;' 'SAME is defined in'
}

@test "a case is not known by its name" {
    finds report/a.c 'bool a = is("getppid");' 'names the case getppid'
    finds harness/a.c 'bool a = is("empty-loop,other");' 'names the case empty-loop'
}
