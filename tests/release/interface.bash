# Each names_TOPIC prints one part of the interface, a name a line, as the build on PATH has it.
# A release's interface/TOPIC.txt is what it printed. They write in the current folder.

# One line for each command, long and short flag, and choice.
names_options() {
    local command
    vdsobench --version >/dev/null && echo --version
    for command in $(vdsobench --help | awk '/^  [a-z]/ { print $1 }'); do
        echo "$command"
        vdsobench "$command" --help | awk -v command="$command" '
            function print_choices(   count, choices, i) {
                count = sub(/.*one of: */, "", help) ? split(help, choices, /, */) : 0
                for (i = 1; i <= count; i++) print command, flag, choices[i]
                help = ""
            }
            /^Options:/ { inside = 1; next }
            !inside { next }
            /^$/ { print_choices(); exit }
            match($0, /^  (-.,|   ) --[a-z-]+( [^ ]+)?/) {
                print_choices()
                value = split(substr($0, 7, RLENGTH - 6), words) > 1 ? "with a value" : "alone"
                flag = words[1]
                print command, flag, value
                if ($1 != flag) print command, flag, "is", substr($1, 1, 2)
            }
            { $1 = $1; help = help " " $0 }'
    done
}

# column_of_run COLUMN OPTION...: the values that a run gives that column of its summary.
column_of_run() {
    rm -rf result
    vdsobench run --method fixed --iterations 1 --repeats 1 -o result "${@:2}" >/dev/null &&
        python3 -c 'import csv, sys
print(*sorted({row[sys.argv[1]] for row in csv.DictReader(sys.stdin)}), sep="\n")' "$1" <result/summary.csv
}

# accepted_by NAME ALL OPTION...: the values that `--NAME ALL` gives, each asked for again by name.
# What a machine lacks still gets a row, so these are the same everywhere.
accepted_by() {
    local all
    all=$(column_of_run "$1" "--$1" "${@:2}") && column_of_run "$1" "--$1" "${all//$'\n'/,}" "${@:3}"
}

names_cases() { accepted_by case '*'; }
names_cases_i386() { accepted_by case '*' --worker i386; }
names_paths() { accepted_by path all --case 'getppid,time'; }
names_conditions() { accepted_by condition all --case getppid --path syscall; }
names_workers() { vdsobench list | sed '1,/^Workers/d; /^$/,$d' | awk '/^  [a-z]/ { print $1 }'; }

# The columns of each file that a run writes, and the keys that it records on every machine.
names_files() {
    local file
    vdsobench run --time 0.01 --case getppid --latency -o result >/dev/null || return
    for file in result/*.csv; do
        head -n 1 "$file" | tr , '\n' | awk -v file="${file#*/}" '{ print file, "column", NR, $0 }'
    done
    sed '1d; s/,.*//; s/^/meta.csv key /' result/meta.csv |
        grep -vE ' (mitigation\..*|cycles\.(multiply.*|free_width_limit)|counters\.note|cpu\.(id|microcode|tsc_flags))$'
}

# The filter gives doctor a finding on any machine. Its exit status depends on the machine.
doctor_with_finding() {
    refuse_calls errno gettimeofday vdsobench doctor --format "$1" || (($? == 1))
}

names_doctor() {
    doctor_with_finding json | jq -r 'paths | map(if type == "number" then "[]" else ".\(.)" end) | add' |
        sort -u
}

names_metrics() {
    doctor_with_finding prometheus | awk -F'[{,]' '
        /^# TYPE / { print substr($0, 8) }
        /^[a-z]/ { for (i = 2; i <= NF; i++) if (sub(/=".*/, "", $i)) print $1, "label", $i }' | sort -u
}

names_playbook() {
    grep -o '^vdsobench_[a-z_]*' "$ROOT/runners/ansible/roles/vdsobench/defaults/main.yml"
}
