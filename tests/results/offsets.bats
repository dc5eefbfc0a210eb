#!/usr/bin/env bats
# Damaged or contradictory steps, skews and offsets are refused, with the line and the cause.
load ../common

KEY=clock-gettime-monotonic,libc,plain,native,auto,1

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir r
    printf '%s\n' key,value format,1 >r/meta.csv
    with_readings 10,grid,0,900,1100,5
}

with_readings() {
    printf '%s\n' case,path,condition,worker,cpu,threads,status,ns,quality,entry,step_ns,step_kind,equal_share,skew_ns_lo,skew_ns_hi,skew_backwards \
        "$KEY,ok,20,fixed,user,$1" >r/summary.csv
}

with_offsets() {
    printf '%s\n' case,path,condition,worker,cpu,threads,first_cpu,second_cpu,offset_ns,offset_ns_lo,offset_ns_hi,readings,backwards,back_ns \
        "${@/#/$KEY,}" >r/offsets.csv
}

is_refused() {
    run -2 vdsobench report r --format json
    [[ $output == *"$1"* ]] || { echo "$output" && false; }
}

@test "a sound, a skewed and an unmeasured pair load" {
    with_offsets 0,1,-5,-100,90,10,0,0 0,2,1000,900,1100,10,5,910 1,2,,,,0,0,0
    [ "$(vdsobench report r --format json | jq -c '[.results[0].offsets[].offset_ns]')" = '[-5,1000,null]' ]
}

@test "a line of offsets.csv that cannot be true" {
    while IFS='|' read -r line cause; do
        with_offsets 0,1,0,-90,90,10,0,0 "$line"
        is_refused "offsets.csv:3: $cause"
    done <<'LINES'
1,0,0,-90,90,10,0,0|a duplicate of the pair on line 2
2,2,0,-90,90,10,0,0|first_cpu and second_cpu are both 2
0,,0,-90,90,10,0,0|second_cpu is "": expected a whole number
0,2,0,90,-90,10,5,100|offset_ns_lo is above offset_ns_hi
0,2,95,-90,90,10,0,0|offset_ns is 95, outside its own interval
0,2,0,,90,10,0,0|offset_ns, offset_ns_lo and offset_ns_hi must be all filled or all empty
0,2,0,-90,90,0,0,0|the pair has an offset, but readings is 0
0,2,1000,900,1100,10,0,0|the offset's bounds leave out 0, but backwards is 0
0,2,1000,900,1100,10,11,910|backwards is 11, but readings is only 10
0,2,0,-90,90,10,0,7|backwards is 0, but back_ns is 7
0,2,0,-90,90,10,0,|back_ns is empty
LINES
}

@test "offsets that the summary or the line count contradicts" {
    with_offsets 0,2,1000,900,1100,10,5,910
    with_readings 10,grid,0,0,100,0
    is_refused "offsets.csv:2: backwards is 5, but summary.csv says that skew_backwards is 0"
    KEY=time,libc,plain,native,auto,1 with_offsets 0,1,0,-90,90,10,0,0
    is_refused "offsets.csv:2: summary.csv has no such row"
    with_offsets 0,1,0,-90,90,10,0,0
    printf '%s\n' key,value offsets,2 format,1 >r/meta.csv
    is_refused "1 data lines, but meta.csv says offsets is 2"
    rm r/{meta,summary}.csv
    is_refused "is an incomplete result: it has offsets.csv but no meta.csv"
}

@test "a step or a skew that cannot be true" {
    with_readings 10,,0,0,100,0
    is_refused "summary.csv:2: step_ns is 10, but step_kind is empty"
    with_readings 10,grid,1.5,0,100,0
    is_refused "summary.csv:2: equal_share is 1.5: expected a share from 0 to 1"
    with_readings 10,grid,0,200,100,5
    is_refused "summary.csv:2: skew_ns_lo is above skew_ns_hi"
}

@test "the playbook takes offsets.csv from a host's archive" {
    with_offsets 0,1,0,-90,90,10,0,0
    echo text | tee r/verify.ktap >r/doctor.json
    tar -cz -C r . | base64 | sed 's/^/vdsobench:/' |
        sh "$ROOT/runners/ansible/roles/vdsobench/files/store.sh" fetched/host result
    cmp r/offsets.csv fetched/host/offsets.csv
}
