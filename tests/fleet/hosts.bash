# Hosts for the playbook: unprivileged sshd instances on loopback, each with a home of its own.

# The server's package is unpacked, not installed, since installing it starts a service.
unpack_sshd() {
    SSHD_ROOT=
    [[ -x /usr/sbin/sshd ]] && return
    SSHD_ROOT=$WORK/openssh
    (cd "$BATS_FILE_TMPDIR" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download openssh-server)
    dpkg -x "$BATS_FILE_TMPDIR"/openssh-server_*.deb "$SSHD_ROOT"
}

prepare_hosts() {
    unpack_sshd
    export SSHD_ROOT
    ssh-keygen -q -t ed25519 -N '' -f "$WORK/host-key"
    ssh-keygen -q -t ed25519 -N '' -f "$BATS_FILE_TMPDIR/client-key"
    cp "$BATS_FILE_TMPDIR/client-key.pub" "$WORK/authorized"
    echo "[127.0.0.1]:* $(cat "$WORK/host-key.pub")" >"$WORK/known-hosts"
    # All that a host has: no Python, compiler or gnuplot.
    mkdir "$WORK/tools"
    for tool in sh awk base64 cat chmod gzip id mkdir mktemp mv rm sed sleep tail tar timeout uname; do
        ln -s "$(command -v "$tool")" "$WORK/tools"
    done
    hand_over "$WORK"

    export LC_ALL=C.UTF-8 ANSIBLE_HOME=$BATS_FILE_TMPDIR/ansible ANSIBLE_NOCOLOR=1
    export ANSIBLE_LOCAL_TEMP=$ANSIBLE_HOME/tmp ANSIBLE_PIPELINING=1
    export ANSIBLE_PRIVATE_KEY_FILE=$BATS_FILE_TMPDIR/client-key
    export ANSIBLE_SSH_ARGS="-F /dev/null -o User=tester -o IdentitiesOnly=yes -o BatchMode=yes
        -o UserKnownHostsFile=$WORK/known-hosts"
}

# try_sshd NAME PORT [LAUNCHER]...: fails if the port is taken.
try_sshd() {
    local home=$WORK/$1 helpers=()
    # From OpenSSH 9.8 the server is several programs.
    for helper in session auth; do
        if [[ -x $SSHD_ROOT/usr/lib/openssh/sshd-$helper ]]; then
            helpers+=(-o "Sshd${helper}Path=$SSHD_ROOT/usr/lib/openssh/sshd-$helper")
        fi
    done
    : >"$home.log"
    exec_as_user LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_PASSWD="$home.passwd" \
        NSS_WRAPPER_GROUP=/etc/group "${@:3}" "$SSHD_ROOT/usr/sbin/sshd" -D -e -f /dev/null \
        -h "$WORK/host-key" -o "ListenAddress=127.0.0.1:$2" -o "AuthorizedKeysFile=$WORK/authorized" \
        -o StrictModes=no -o PasswordAuthentication=no -o PidFile=none "${helpers[@]}" \
        -o 'Subsystem=sftp internal-sftp' -o "SetEnv=PATH=$WORK/tools TMPDIR=$home/tmp" \
        >>"$home.log" 2>&1 3>&- </dev/null &
    local pid=$!
    for _ in {1..200}; do
        if grep -q 'Server listening' "$home.log"; then
            echo "$pid" >"$home.pid"
            echo "$2" >"$home.port"
            return
        fi
        kill -0 "$pid" 2>/dev/null || return
        sleep 0.05
    done
    kill "$pid"
    return 1
}

# start_host NAME [LAUNCHER]...: the launcher, such as setarch, starts the server.
start_host() {
    local home=$WORK/$1
    mkdir -p "$home/tmp"
    echo "tester:x:$(as_user id -u):$(as_user id -g)::$home:/bin/sh" >"$home.passwd"
    hand_over "$home"
    for _ in {1..10}; do
        try_sshd "$1" $((20000 + RANDOM % 10000)) "${@:2}" && return
    done
    cat "$home.log"
    return 1
}

stop_host() {
    kill "$(cat "$WORK/$1.pid")"
    rm "$WORK/$1.pid"
}

stop_hosts() {
    for file in "$WORK"/*.pid; do
        if [[ -e $file ]]; then stop_host "$(basename "$file" .pid)"; fi
    done
}

# inventory_line NAME [VARIABLE=VALUE]...
inventory_line() {
    echo "$1 ansible_host=127.0.0.1 ansible_port=$(cat "$WORK/$1.port") ${*:2}"
}

logins() {
    grep -c 'Accepted publickey' "$WORK/$1.log"
}
