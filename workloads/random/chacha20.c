/*
 * Whether the vDSO's hand-written ChaCha20 is ChaCha20. The cipher is not exported, but its key
 * lies in the caller's state, so the output of getrandom can be predicted. The worker links no
 * library, hence a block function of its own, after RFC 8439.
 */
#include <endian.h>
#include <string.h>

#include "workloads/check/invoke.h"

enum { BLOCK_WORDS = 16, BLOCK_SIZE = 64, MOST_BLOCKS = 48, DOUBLE_ROUNDS = 10 };

/* The kernel's struct vgetrandom_state. It is no ABI, so it is confirmed before it is trusted. */
struct chacha_state {
    uint8_t batch[96];
    uint32_t key[8];
    uint64_t generation;
    uint8_t position, in_use;
};

static void quarter_round(uint32_t *words, int a, int b, int c, int d)
{
    static const int rotations[] = {16, 12, 8, 7};
    for (int step = 0; step < 4; step++) {
        const int sum = step % 2 ? c : a, term = step % 2 ? d : b, target = step % 2 ? b : d;
        words[sum] += words[term];
        const uint32_t mixed = words[target] ^ words[sum];
        words[target] = mixed << rotations[step] | mixed >> (32 - rotations[step]);
    }
}

static bool is_block(const uint8_t *bytes, const uint32_t *key, uint32_t counter)
{
    uint32_t input[BLOCK_WORDS] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, [12] = counter};
    uint32_t words[BLOCK_WORDS];
    memcpy(input + 4, key, 8 * sizeof *key);
    memcpy(words, input, sizeof words);
    /* Columns, then diagonals. */
    for (int round = 0; round < 2 * DOUBLE_ROUNDS; round++)
        for (int i = 0, slant = round % 2; i < 4; i++)
            quarter_round(words, i, 4 + (i + slant) % 4, 8 + (i + 2 * slant) % 4,
                          12 + (i + 3 * slant) % 4);
    for (int i = 0; i < BLOCK_WORDS; i++)
        words[i] = htole32(words[i] + input[i]);
    return memcmp(bytes, words, sizeof words) == 0;
}

/* False when the buffered bytes did not come first: a reseed, or a state of another layout. */
static bool expect_blocks(const struct call *call, uint32_t block_count)
{
    const uint8_t *output = call->output;
    struct chacha_state before, after;
    invoke(call, (long)output, 1, 0);
    memcpy(&before, call->state, sizeof before);
    const long buffered = (long)sizeof before.batch - before.position;
    if (buffered < BLOCK_SIZE)
        return false;
    invoke(call, (long)output, buffered + (long)block_count * BLOCK_SIZE, 0);
    memcpy(&after, call->state, sizeof after);
    if (after.generation != before.generation ||
        memcmp(output, before.batch + before.position, (size_t)buffered) != 0)
        return false;
    for (uint32_t i = 0; i < block_count; i++)
        if (!is_block(output + buffered + (size_t)i * BLOCK_SIZE, before.key, i))
            check_fail("block %u of %u is not ChaCha20 of the state's key", i, block_count);
    if (!is_block(after.batch, before.key, block_count))
        check_fail("the counter does not carry on after %u blocks", block_count);
    return true;
}

static void run_chacha20(const struct check_subject *subject)
{
    bool recognised = false;
    for (uint32_t count = 1; count <= MOST_BLOCKS; count++)
        if (subject->call.state_size == sizeof(struct chacha_state) &&
            expect_blocks(&subject->call, count))
            recognised = true;
    if (!recognised)
        check_skip("the key cannot be found in this kernel's state");
}

const struct check random_check_chacha20 = {"chacha20", PATHS_VDSO, CHECK_ONCE,
                                            .run = run_chacha20};
