#!/usr/bin/env bats
# `history` on made-up nights: its findings, its formats and its exit status.
# shellcheck disable=SC2016 # backquotes are meant as text
load ../common
load compare

# nights FIRST LAST OPTION...: results in n/, where day 1 is 1 November 2025.
nights() {
    local day date
    for ((day = $1; day <= $2; day++)); do
        printf -v date '2025-11-%02d' "$day"
        synthesize "${INTO:-n}/$date" --label "build-$((9000 - day))" --boot-noise 0.004 \
            --meta "date=${date}T02:00:00Z,kernel.release=6.12.9" "${@:3}"
    done
}

as_first_revision() {
    for folder; do
        sed -i /^method.revision,/d "$folder/meta.csv"
        edit_cells "$folder" '*' 'row["revision"] = row["revision"] and "1"'
    done
}

# json FILTER OPTION...
json() {
    vdsobench history --format json "${@:2}" n | jq -cr "$1"
}

# Each finding as "RESULT VERDICT ROWS".
findings() {
    json '.steps | group_by(.finding) | map("\(.[0].result) \(.[0].verdict) \(length)") | join(", ")'
}

@test "rows that rise together are one finding, with its day and what changed" {
    nights 1 10
    nights 11 20 --entry 66 --meta kernel.release=6.12.10
    run -0 vdsobench history n
    [[ $(tr -s ' \n' ' ' <<<"$output") == *"Slower: getppid by libc, +1"[01].?*" ±0."*"% from 11 November, with kernel 6.12.9 → 6.12.10 ("* ]]
    [ "$(findings)" = "2025-11-11 slower 51" ]
    [ "$(json '.steps[] | select(.case == "getppid" and .path == "libc") |
        [.change_pct_lo < 11, .change_pct_hi > 11, .unit, .label, .base_kernel, .kernel]')" = \
        '[true,true,"cycles","build-8989","6.12.9","6.12.10"]' ]
    run -0 vdsobench history --format csv n
    [ "${#lines[@]}" = 52 ]
    [[ ${lines[0]} == case,path,condition,worker,cpu,threads,result,verdict,change_pct,* ]]
    run -0 vdsobench history --format markdown n
    says "Verdict on the newest result: same (exit status 0)"
    run -0 vdsobench report n
    says "use 'vdsobench history'"
    [[ $output != *"The bill"* && $output != *"no mitigation differs"* ]]
    run -0 vdsobench report n/2025-11-0[12]
    [[ $output != *history* ]]
}

@test "a rise fails until it is a level, and a lone outlier is no step" {
    nights 1 10
    nights 11 11 --case getppid --slowdown 0.2
    run -1 vdsobench history n
    says "too recent to be a level"
    [ "$(json '.steps | map([.case, .result, .confirmed]) | unique')" = '[["getppid","2025-11-11","no"]]' ]
    run -0 vdsobench history --threshold 25 n
    nights 12 12 --case getppid --slowdown 0.2
    run -1 vdsobench history n
    [ "$(findings)" = "2025-11-11 slower 3" ]
    nights 13 13 --case getppid --slowdown 0.2
    run -0 vdsobench history n
    [ "$(findings)" = "2025-11-11 slower 3" ]
    rm -r n/2025-11-1[23]
    nights 12 13
    run -0 vdsobench history n
    says "No step was found"
}

@test "two odd nights are no level, and do not blur the one around them" {
    nights 1 8
    nights 9 10 --case getppid --slowdown 0.2
    nights 11 12
    run -0 vdsobench history n
    nights 13 15 --case getpid --slowdown 0.075 --boot-noise 0
    run -1 vdsobench history n
    [ "$(json '.steps | map([.case, .result]) | unique')" = '[["getpid","2025-11-13"]]' ]
}

@test "the newest is judged against the level, and not against a dear night before it" {
    nights 1 8
    nights 9 9 --case getppid --slowdown 0.5
    nights 10 10 --case getppid --slowdown 0.1
    run -1 vdsobench history n
    says "Slower: getppid"
}

@test "a fallback and a lost row are steps, and fail for two results" {
    nights 1 4
    nights 5 5 --hpet
    run -1 vdsobench history n
    says "Fallback: clock-gettime-monotonic by libc enters the kernel"
    says "from 5 November, with clocksource tsc → hpet"
    nights 6 6 --hpet
    run -1 vdsobench history n
    nights 7 7 --hpet
    run -0 vdsobench history n
    run -3 vdsobench history --strict n
    nights 8 8 --hpet --old-kernel
    run -1 vdsobench history n
    says "is unavailable (the vDSO has no getrandom) from 8 November"
    [ "$(findings)" = "2025-11-05 fallback 12, 2025-11-05 slower 6, 2025-11-08 lost 4" ]
    nights 9 9 --hpet
    edit_rows n/2025-11-09 /^getppid/d
    run -3 vdsobench history n
    [[ $(findings) == *"2025-11-09 missing 3, 2025-11-09 new 4" ]]
}

@test "new stalls are a step of the mean" {
    nights 1 8
    nights 9 16 --case getppid --stall 0.2
    [ "$(json '.steps | map([.case, .result, .statistic, (.change_pct / 5 | round)]) | unique')" = \
        '[["getppid","2025-11-09","mean",4]]' ]
}

@test "another machine or revision is no regression, and has no level at first" {
    for change in cpu.model=Other machine_hash=4567 method.revision=2; do
        rm -rf n
        nights 1 4
        [[ $change != method* ]] || as_first_revision n/*
        nights 5 5 --slowdown 0.3 --meta $change
        run -3 vdsobench history n
        [[ $output != *"a side has"* ]]
        nights 6 8 --slowdown 0.3 --meta $change
        run -0 vdsobench history n
        [ "$(findings)" = "" ]
    done
    says "New levels from 5 November, with the method's revision 1 → 2"
    nights 9 9 --hpet
    as_first_revision n/2025-11-09
    run -1 vdsobench history n
}

@test "each host has its own verdict, until the others have gone on without it" {
    INTO=n/a nights 1 4 --meta host=a
    INTO=n/b nights 1 3 --meta host=b --slowdown 1
    INTO=n/b nights 4 4 --meta host=b --slowdown 1.5
    INTO=n/a nights 5 5 --meta host=a
    [ "$(json '[.exit_status, (.machines[] | .host, .newest.verdict)]')" = '[1,"a","same","b","slower"]' ]
    INTO=n/a nights 6 6 --meta host=a
    run -1 vdsobench history n
    INTO=n/a nights 7 7 --meta host=a
    [ "$(json '[.exit_status, (.machines[] | .presence, .newest.verdict, .last_verdict)]')" = \
        '[0,"present","same","same","absent",null,"slower"]' ]
    run -3 vdsobench history --strict n
    says "the verdict on that result, slower, no longer counts"
    mkdir n/b/2025-11-07
    echo unreachable >n/b/2025-11-07/failed.txt
    run -1 vdsobench history n
    [[ $output != *"gone on"* ]]
    rm -r n/b/2025-11-07
    INTO=n/a nights 8 18 --meta host=a
    [ "$(json '[.exit_status, .machines[1].presence]')" = '[0,"retired"]' ]
    run vdsobench history --strict n
    [[ $output != *stopped* ]]
}

@test "runners that are new every night are one machine, and a night's boots are one result" {
    for day in 1 2 3 4; do
        for boot in 1 2; do
            synthesize "n/job-$day/$boot" --entry $((day == 4 ? 200 : 0)) \
                --meta "date=2025-11-0${day}T02:0$boot:00Z,host=vm$day,machine_hash=$day,boot.count=2"
        done
    done
    [ "$(json '[.exit_status, .machines[].results]')" = '[1,["job-1","job-2","job-3","job-4"]]' ]
    rm -r n/job-4 n/job-3/2
    run -3 vdsobench history n
    says "it is unfinished"
}

@test "a newest result that is alone, damaged, empty, noisy or unverified does not pass" {
    mkdir n
    run -2 vdsobench history n
    says "no result in n"
    nights 1 1
    run -3 vdsobench history n
    says "nothing comes before it"
    nights 2 4
    run -0 vdsobench history n
    last=n/2025-11-05
    while read -r expected harm; do
        rm -rf n/2025-11-0[56]
        nights 5 5
        eval "$harm"
        run "-$expected" vdsobench history n
        nights 6 6
        run -0 vdsobench history n
    done <<HARMS
3 truncate -s 3000 $last/summary.csv
3 echo junk >$last/meta.csv
3 rm $last/summary.csv
3 rm $last/*
3 rm $last/*; echo log >$last/build.log
3 rm $last/*; touch $last/index.html $last/report.md
3 sed -i 's/^date,2025/date,1970/' $last/meta.csv
3 sed -i 's/^date,2025/date,2024/' $last/meta.csv
3 sed -i 's/^date,2025/date,2125/' $last/meta.csv
3 rm $last/*; echo unreachable >$last/failed.txt
3 sed -i 's/^date,.*/date,yesterday/' $last/meta.csv
3 nights 5 5 --quality noisy --slowdown 0.2
3 nights 5 5 --meta process.traced=yes
1 printf 'KTAP version 1\n1..1\nnot ok 1 clocks\n' >$last/verify.ktap
HARMS
}

@test "--order kernel sorts by version, whatever the dates" {
    day=0
    for kernel in 6.13 6.12.9 6.13-rc7 6.12.10 6.12.8 6.12.11; do
        day=$((day + 1))
        [[ $kernel == 6.13* ]] && added=10 || added=0
        nights $day $day --exact --case getppid --added "$added" --meta kernel.release=$kernel
    done
    [ "$(json '.machines[].results | map(.[-1:]) | add' --order kernel)" = 524631 ]
    run -0 vdsobench history --order kernel n
    says "from result 2025-11-03, with kernel 6.12.11 → 6.13-rc7"
    says "The latest by date, 2025-11-06, is not judged"
}

@test "one added instruction is a step, and unlike counts start new levels" {
    exact=(--exact --run-noise 0 --case getppid)
    nights 1 2 "${exact[@]}"
    nights 3 3 "${exact[@]}" --added 1
    run -0 vdsobench history n
    says "getppid by libc, +1 instruction (+0.17%) from 3 November"
    run -1 vdsobench history --threshold 0 n
    nights 4 4 "${exact[@]}" --added 200 --meta boot.qemu=8.2.0
    run -3 vdsobench history n
    says "New levels from 4 November, with QEMU 7.2.0 → 8.2.0"
    nights 5 5 "${exact[@]}" --added 200 --meta boot.qemu=8.2.0
    run -0 vdsobench history --threshold 0 n
    [ "$(findings)" = "2025-11-03 slower 3" ]
}

@test "a count that varies makes a level in one result, and a smaller change widens its error" {
    nights 1 1 --exact --run-noise 0 --case getrandom-4096 --slowdown 0.2
    nights 2 2 --exact
    nights 3 3 --exact --case getrandom-4096 --slowdown 0.1
    [ "$(findings)" = "2025-11-02 faster 3, 2025-11-03 slower 3" ]
    [ "$(json '.machines[].newest.counts.slower')" = 3 ]
    nights 1 1 --exact --run-noise 0 --case getrandom-4096 --slowdown 0.019
    nights 3 3 --exact --case getrandom-4096 --slowdown 0.055
    [ "$(json '.machines[].newest.counts.inconclusive')" = 1 ]
}

@test "emulated times are not judged, but their entry is" {
    nights 1 3 --quality emulated
    nights 4 6 --quality emulated --slowdown 3
    run -0 vdsobench history n
    says "Judged: 0 of 96 rows by cost and 96 by entry"
    nights 7 7 --quality emulated --hpet
    [ "$(json '[.exit_status, (.steps | map([.verdict, .change_pct]) | unique)]')" = '[1,[["fallback",null]]]' ]
}

@test "the page plots the row that leads a finding, and names stay text" {
    nights 1 3 --meta 'host=<b>`touch x`'
    nights 4 6 --meta 'host=<b>`touch x`' --case getrandom-256 --slowdown 0.5
    for folder in n/*; do edit_rows "$folder" '/^\(case\|getrandom-256\),/!d'; done
    mv n/2025-11-04 "n/'<i>\`touch x\`"
    run -0 vdsobench history n -o n/page
    [ "$(echo n/page/*.svg | wc -w)" = 1 ]
    grep -q '>getrandom-256 by ' n/page/*.svg
    grep -Eq '>\+(49|5[01])\.[0-9]*%' n/page/*.svg
    grep -q '>2025-11-04' n/page/*.svg
    grep -qF '&lt;b&gt;' n/page/index.html
    [ -z "$(find . -name x)" ]
    run -0 vdsobench history n
    [[ $output != *"Left out"* ]]
}

@test "a copy of a result counts once" {
    nights 1 3 --exact
    nights 4 4 --exact --case getppid --added 100
    cp -a n/2025-11-04 n/latest
    run -1 vdsobench history n
    says "latest: it is a copy of 2025-11-04"
}

@test "a folder beside the results is an unfinished night, unless it is hidden or a page" {
    nights 1 3
    mkdir -p n/.git/objects/12 n/logs n/2025-11-03/notes
    touch -d 2020-01-01 n/logs
    run -0 vdsobench history n
    mkdir n/build-next
    run -3 vdsobench history n
    says "(exit status 3). Not judged: build-next; its folder holds no result."
    [[ $output != *Judged:* ]]
}

@test "a row that returns is judged against its last level" {
    nights 1 5 --exact
    for day in 4 5; do edit_rows "n/2025-11-0$day" /^getppid/d; done
    nights 6 6 --exact --case getppid --added 300
    [ "$(json '[.exit_status, .machines[].newest.counts.slower]')" = '[1,3]' ]
    nights 6 6 --exact --hpet
    for day in 4 5; do edit_rows "n/2025-11-0$day" /^clock-gettime/d; done
    run -1 vdsobench history n
    [ "$(json '.machines[].newest.counts.fallback')" = 12 ]
}

@test "a wrong date does not take the newest result's place" {
    nights 1 5
    nights 6 6 --case getppid --slowdown 0.2
    sed -i 's/^date,2025-11/date,2025-12/' n/2025-11-02/meta.csv
    run -1 vdsobench history n
    says "contradicts its folder's name"
    for day in 1 2 3 4 5 6; do mv "n/2025-11-0$day" "n/job-$day"; done
    sed -i 's/^date,2025/date,2125/' n/job-2/meta.csv
    sed -i 's/^date,2025/date,2024/' n/job-1/meta.csv
    run -1 vdsobench history n
    says "lies in the future"
    says "from 1 November 2024 to 6 November 2025"
}

@test "a runner whose name comes twice stays among the others" {
    nights 1 1 --meta host=vm1,machine_hash=1 --case getppid --slowdown 0.2
    for day in 2 3 4 5 6; do nights "$day" "$day" --meta "host=vm$day,machine_hash=$day"; done
    nights 7 7 --meta host=vm1,machine_hash=1 --case getppid --slowdown 0.2
    [ "$(json '[.exit_status, (.machines | length)]')" = '[1,1]' ]
}

@test "a recent rise is dated from the first result that cost as much" {
    nights 1 10
    nights 11 11 --case getppid --slowdown 1
    nights 12 12 --case getppid --slowdown 0.11
    [ "$(json '.steps | map([.result, .base_result, (.change_pct / 11 | round)]) | unique')" = \
        '[["2025-11-12","2025-11-10",1]]' ]
}

@test "a drift is one gradual step from its first cost to its last, and blames no kernel" {
    nights 1 10
    for day in {11..30}; do
        nights "$day" "$day" --case getppid --slowdown "$((2 * (day - 10)))e-2" --meta "kernel.release=6.$day"
    done
    [ "$(json '.steps | map([.finding, .statistic, .gradual_until > "2025-11-28", .result < "2025-11-13",
        (.change_pct - 40 | fabs < 2)]) | unique')" = '[[1,"typical",true,true,true]]' ]
    run vdsobench history n
    says "% gradually, from 1"
    [[ $output != *"with kernel"* ]]
}

@test "a fix that the newest result undoes is listed, however short" {
    nights 1 8
    nights 9 16 --case getppid --slowdown 0.11
    nights 17 18
    nights 19 19 --case getppid --slowdown 0.11
    [ "$(findings)" = "2025-11-09 slower 3, 2025-11-17 faster 3, 2025-11-19 slower 3" ]
}

@test "a coarser clock is a step, and fails for two results" {
    nights 1 3 --hz 1000
    for day in 4 5; do
        nights $day $day --hz 100
        run -1 vdsobench history n
    done
    nights 6 6 --hz 100
    run -0 vdsobench history n
    says "advances by 10000000 ns in place of 1000000 ns from 4 November"
    [[ $(findings) == "2025-11-04 coarser "? ]]
}

@test "configurations that take turns are not judged against each other" {
    local other
    for other in kernel.options=audit=1 kernel.release=6.1.5; do
        rm -rf n
        INTO=n/a nights 1 3 --exact --meta "$other"
        INTO=n/b nights 1 1 --exact --seed 2
        run vdsobench history n
        [[ $output != *"two configurations"* ]]
        INTO=n/b nights 2 2 --exact --seed 2
        run -3 vdsobench history n -o page
        says "two configurations"
        [ "$(json .steps)" = '[]' ]
        run -0 vdsobench history n/a
    done
}

@test "a failed night blocks a pass although its name sorts before the others" {
    nights 1 3
    for day in 1 2 3; do mv "n/2025-11-0$day" "n/v6.13-rc$day"; done
    mkdir n/v6.13
    run -3 vdsobench history n
    touch -d 2025-10-01 n/v6.13
    run -0 vdsobench history n
}

@test "neither a copy nor another machine's result makes up for a night" {
    nights 1 3
    cp -r n/2025-11-03 n/latest
    run -0 vdsobench history n
    mv n/latest n/2025-11-04
    run -3 vdsobench history n
    rm -r n/2025-11-04
    INTO=other nights 1 4 --meta cpu.model=Other
    for day in 1 2 3 4; do mv "other/2025-11-0$day" "n/2025-11-0$day-other"; done
    run -0 vdsobench history n
    mkdir n/2025-11-04
    run -3 vdsobench history n
}
