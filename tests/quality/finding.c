/* What generation finds, and how soon. */
#include "support/verdict.h"

TEST(rare_values_come_up_within_a_few_thousand_cases) {
    enum { SEEDS = 5, MOST_TESTS = 32 };
    long long cases[MOST_TESTS] = {0};
    enter_scratch();
    for (int seed = 1; seed <= SEEDS; seed++) {
        verdict all = judge(BUILD_DIR "/tests/rarities --no-db --cases 20000 --seed %d", seed);
        assert_in_range(json_array_size(all.tests), 20, MOST_TESTS);
        assert_lacks(all.out, "PASS");
        for (size_t i = 0; i < json_array_size(all.tests); i++) {
            assert_string_equal(verdict_of(all, i, 0).kind, "check");
            cases[i] += verdict_of(all, i, 0).cases;
        }
    }
    for (size_t i = 0; i < MOST_TESTS; i++)
        assert_in_range(cases[i] / SEEDS, 0, 4000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rare_values_come_up_within_a_few_thousand_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
