#!/usr/bin/env bats
# The set-up script, with stand-ins for the package manager so that nothing is installed.
load ../common

stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# A machine with every package but those named in $LACKS.
# shellcheck disable=SC2016 # the stand-ins expand these
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir bin
    for tool in awk dirname env grep sed tr; do ln -s "$(command -v $tool)" bin; done
    stand_in dpkg 'echo "${ARCH:-amd64}"'
    stand_in dpkg-query 'shift 3; for p; do case " $LACKS " in *" $p "*) ;; *) echo installed ;; esac; done'
    stand_in apt-get 'echo "ran apt-get $*"; exit "${APT_STATUS:-0}"'
    stand_in sudo 'echo ran sudo; exec "$@"'
    stand_in id 'echo "${USER_ID:-1000}"'
}

set_up() {
    PATH=$PWD/bin "$ROOT/packaging/setup.sh" "$@"
}

@test "nothing is run when nothing is missing, and an alternative will do" {
    LACKS='gnuplot-nox gnuplot-x11' run -0 set_up build test
    [ -z "$output" ]
}

@test "only missing packages are installed, once, and the command is printed first" {
    LACKS='libgsl-dev bats' run -0 set_up build test fleet
    [[ $output == *'+ sudo env '*' apt-get install '*'--no-remove libgsl-dev bats'$'\nran sudo\nran apt-get install '* ]]
}

@test "root needs no sudo" {
    LACKS=gcc USER_ID=0 run -0 set_up build
    [[ $output == *'ran apt-get install'* && $output != *sudo* ]]
}

@test "without sudo the command is left to root" {
    rm bin/sudo
    LACKS=gcc run -2 set_up build
    [[ $output == *'as root'*'apt-get install '*' gcc' && $output != *'ran apt-get'* ]]
}

@test "a failed installation fails the set-up" {
    LACKS=gcc APT_STATUS=100 run -100 set_up build
}

@test "packages of another architecture are not asked for" {
    LACKS='gcc-i686-linux-gnu gcc-multilib' ARCH=arm64 run -0 set_up workers
    [ -z "$output" ]
}

# shellcheck disable=SC2016 # the stand-ins expand these
@test "a package that some releases lack is installed only where apt offers it" {
    grep -qx ID=debian /etc/os-release || skip "not Debian"
    stand_in apt-cache '[ ! -e lists ] || echo "  Candidate: ${CANDIDATE:-(none)}"'
    stand_in apt-get ': >lists; echo "ran apt-get $*"'
    LACKS='jq runsc' CANDIDATE=0.1 run -0 set_up test
    [[ $output == *'--no-remove jq runsc' ]]
    LACKS='jq runsc' run -0 set_up test
    [[ $output == *'--no-remove jq' ]]
    LACKS=runsc run -0 set_up test
    [ -z "$output" ]
    LACKS=runsc CANDIDATE=0.1 ARCH=arm64 run -0 set_up test
    [ -z "$output" ]
}

@test "without apt the packages are named" {
    rm bin/apt-get
    run -0 set_up build
    [[ $output == *'nothing is installed'*libhwloc-dev* ]]
}

@test "an unknown group is refused" {
    run -2 set_up biuld
    [[ $output == *"'biuld'"*'choose from: build'* ]]
}
