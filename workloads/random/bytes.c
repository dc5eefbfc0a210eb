/* Whether getrandom fills what it is asked to, and never hands out the same bytes twice. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "workloads/check/invoke.h"

enum {
    ALIGNMENTS = 16,
    GUARD_SIZE = 64,
    /* Chance leaves a byte as it was this many times in a row once in 2^96. */
    FILL_TRIES = 12,
    SHORT_REQUEST = 256,
    STREAMS = 4,
    STREAM_SIZE = 4 * CALL_OUTPUT_SIZE,
    TOKEN_SIZE = 16,
};

static void request(const struct call *call, void *buffer, size_t length)
{
    const long result = invoke(call, (long)buffer, (long)length, 0);
    if (result != (long)length)
        check_fail("returned %s for %zu bytes", invoke_text(result), length);
}

/* Lasts until the next is asked for. */
static uint8_t *scratch(size_t size)
{
    static uint8_t *bytes;
    static size_t capacity;
    if (size > capacity) {
        capacity = size + CALL_OUTPUT_SIZE;
        bytes = check_shared_memory(capacity);
    }
    return bytes;
}

/* A random byte may equal what was there before, so the request is repeated until all changed. */
static void expect_exact_fill(const struct call *call, size_t length, size_t alignment)
{
    static const uint8_t blank[GUARD_SIZE];
    uint8_t *const buffer =
        scratch(2 * (GUARD_SIZE + length) + ALIGNMENTS) + GUARD_SIZE + alignment;
    uint8_t *const written = buffer + length + GUARD_SIZE;
    const uint8_t *gap = NULL;
    memset(written, 0, length);
    for (int i = 0; i < FILL_TRIES; i++) {
        memset(buffer - GUARD_SIZE, 0, GUARD_SIZE + length + GUARD_SIZE);
        request(call, buffer, length);
        if (memcmp(buffer - GUARD_SIZE, blank, GUARD_SIZE) != 0 ||
            memcmp(buffer + length, blank, GUARD_SIZE) != 0)
            check_fail("wrote outside %zu bytes at alignment %zu", length, alignment);
        if (memmem(buffer, length, blank, FILL_TRIES))
            check_fail("left a hole in %zu bytes at alignment %zu", length, alignment);
        for (size_t at = 0; at < length; at++)
            written[at] |= buffer[at];
        gap = memchr(written, 0, length);
        if (!gap)
            return;
    }
    check_fail("never wrote byte %td of %zu at alignment %zu", gap - written, length, alignment);
}

/*
 * A pass tries every length up to a page, and the case's own, each at the next alignment. Long
 * requests get what time allows.
 */
static void run_fill(const struct check_subject *subject)
{
    const size_t own = (size_t)subject->call.argument;
    const size_t longest = own < CALL_OUTPUT_SIZE ? own : CALL_OUTPUT_SIZE;
    size_t pass = 0;
    for (; pass < (longest <= SHORT_REQUEST ? ALIGNMENTS : 1) || check_time_remains(); pass++) {
        for (size_t length = 0; length <= longest; length++)
            expect_exact_fill(&subject->call, length, (length + pass) % ALIGNMENTS);
        if (own > longest)
            expect_exact_fill(&subject->call, own, pass % ALIGNMENTS);
    }
    char beyond[32] = "";
    if (own > longest)
        snprintf(beyond, sizeof beyond, " and %zu", own);
    check_remark("lengths 0 to %zu%s, each at %zu of %d alignments", longest, beyond,
                 pass < ALIGNMENTS ? pass : ALIGNMENTS, ALIGNMENTS);
}

const struct check random_check_fill = {"fill", PATHS_DEFAULT, CHECK_TIMED, .run = run_fill};

struct stream {
    struct call call;
    uint8_t *bytes;
};

static int draw_stream(const void *argument)
{
    const struct stream *stream = argument;
    const bool by_result = !stream->call.of->traits.bytes;
    const size_t length = by_result ? sizeof(uint32_t) : (size_t)stream->call.argument;
    void *const drawn = stream->call.output;
    for (size_t at = 0; at < STREAM_SIZE; at += length) {
        if (by_result)
            memcpy(drawn, &(uint32_t){(uint32_t)invoke_loop(&stream->call)}, length);
        else
            request(&stream->call, drawn, length);
        memcpy(stream->bytes + at, drawn, length < STREAM_SIZE - at ? length : STREAM_SIZE - at);
    }
    return 0;
}

static int compare_tokens(const void *a, const void *b)
{
    return memcmp(a, b, TOKEN_SIZE);
}

static void expect_no_repeat(uint8_t *streams, const char *among)
{
    const size_t count = STREAMS * STREAM_SIZE / TOKEN_SIZE;
    qsort(streams, count, TOKEN_SIZE, compare_tokens);
    for (size_t i = 1; i < count; i++)
        if (compare_tokens(streams + (i - 1) * TOKEN_SIZE, streams + i * TOKEN_SIZE) == 0)
            check_fail("gave the same %d bytes twice among %s", TOKEN_SIZE, among);
}

/* The first call leaves a key and buffered bytes, which the children must not inherit. */
static void run_fork(const struct check_subject *subject)
{
    uint8_t *streams = check_shared_memory((size_t)STREAMS * STREAM_SIZE);
    invoke_loop(&subject->call);
    for (size_t i = 1; i < STREAMS; i++)
        check_in_child(draw_stream, &(struct stream){subject->call, streams + i * STREAM_SIZE});
    draw_stream(&(struct stream){subject->call, streams});
    expect_no_repeat(streams, "a parent and its children");
}

const struct check random_check_fork = {"fork", PATHS_DEFAULT, .run = run_fork};

static pthread_barrier_t start_barrier;

static void *draw_in_thread(void *stream)
{
    pthread_barrier_wait(&start_barrier);
    draw_stream(stream);
    return NULL;
}

static void run_threads(const struct check_subject *subject)
{
    uint8_t *bytes = check_shared_memory((size_t)STREAMS * STREAM_SIZE);
    struct stream streams[STREAMS];
    pthread_t threads[STREAMS];
    int error = pthread_barrier_init(&start_barrier, NULL, STREAMS);
    for (size_t i = 0; i < STREAMS && !error; i++) {
        streams[i] = (struct stream){invoke_bind(subject->call.of, subject->call.path),
                                     bytes + i * STREAM_SIZE};
        error = pthread_create(&threads[i], NULL, draw_in_thread, &streams[i]);
    }
    for (size_t i = 0; i < STREAMS && !error; i++)
        error = pthread_join(threads[i], NULL);
    if (error)
        check_skip("cannot run threads: %s", strerror(error));
    expect_no_repeat(bytes, "threads");
}

const struct check random_check_threads = {"threads", PATHS_DEFAULT, .run = run_threads};

static void run_flags(const struct check_subject *subject)
{
    enum { INSECURE = 4, UNKNOWN_FLAG = 1 << 30, LENGTH = 4 };
    static const long flags[] = {GRND_NONBLOCK, GRND_NONBLOCK | GRND_RANDOM, INSECURE,
                                 UNKNOWN_FLAG};
    const struct call by_kernel = invoke_bind(subject->call.of, PATH_SYSCALL);
    for (size_t i = 0; i < LENGTH_OF(flags); i++) {
        const long result = invoke(&subject->call, (long)by_kernel.output, LENGTH, flags[i]);
        /* Before Linux 5.6, GRND_INSECURE is unknown and GRND_RANDOM can run dry. */
        const bool may_refuse = invoke(&by_kernel, (long)by_kernel.output, 0, INSECURE) != 0;
        const long expected = flags[i] == UNKNOWN_FLAG ? -EINVAL : LENGTH;
        if (result != expected && !(may_refuse && expected == LENGTH))
            check_fail("returned %s for flags %#lx, not %s", invoke_text(result), flags[i],
                       invoke_text(expected));
    }
}

const struct check random_check_flags = {"flags", PATHS_DEFAULT, CHECK_ONCE, .run = run_flags};

/* The vDSO must survive a dropped state and a wrong size, and refuse a state on two pages. */
static void run_state(const struct check_subject *subject)
{
    enum { LENGTH = 32 };
    const size_t page_size = (size_t)getpagesize();
    struct call call = subject->call;
    expect_exact_fill(&call, LENGTH, 0);
    memset(call.state, 0, call.state_size);
    expect_exact_fill(&call, LENGTH, 0);

    call.state_size--;
    expect_exact_fill(&call, LENGTH, 0);
    call.state_size++;

    call.state = (char *)check_shared_memory(2 * page_size) + page_size - sizeof(uint64_t);
    const long result = invoke(&call, (long)call.output, LENGTH, 0);
    if (result != -EFAULT)
        check_fail("returned %s for a state that straddles two pages", invoke_text(result));
}

const struct check random_check_state = {"state", PATHS_VDSO, CHECK_ONCE, .run = run_state};
