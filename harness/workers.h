/* The worker programs: one source, built against different libcs and ABIs. */
#ifndef HARNESS_WORKERS_H
#define HARNESS_WORKERS_H

/* The names that --worker knows, ended by NULL. */
extern const char *const worker_names[];

/* The program for one of those names or for a path; NULL sets fail_message(). */
char *find_worker(const char *name);

#endif
