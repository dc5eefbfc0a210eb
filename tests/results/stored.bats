#!/usr/bin/env bats
# What a result says of itself: traits, reason codes, each estimate's error, the method's revision.
load ../harness/run

# without FILE COLUMN: cuts off that column and all later ones.
without() {
    python3 -c '
import csv, sys
lines = list(csv.reader(open(sys.argv[1])))
csv.writer(open(sys.argv[1], "w")).writerows(line[:lines[0].index(sys.argv[2])] for line in lines)' "$@"
}

described() {
    vdsobench report "$1" --format json |
        jq -c '.results[0].rows[] | [.case, .path, .worker, .suite, .crossing, .traits, .bytes, .reason_code, .revision]'
}

@test "every interval is its own standard error times Student's t at its own degrees of freedom" {
    cp -r "$BATS_TEST_DIRNAME/version-1" r
    vdsobench summarize r
    python3 - <<'END'
import csv, math

def upper_tail(t, dof, steps=2000):
    scale = math.exp(math.lgamma((dof + 1) / 2) - math.lgamma(dof / 2)) / math.sqrt(dof * math.pi)
    points = ((i + 0.5) * t / steps for i in range(steps))
    return 0.5 - sum(scale * (1 + x * x / dof) ** (-(dof + 1) / 2) for x in points) * t / steps

rows = [row for row in csv.DictReader(open("r/summary.csv")) if row["ns"]]
for name in "ns cycles ns_mean cycles_mean stall_pct added_ns added_cycles added_pct".split():
    having = [row for row in rows if row[name]]
    assert len(having) >= 5, name
    for row in having:
        t = (float(row[name + "_hi"]) - float(row[name])) / float(row[name + "_se"])
        assert abs(upper_tail(t, float(row[name + "_dof"])) - 0.025) < 1e-4, (name, row)
assert any(row["ns_dof"] != row["cycles_dof"] for row in rows)
assert {row["revision"] for row in rows} == {"1"}
END
}

@test "compare uses the stored error, not one decoded from the interval" {
    synthesize base --run-noise 0.002
    synthesize new --run-noise 0.002 --slowdown 0.2
    run -1 vdsobench compare base new
    python3 - <<'END'
import csv
rows = list(csv.DictReader(open("new/summary.csv")))
for row in rows:
    for name in "cycles", "cycles_mean":
        row[name + "_se"], row[name + "_dof"] = row[name], 9
    row["stall_pct_se"], row["stall_pct_dof"] = 100, 9
writer = csv.DictWriter(open("new/summary.csv", "w"), rows[0])
writer.writeheader()
writer.writerows(rows)
END
    run -3 vdsobench compare base new
}

@test "an interval that was edited to be wider holds, whatever the stored error says" {
    cp -r "$BATS_TEST_DIRNAME/version-1" r
    vdsobench summarize r
    cp -r r wide
    python3 - <<'END'
import csv
rows = list(csv.DictReader(open("wide/summary.csv")))
rows[0]["ns_hi"] = 5000
writer = csv.DictWriter(open("wide/summary.csv", "w"), rows[0])
writer.writeheader()
writer.writerows(rows)
END
    vdsobench compare r wide --format json >out || true
    jq -e '.rows[] | select([.case, .path, .condition] == ["clock-gettime-monotonic", "libc", "plain"]).change_hi > 2000' out
}

@test "the table fills in only what a row lacks" {
    quick --case getppid,switch-threads --path syscall
    described r >stored
    sed -i 's/,calls,syscall,[a-z -]*,/,calls,syscall,,/; s/,crossings,/,,/' r/summary.csv
    described r | diff <(sed 's/"crossings"/""/' stored) -
}

@test "a run records the method's revision, and an import has none" {
    quick --case getppid
    [ "$(meta method.revision) $(summary 'case=*' revision)" = '2 2' ]
    echo 'clock-gettime-monotonic:    vdso: 23 nsec/call' >post
    vdsobench import post -o imported
    [ "$(described imported | jq -c '[.[3], .[7], .[8]]')" = '["calls","none",null]' ]
}

@test "the table for older results gives every row the traits and the code that the workers give" {
    local workers=native worker
    for worker in musl i386; do
        if vdsobench list | grep -qE "^  $worker +[^u ]"; then workers+=,$worker; fi
    done
    vdsobench run -o r --method fixed --iterations 1 --repeats 1 --case '*' --worker "$workers" \
        --path libc,vdso,syscall,inline,int80,vsyscall >table
    described r | jq -c '.[:-1]' >stored
    (($(wc -l <stored) > 100))
    without r/summary.csv ns_se
    described r | jq -c '.[:-1]' | diff stored -
}
