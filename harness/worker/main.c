/* vdsobench-worker: the small process that makes the calls. It links libc alone. */
#include <stdio.h>
#include <string.h>

int verify_main(int argc, char **argv) __attribute__((weak));

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "verify") == 0 && verify_main)
        return verify_main(argc - 1, argv + 1);
    fputs("vdsobench-worker is started by vdsobench\n", stderr);
    return 2;
}
