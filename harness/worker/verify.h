/* `vdsobench-worker verify SECONDS PRELOAD GLOB...` runs the checks and prints KTAP. */
#pragma once

/* argv[0] is "verify", and PRELOAD may be empty. Gives 0, 1 for a failed check, or 2. */
int verify_main(int argc, char **argv);
