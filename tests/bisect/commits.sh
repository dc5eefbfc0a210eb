#!/bin/bash
# Usage: commits.sh, in a kernel tree
# Makes a new git repository there, with a dozen commits from the tag `good` to the tag `bad`. That
# tagged `culprit` adds instructions to getppid, and that tagged `panics` does not boot. The others
# move code and data about. Only the files that change are tracked, so git has little to do.
set -euo pipefail
# Never the repository of a folder above.
export GIT_DIR=$PWD/.git

EDITED=(fs/pipe.c init/main.c kernel/Makefile kernel/pid.c kernel/printk/printk.c kernel/sys.c)
CREATED=(kernel/squares.c localversion)

# commit SUBJECT [TAG]   Fails if nothing changed, as when an anchor is gone from the source.
commit() {
    git commit -qam "$1"
    [[ -z ${2-} ]] || git tag "$2"
}

# create FILE   From standard input.
create() {
    cat >"$1"
    git add -f "$1"
}

# count_calls NAME   Has that system call of kernel/sys.c count itself as it returns.
count_calls() {
    sed -i "/^SYSCALL_DEFINE.($1[,)]/,/^}/ {
        /^SYSCALL/i static unsigned long $1_calls;\n
        /^\treturn/i \\\\tWRITE_ONCE($1_calls, READ_ONCE($1_calls) + 1);
    }" kernel/sys.c
}

# at_boot FILE NAME STATEMENT   Appends a function that runs once.
at_boot() {
    printf '\nstatic int __init %s(void)\n{\n\t%s\n\treturn 0;\n}\nlate_initcall(%s);\n' \
        "$2" "$3" "$2" >>"$1"
}

# show_in_proc FILE NAME VALUE
show_in_proc() {
    cat >>"$1" <<C

#include <linux/proc_fs.h>
#include <linux/seq_file.h>

static int show_$2(struct seq_file *file, void *unused)
{
	seq_printf(file, "%lu\n", (unsigned long)($3));
	return 0;
}
C
    at_boot "$1" "add_$2" "proc_create_single(\"$2\", 0444, NULL, show_$2);"
}

# An earlier run's first commit has the source as it was unpacked.
rm -f .git/index.lock
if git rev-parse -q --verify good &>/dev/null; then
    git checkout -qf good
fi
rm -rf .git "${CREATED[@]}"
git init -q -b main
echo '*' >>.git/info/exclude
git config user.name Tester
git config user.email tester@example.org
git config advice.detachedHead false
git add -f "${EDITED[@]}"
commit "Import the source" good

show_in_proc init/main.c command_line_length 'strlen(saved_command_line)'
commit "init: show the command line's length in /proc"

sed -i '/^#define __LOG_BUF_LEN/s/(1 /(2 /' kernel/printk/printk.c
commit "printk: double the log buffer"

create localversion <<<-next
commit "Give the release a suffix"

count_calls umask
commit "sys: count calls of umask"

sed -i '0,/^obj-y *=/s//& pid.o/' kernel/Makefile
commit "kernel: link pid.o first"

# Halfway, where git looks first.
create kernel/squares.c <<'C'
#include <linux/init.h>
#include <linux/slab.h>

unsigned int *squares;
C
at_boot kernel/squares.c fill_squares 'for (int i = 0; i < 5000; i++) squares[i] = i * i;'
echo 'obj-y += squares.o' >>kernel/Makefile
commit "kernel: add a table of squares" panics

sed -i '/^\tfor /i \\tsquares = kcalloc(5000, sizeof(*squares), GFP_KERNEL);' kernel/squares.c
commit "kernel: allocate the table of squares"

show_in_proc kernel/pid.c largest_pid pid_max
commit "pid: show the largest number in /proc"

count_calls getppid
commit "sys: count calls of getppid" culprit

echo 'CFLAGS_fork.o += -O2' >>kernel/Makefile
commit "kernel: compile fork.c for speed"

at_boot init/main.c reserve_pages 'alloc_pages(GFP_KERNEL, 8);'
commit "init: set 256 pages aside"

show_in_proc fs/pipe.c largest_pipe pipe_max_size
commit "pipe: show the largest size in /proc" bad
