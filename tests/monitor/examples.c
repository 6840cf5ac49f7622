/* The examples of monitors do what their comments say. */
#include "support/support.h"

#define EXAMPLES "'" BUILD_DIR "/examples'/"

TEST(custom_parts_judge_temperatures) {
    assert_int_equal(shell(EXAMPLES "custom_monitor 18 21 25 22").status, 0);
    assert_contains(shell(EXAMPLES "custom_monitor 18 21 38 22").out,
                    "F! steady (3 items), decided by item 3: 38 degrees");
    assert_contains(shell(EXAMPLES "custom_monitor 18 21 19").out, "F! most: warm (1 of 3 items)");
    assert_contains(shell(EXAMPLES "custom_monitor 21 warm").out, "inconclusive");
}

/* Three later jobs must each take a tick from the first, and a fourth tick passes its deadline. */
TEST(the_spooler_starves_a_job_in_eight_steps) {
    for (int seed = 1; seed <= 5; seed++) {
        finished run = shell(EXAMPLES "deadline --no-db --seed %d 2>&1", seed);
        assert_int_equal(run.status, 1);
        assert_contains(run.out, "in step 8 `tick`");
        assert_contains(run.out, "key 1, requested by item 1, due by time 3: deadline missed");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(custom_parts_judge_temperatures),
        cmocka_unit_test(the_spooler_starves_a_job_in_eight_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
