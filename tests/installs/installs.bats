#!/usr/bin/env bats
# Each way of getting vdsobench, outside the checkout, then the main job as an ordinary user.
load ../common
load ../ordinary_user

setup() {
    make_work_folder
    cd "$WORK" || return
    NAME=$(vdsobench --version | tr ' ' -)
}

teardown() {
    rm -rf "$WORK"
}

unpack() {
    tar -xzf "$BUILD/dist/$1.tar.gz"
    hand_over .
}

unpack_portable() {
    unpack "$NAME-linux-$(uname -m)"
    mv "$NAME"-linux-* portable
}

check_report() {
    grep -q '<html' "$1/index.html"
    [ -n "$(find "$1" -name '*.png' -size +1k)" ]
}

# main_job PREFIX
main_job() {
    run -0 as_user "$1/bin/vdsobench" run --time 1 -o result
    [[ $output == *clock-gettime-monotonic* ]]
    grep -q '^clock-gettime-monotonic,libc,plain,native,auto,1,ok,' result/summary.csv
    grep -qx 'worker.native.linkage,dynamic' result/meta.csv
    as_user "$1/bin/vdsobench" report result "$1/share/vdsobench/reference" -o report
    as_user "$1/bin/vdsobench" report --reference --format bill | grep -q Nehalem
    check_report report
    as_user "$1/bin/vdsobench" run --time 0.2 --case getppid --worker static,musl -o workers
    grep -q '^getppid,libc,plain,musl,auto,1,ok,' workers/summary.csv
    printf '%s\n' 'From: A <a@example.org>' 'Content-Type: text/plain; charset=iso-8859-1' \
        'Content-Transfer-Encoding: quoted-printable' '' 'Apr=E8s:' 'getcpu: vdso: 9 nsec/call' >mail.eml
    as_user "$1/bin/vdsobench" import mail.eml -o posted
    grep -qx $'label,Apr\xc3\xa8s' posted/1/meta.csv
    as_user "$1/bin/vdsobench" verify --time 0.5 >verify.ktap
    run ! grep 'cannot find' verify.ktap
    sh "$1/share/vdsobench/ansible/roles/vdsobench/files/pack.sh" "$WORK/bundle"
}

# check_stand_in RESULT
check_stand_in() {
    grep -q '^getppid,libc,plain,[a-z]*,auto,1,ok,' "$1/summary.csv"
    grep -q '^worker.note,.*static' "$1/meta.csv"
    run ! grep 'linkage,dynamic' "$1/meta.csv"
}

@test "a clone of a git URL measures and reports with the README's command" {
    git -C "$ROOT" rev-parse --git-dir || skip "not a git checkout"
    git clone -q "file://$ROOT" clone
    hand_over clone
    run -0 as_user clone/bootstrap run
    [[ $output == *clock-gettime-monotonic* ]]
    check_report "$(dirname "$(sed -n 's/^Report: //p' <<<"$output")")"
    [ -z "$(as_user git -C clone status --porcelain)" ]
}

@test "the source tarball builds without git, installs, works with the source gone, and uninstalls" {
    unpack "$NAME"
    mkdir no-git
    for tool in git apt-get; do ln -s /bin/false no-git/$tool; done
    as_user PATH="$WORK/no-git:/usr/bin:/bin" make -s -C "$NAME" -j"$(nproc)" install \
        DESTDIR="$WORK/staged files" PREFIX=/opt/bench
    rm -r "$NAME"
    main_job "staged files/opt/bench"
    make -s -C "$ROOT" uninstall DESTDIR="$WORK/staged files" PREFIX=/opt/bench
    [ -z "$(find "staged files" ! -type d)" ]
}

@test "the source tarball holds every file that git does" {
    git -C "$ROOT" rev-parse --git-dir || skip "not a git checkout"
    run -0 comm -23 <(git -C "$ROOT" ls-files | sort) \
        <(tar -tzf "$BUILD/dist/$NAME.tar.gz" | cut -d/ -f2- | sort)
    [ -z "$output" ]
}

@test "the Debian package passes lintian, installs, works and purges" {
    make -s -C "$ROOT" BUILD="$WORK/build" deb
    mv build/dist/*.deb package.deb
    rm -r build
    as_user lintian --fail-on error package.deb
    apt-get --simulate install ./package.deb

    # Into a root of its own, which leaves this machine as it is.
    as_user mkdir -p root/var/lib/dpkg
    dpkg=(as_user PATH=/usr/sbin:/usr/bin:/sbin:/bin dpkg --root="$WORK/root" --log=/dev/null
        --force-not-root --force-depends --force-script-chrootless)
    "${dpkg[@]}" --install package.deb
    main_job root/usr
    # The package's COPYING is a link to this folder, which every Debian system has.
    as_user cp -r /usr/share/common-licenses root/usr/share
    python3 "$ROOT/tests/packaging/links.py" root/usr/share/{doc/,}vdsobench
    rm -r root/usr/share/common-licenses
    [ -s root/usr/share/man/man1/vdsobench-run.1.gz ]
    [ -s root/usr/share/bash-completion/completions/vdsobench ]
    as_user python3 -m compileall -q root/usr/share/vdsobench/ansible
    "${dpkg[@]}" --purge vdsobench
    [ ! -e root/usr ]
}

@test "the portable tarball has a static driver and measures the host's libc" {
    unpack_portable
    run ! grep INTERP <(readelf -l portable/bin/vdsobench)
    main_job portable
    run ! grep '^worker.note,.' result/meta.csv
}

@test "the portable tarball uses its static worker where libc is too old, and says so" {
    unpack_portable
    sed -i 's/GLIBC_2\.\([0-9][0-9]\)/GLIBC_9.\1/g' portable/libexec/vdsobench/vdsobench-worker
    as_user portable/bin/vdsobench run --time 0.2 --case getppid -o result
    check_stand_in result
    run as_user portable/bin/vdsobench doctor
    ((status < 2))
    as_user portable/bin/vdsobench verify --time 0.5
}

@test "the portable tarball uses its static worker in a root with no loader, and says so" {
    as_user unshare -Urm true || skip "no user namespaces"
    unpack_portable
    as_user mkdir portable/{proc,sys,dev,tmp}
    # shellcheck disable=SC2016 # for the inner shell
    as_user unshare -Urm sh -ec 'for d in proc sys dev; do mount --rbind /$d portable/$d; done
        exec unshare --root=portable /bin/vdsobench run --time 0.2 --case getppid -o /result'
    check_stand_in portable/result
}
