/* A whole comparison: one pair of sides, or one pair for each host of a fleet. */
#ifndef RESULTS_COMPARE_COMPARISON_H
#define RESULTS_COMPARE_COMPARISON_H

#include "results/compare/accepted.h"
#include "results/compare/machine.h"
#include "results/compare/timing.h"
#include "results/compare/tree.h"

#define DEFAULT_THRESHOLD_PCT 5.0
#define IMPORTED_THRESHOLD_PCT 25.0
#define DEFAULT_FLOOR_NS 2.0

struct compare_options {
    double threshold_pct; /* NAN for the default, which depends on the results */
    double floor_ns;
    bool expect_reboot;
    struct accepted_costs accepted;
};

struct compared_row {
    const struct key *key;
    struct pooled_row side[SIDES];
    bool timed; /* whether `timing` holds anything */
    struct timing timing;
    enum verdict verdict;
    uint32_t peers;      /* the hosts whose common change gave the verdict; 0 if its own did */
    uint32_t neighbours; /* the other system calls above which it rose, if that decided */
    bool shares_shift;   /* the pair's entry shift explains it */
    const struct accepted_cost *accepted;
};

/* What most calls that enter the kernel gained or lost alike. `rows` is 0 when there is none. */
struct entry_shift {
    size_t rows, kernel_rows;
    enum cost_unit unit;
    double change;
    double change_ns;
    double share; /* of the median call's base cost */
};

/* A reason, apart from any row, for which a pair cannot pass. */
struct objection {
    enum verdict verdict;
    const char *cause;  /* the same for all hosts that it applies to */
    const char *detail; /* what this host said, or "" */
};

struct pair {
    const char *host; /* "" when the results name none, or different ones */
    struct side side[SIDES];
    struct objection *objections;
    size_t objection_count;
    struct differences differences;
    struct compared_row *rows; /* in the order of the files */
    size_t *order;             /* indexes of `rows`, with the changed ones first */
    size_t row_count;
    bool imported; /* either side */
    double threshold_pct;
    enum cost_unit unit; /* of most timed rows */
    bool has_peers;      /* other hosts served as its repeats */
    struct entry_shift shift;
    size_t counts[VERDICT_COUNT]; /* of rows */
    enum verdict verdict;
};

/* Hosts with one verdict, cause and CPU model. */
struct host_group {
    enum verdict verdict;
    char *cause;
    const char *cpu_model;
    const struct pair **pairs;
    size_t count;
};

struct comparison {
    struct tree trees[SIDES];
    struct compare_options options; /* borrowed */
    bool fleet;
    struct pair *pairs; /* ordered by host; exactly one unless `fleet` */
    size_t pair_count;
    struct host_group *groups; /* of a fleet, gravest first */
    size_t group_count;
    size_t rows_judged;
    enum verdict verdict;
};

/* Compares comparison->trees under comparison->options; the caller has filled both. */
bool compare_trees(struct comparison *comparison);
void comparison_free(struct comparison *comparison);

/* A side's first run, which speaks for its configuration; NULL when the side is missing. */
const struct result *pair_result(const struct pair *pair, int side);
const char *pair_cpu_model(const struct pair *pair);
/* The median clock speed of a side in GHz, or NAN. */
double pair_clock_ghz(const struct pair *pair, int side);
/* The median change of the rows that enter the kernel, or of the others; NAN without any. */
double median_percent(const struct pair *pair, bool kernel);
/* The exit status that a row asks for: a `missing` one is merely listed beside an import. */
enum exit_status row_status(const struct pair *pair, const struct compared_row *row);
/* On both sides. */
bool enters_kernel(const struct compared_row *row);
/* The unit of a row's figures, and a side's figure in it; NAN where a time would mean nothing. */
enum cost_unit row_unit(const struct pair *pair, const struct compared_row *row);
double row_cost(const struct pair *pair, const struct compared_row *row, int side,
                enum statistic statistic);
/* The change in the row's unit, and in percent of the base; NAN for what is not known. */
struct estimate row_change(const struct compared_row *row, enum statistic statistic);
struct estimate row_percent(const struct compared_row *row, enum statistic statistic);

/* The steps of compare_trees(), in order. */
bool pair_hosts(struct comparison *comparison);
bool match_rows(struct pair *pair);
void judge_rows(struct pair *pair, const struct comparison *comparison);
void consult_peers(struct comparison *comparison);
void consult_neighbours(struct pair *pair, size_t rows_judged);
void conclude_pair(struct pair *pair);
void group_hosts(struct comparison *comparison);

#endif
