# Reads the completion's table, then Markdown; prints each command and option that the code in the
# Markdown names and the table lacks.
FNR == NR {
    commands[$1]; options[$1, $2]; options["", $2]
    next
}

function complain(what) { print FILENAME ":" FNR ": " what }

# With `command` empty, the words may belong to any command.
function check_options(command, words, first, count,    i, word) {
    for (i = first; i <= count && words[i] !~ /^([|;&>#]|[0-9]>)/; i++) {
        word = words[i]
        sub(/^\[/, "", word)
        sub(/[]=,].*/, "", word)
        if (word == "--" && command == "boot")
            command = "run"
        else if (word ~ /^(--[a-z]|-[a-zA-Z]$)/ && word != "--version" && !((command, word) in options))
            complain("no option " word (command ? " of " command : ""))
    }
}

function check_code(code, is_span,    words, count, i) {
    gsub(/"[^"]*"|'[^']*'/, "TEXT", code)
    count = split(code, words, " ")
    if (is_span && words[1] ~ /^--/)
        check_options("", words, 1, count)
    else if (is_span && words[1] in commands)
        check_options(words[1], words, 2, count)
    for (i = 1; i < count; i++) {
        if (words[i] !~ /(^|bin\/|build\/)vdsobench$/ || words[i + 1] !~ /^[a-z]+$/)
            continue
        if (words[i + 1] in commands)
            check_options(words[i + 1], words, i + 2, count)
        else if (words[i + 1] != "help" && (i == 1 || words[i - 1] == "$"))
            complain("no command " words[i + 1])
    }
}

/^ *```/ { fenced = !fenced; next }

fenced || /^    +(\$ )?[a-z\/]*vdsobench / {
    while (sub(/\\$/, "") && (getline rest) > 0)
        $0 = $0 rest
    check_code($0, 0)
    next
}

{
    count = split($0, pieces, "`")
    for (piece = 2; piece <= count; piece += 2)
        check_code(pieces[piece], 1)
}
