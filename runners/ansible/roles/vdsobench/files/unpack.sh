#!/bin/sh
# On the host: gives up root, unpacks the archive that follows this script into a temporary
# folder, runs measure.sh there with the same arguments, and removes the folder.
set -eu

# It is text because it runs as another user, who may not be able to read this file.
# shellcheck disable=SC2016
job='
set -eu
work=
trap "cd / && rm -rf \"\$work\"" EXIT
trap "exit 2" HUP INT PIPE TERM
# Hardened hosts mount some of these noexec.
for place in "${TMPDIR:-/tmp}" /tmp /var/tmp /dev/shm "${HOME:-/}"; do
    work=$(mktemp -d "$place/vdsobench.XXXXXX" 2>/dev/null) || continue
    echo "#!/bin/sh" >"$work/probe" && chmod +x "$work/probe" && "$work/probe" 2>/dev/null && break
    rm -rf "$work" && work=
done
if [ -z "$work" ]; then
    echo "no temporary folder lets programs run: TMPDIR, /tmp, /var/tmp, /dev/shm and HOME are" \
        "noexec, full or closed to uid $(id -u); set TMPDIR to one that is not" >&2
    exit 2
fi
cd "$work"
tar -xzmf -
TMPDIR=$work sh measure.sh "$@" </dev/null
'

unprivileged() {
    if [ "$(id -u)" != 0 ]; then
        sh -c "$job" sh "$@"
    elif setpriv --reuid=65534 --regid=65534 --clear-groups true 2>/dev/null; then
        setpriv --reuid=65534 --regid=65534 --clear-groups sh -c "$job" sh "$@"
    else
        su -s /bin/sh -c "$job" -- nobody sh "$@"
    fi
}

archive_line=$(awk '/^exit # the archive follows/ { print NR + 1; exit }' "$0")
tail -n "+$archive_line" "$0" | (cd / && unprivileged "$@")
exit # the archive follows
