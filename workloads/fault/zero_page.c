/*
 * A page fault that does the least: a read of untouched anonymous memory, which the kernel answers
 * by mapping its shared zero page. Nothing is allocated or cleared, and fault-around is for files.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "workloads/check/check.h"

/* Fewer than one page table maps, so that dropping them never frees the table. */
enum { PAGES = 256 };

struct region {
    char *start;
    size_t page_size;
    uint32_t touched; /* pages, since they were last dropped */
    int error;        /* of a drop that failed */
};

/* Under AddressSanitizer, checking the read would also fault in a page of shadow memory. */
static inline __attribute__((no_sanitize_address)) long touch_next_page(struct region *region)
{
    if (region->touched == PAGES)
        return -(region->error ? region->error : ENOSPC);
    return *(volatile char *)(region->start + region->touched++ * region->page_size);
}

TIMED_LOOP(read_faults, touch_next_page(call->state))

/* Only once they run out, so that most batches follow no system call and no TLB flush. */
static void drop_pages(const struct call *call, uint32_t count)
{
    struct region *region = call->state;
    if (count <= PAGES - region->touched)
        return;
    region->error = madvise(region->start, PAGES * region->page_size, MADV_DONTNEED) ? errno : 0;
    region->touched = region->error ? PAGES : 0;
}

static void unmap_region(struct call *call)
{
    struct region *region = call->state;
    munmap(region->start, PAGES * region->page_size);
    free(region);
}

static struct obstacle map_region(struct call *call)
{
    const size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    struct region *region = malloc(sizeof *region);
    char *start = region
                      ? mmap(NULL, PAGES * page_size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                      : MAP_FAILED;
    if (start == MAP_FAILED) {
        const int error = errno;
        free(region);
        return call_obstacle(REASON_SET_UP, "mmap failed", error);
    }
    /* A huge page of any size would serve many reads. A kernel that has none refuses the advice. */
    madvise(start, PAGES * page_size, MADV_NOHUGEPAGE);
    *region = (struct region){start, page_size, .touched = PAGES};
    call->state = region;
    drop_pages(call, PAGES);
    const int error = region->error;
    if (error)
        unmap_region(call);
    return error ? call_obstacle(REASON_SET_UP, "madvise failed", error) : NO_OBSTACLE;
}

static bool read_zero(const struct call *call, long result)
{
    (void)call;
    return result == 0;
}

static const struct check_spec checks = {.checks = CHECK_LIST(&check_bare_result, &check_crossing)};

static const struct workload read_fault = {
    .loops = {[PATH_INLINE] = read_faults},
    .most_passes = PAGES,
    .set_up = map_region,
    .before_batch = drop_pages,
    .tear_down = unmap_region,
    .is_right = read_zero,
    .checks = &checks,
};

static const struct workload_case cases[] = {
    {"page-fault", &read_fault, 0, {SUITE_CROSSINGS, CROSSING_FAULT, .flags = TRAIT_KERNEL_ONLY}},
    {0},
};

const struct family fault_family = {WORKLOAD_VERSION, .cases = cases};
