/* `vdsobench-worker verify SECONDS PRELOAD GLOB...` runs the checks and prints KTAP. */
#ifndef HARNESS_WORKER_VERIFY_H
#define HARNESS_WORKER_VERIFY_H

/* argv[0] is "verify", and PRELOAD may be empty. Gives 0, 1 for a failed check, or 2. */
int verify_main(int argc, char **argv);

#endif
