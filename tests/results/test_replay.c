/* Which batches counted, on simulated runs whose truth is known. */
#include "tests/results/simulating.h"

#include "results/stats/replay.h"

struct share {
    double batches, cycles;
};

/* Of the system call's batches: those that did not count, and those that did. */
static void replay_run(struct simulation simulation, struct share shares[2], enum quality quality)
{
    simulation.spooled = true;
    struct result result = simulated_run(simulation, &(uint64_t){7});
    assert_int_equal(result.rows[SYSTEM_CALL].quality, quality);
    struct replay replays[SIMULATED_ROWS] = {0};
    rewind(result.spool);
    for (struct sample batch; fread(&batch, sizeof batch, 1, result.spool) == 1;) {
        struct share *share = &shares[replay_counted(&replays[batch.row], result.dataset, &batch)];
        if (batch.row == SYSTEM_CALL) {
            share->batches++;
            share->cycles += sample_call_ns(&batch) / sample_cycle_ns(&batch);
        }
    }
    assert_true(shares[0].batches + shares[1].batches == result.rows[SYSTEM_CALL].figures.batches);
    result_free(&result);
}

static double excess(const struct share *share)
{
    return share->cycles / share->batches / simulated_cycles[SYSTEM_CALL] - 1;
}

static void the_counted_batches_are_the_undisturbed(void **state)
{
    (void)state;
    struct share shares[2] = {0};
    replay_run((struct simulation){.sibling_share = 0.5, .rival_share = 0.2}, shares,
               QUALITY_QUIET);
    assert_true(fabs(excess(&shares[1])) < 0.02);
    assert_true(excess(&shares[0]) > 0.1);
    assert_true(shares[1].batches > shares[0].batches / 4);
}

static void in_a_noisy_row_the_disturbed_batches_count(void **state)
{
    (void)state;
    struct share shares[2] = {0};
    replay_run((struct simulation){.sibling_share = 1}, shares, QUALITY_NOISY);
    assert_true(shares[1].batches > shares[0].batches && excess(&shares[1]) > 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_counted_batches_are_the_undisturbed),
        cmocka_unit_test(in_a_noisy_row_the_disturbed_batches_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
