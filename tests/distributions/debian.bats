#!/usr/bin/env bats
# The README's command and the playbook in another Debian release, from a bare tree. The tests
# share the tree, and each installs and builds what it lacks.
load ../common

setup() {
    ((EUID == 0)) || skip "needs root"
}

in_tree() {
    "$BATS_TEST_DIRNAME/tree.sh" "$BATS_FILE_TMPDIR/tree" "${DEBIAN_RELEASE:-trixie}" "$@"
}

as_nobody() {
    in_tree setpriv --reuid=65534 --regid=65534 --clear-groups env HOME=/tmp "$@"
}

@test "the README's command measures and reports where there was not even make" {
    run -0 in_tree sh -c '! command -v make && ! command -v cc'
    run -0 in_tree ./bootstrap run
    grep -E '^clock-gettime-monotonic +[^ ]*[0-9]' <<<"$output"
    report=$BATS_FILE_TMPDIR/tree$(sed -n 's/^Report: //p' <<<"$output")
    grep -q '<html' "$report"
    [ -n "$(find "$(dirname "$report")" -name '*.png' -size +1k)" ]
}

@test "an ordinary user can run, compare and ask the doctor" {
    in_tree ./bootstrap -s all
    for phase in before after; do
        as_nobody build/vdsobench run --time 0.5 --case clock-gettime-monotonic,getppid -o /tmp/$phase
    done
    as_nobody build/vdsobench compare /tmp/before /tmp/after --threshold 1000 --floor 10000 -o /tmp/report
    grep -q '<html' "$BATS_FILE_TMPDIR/tree/tmp/report/index.html"
    # Whether this machine is on the fast path is not the release's doing.
    run as_nobody build/vdsobench doctor --format json
    [[ $status == [013] && $output == *'"linkage": "dynamic"'* ]]
}

@test "the playbook passes its tests with the release's Ansible and OpenSSH" {
    run -0 in_tree ./bootstrap test-fleet
}
