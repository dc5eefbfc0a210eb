#!/bin/sh
# Usage: setup.sh GROUP...
# Installs what is missing from those groups of packages.txt. Without apt it only names them.
set -euf
table=$(dirname "$0")/packages.txt

say() { printf '%s\n' "$*" >&2; }

has() { command -v "$1" >/dev/null; }

# packages_of GROUP TAGS: the group's packages on a machine with those tags, one a line.
packages_of() {
    awk -v group="$1" -v tags=" any $2 " '
        $1 == group { known = 1; if (index(tags, " " $2 " ")) for (i = 3; i <= NF; i++) print $i }
        END { exit !known }' "$table" && return
    say "setup: unknown group '$1'; choose from:$(awk '/^[a-z]/ && !seen[$1]++ { printf " %s", $1 }' "$table")"
    return 2
}

is_installed() {
    # shellcheck disable=SC2016,SC2046 # dpkg expands the field; a|b becomes two names
    dpkg-query -W -f '${db:Status-Status}\n' $(echo "$1" | tr '|' ' ') 2>/dev/null |
        grep -qx installed
}

is_offered() {
    LC_ALL=C apt-cache policy "$1" | grep -q 'Candidate: [0-9]'
}

is_missing() {
    $has_apt || return 0
    case $1 in
    *\?) ! is_installed "${1%\?}" && is_offered "${1%\?}" ;;
    *) ! is_installed "$1" ;;
    esac
}

# find_missing GROUP...: sets `missing`.
find_missing() {
    missing=
    for group; do
        packages=$(packages_of "$group" "$tags")
        for package in $packages; do
            name=${package%%[|?]*}
            case "$missing " in *" $name "*) continue ;; esac
            if is_missing "$package"; then missing="$missing $name"; fi
        done
    done
}

show_and_run() {
    say "+ $*"
    "$@" >&2
}

has_apt=false
tags=
if has apt-get && has dpkg-query; then
    has_apt=true
    distribution=$(sed -n 's/^ID=//p' /etc/os-release) architecture=$(dpkg --print-architecture)
    tags="$distribution $architecture $distribution+$architecture"
fi

find_missing "$@"
[ -n "$missing" ] || exit 0

if ! $has_apt; then
    say "This is not Debian or Ubuntu, so nothing is installed for you. You need your"
    say "distribution's counterparts of:$missing"
    exit 0
fi

# --no-remove: where a package conflicts with one of the user's, stop instead of replacing it.
install="apt-get install --yes --no-install-recommends --no-remove"
sudo=
if [ "$(id -u)" != 0 ]; then
    if ! has sudo; then
        say "setup: packages are missing, and there is no sudo. Run this as root, then try again:"
        say "  apt-get update && $install$missing"
        exit 2
    fi
    sudo=sudo
fi
# One broken source among the user's should not stop packages that come from the others.
show_and_run $sudo apt-get update || say "setup: going on with the package lists as they are"
# The new lists may offer more.
find_missing "$@"
# shellcheck disable=SC2086 # one word a package
show_and_run $sudo env DEBIAN_FRONTEND=noninteractive $install$missing
