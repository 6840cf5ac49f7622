/* The SQLite example does what its comment says. */
#include "support/verdict.h"

#define EXAMPLE BUILD_DIR "/examples/sqlite_statements"

TEST(sqlite_keeps_its_protocol) {
    enter_scratch();
    verdict run = judge(EXAMPLE " --seed 1 --cases 500");
    assert_int_equal(run.exit_status, 0);
    assert_contains(run.out, "covered 7 of 7 states and 15 of 15 transitions");
}

TEST(a_wrong_model_is_refuted_in_five_steps) {
    for (int seed = 1; seed <= 10; seed++)
        assert_string_equal(judge(EXAMPLE " --forgetful --no-db --seed %d", seed).trace,
                            "1 prepare -> ready 2 bind limit=1 3 reset 4 -> running "
                            "5 step -> stepped");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sqlite_keeps_its_protocol),
        cmocka_unit_test(a_wrong_model_is_refuted_in_five_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
