# For tests that must act as an ordinary user outside the checkout, whoever runs them.

# Sets WORK to a new folder that the user owns; bats's own folders are closed to other users.
make_work_folder() {
    WORK=$(mktemp -d /tmp/vdsobench-test.XXXXXX)
    export WORK
    hand_over "$WORK"
}

hand_over() {
    if ((EUID == 0)); then chown -R 65534:65534 "$@"; fi
}

# Replaces the shell, so that a background job's id is the command's own.
exec_as_user() {
    local drop=()
    if ((EUID == 0)); then drop=(setpriv --reuid=65534 --regid=65534 --clear-groups); fi
    exec "${drop[@]}" env -i HOME="$WORK" PATH=/usr/bin:/bin "$@"
}

as_user() {
    (exec_as_user "$@")
}
