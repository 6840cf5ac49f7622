/* The replicated store of the tutorial. The argument is the number of seeds. */
#include "support/verdict.h"

static int seeds = 1;

#define STORE BUILD_DIR "/examples/store"

TEST(the_correct_store_passes) {
    enter_scratch();
    long long cases = seeds < 20 ? 5000 : 100000;
    verdict run = judge(STORE " correct --no-db --seed 1 --cases %lld", cases);
    assert_string_equal(run.status, "passed");
    assert_int_equal(run.cases, cases);
}

TEST(each_planted_bug_is_found_and_reduced) {
    static const char *const bugs[][2] = {
        {"answer_before_sync", "had not synced"},   {"stale_read", "not linearizable"},
        {"no_write_back", "not linearizable"},      {"duplicate_counted", "not linearizable"},
        {"counter_not_persisted", " crash"},        {"torn_record_trusted", "(torn)"},
        {"lost_retry", "clients are still waiting"}};
    enter_scratch();
    for (size_t i = 0; i < sizeof bugs / sizeof *bugs; i++)
        for (int seed = 1; seed <= seeds; seed++) {
            verdict found = judge(STORE " %s --no-db --seed %d", bugs[i][0], seed);
            assert_contains(found.out, bugs[i][1]);
            assert_in_range(found.steps, 1, 8);
        }
}

int main(int argc, char **argv) {
    if (argc > 1) seeds = (int)strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_correct_store_passes),
        cmocka_unit_test(each_planted_bug_is_found_and_reduced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
