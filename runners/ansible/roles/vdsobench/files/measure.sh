#!/bin/sh
# Usage: measure.sh HOST LABEL SAMPLES TIMEOUT VERIFY-OPTIONS RUN-OPTIONS
# On the host, beside builds/: prints the files to fetch as a base64 archive, or fails with
# the reason on the first line of standard error.
set -euf
host=$1 label=$2 samples=$3 seconds=$4 verify_options=$5 run_options=$6

refuse() {
    echo "$*" >&2
    exit 2
}

# By name, not by trial: binfmt_misc may run a foreign build, and its times would be an emulator's.
enter_build() {
    machine=$(uname -m)
    case $machine in
    x86_64) fitting='x86_64 i686' ;;
    i?86) fitting=i686 ;;
    aarch64) fitting='aarch64 arm' ;;
    arm*) fitting=arm ;;
    *) fitting=$machine ;;
    esac
    for architecture in $fitting other; do
        if cd "builds/$architecture" 2>/dev/null; then return; fi
    done
    refuse "this host is $machine, and the programs are for $(cd builds && set +f && echo *):" \
        "add a build for $machine to vdsobench_programs"
}

# step OUTPUT COMMAND [OPTION]...: a finding is no failure; the fetched files hold it.
step() {
    output=$1 status=0
    shift
    timeout -k 5 "$seconds" ./vdsobench-static "$@" >"$output" 2>errors || status=$?
    case $1:$status in
    *:0 | doctor:[13] | verify:1) return ;;
    *:124) echo "vdsobench $1 did not end within $seconds s" ;;
    *) echo "vdsobench $1 ended with status $status: $(tail -n 1 errors)" ;;
    esac >&2
    cat errors >&2
    exit 2
}

enter_build
# Not through timeout, which hands a file that the kernel refuses to the shell as a script.
./vdsobench-static --version >/dev/null 2>errors ||
    refuse "vdsobench cannot start on $(uname -srm); name a build for it in vdsobench_programs:" \
        "$(tail -n 1 errors)"

step doctor.json doctor --format json
eval "step verify.ktap verify $verify_options"
eval "set -- $run_options"
[ "$samples" = yes ] || set -- "$@" --no-samples
step /dev/null run --label "$label" "$@" --host "$host" -o result

mv doctor.json verify.ktap result
[ "$samples" = yes ] || rm -f result/rows.csv result/latencies.csv
tar -czf result.tar.gz -C result .
# Login scripts may print too, so the archive's lines are marked.
base64 <result.tar.gz | sed 's/^/vdsobench:/'
