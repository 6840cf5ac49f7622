/* The stack examples do what their comments say. A CI check tries more seeds and both compilers. */
#include "support/support.h"

TEST(the_aba_bug_shrinks_to_four_calls_and_one_preemption) {
    for (int seed = 1; seed <= 3; seed++) {
        finished run = shell(BUILD_DIR "/examples/aba_stack --no-db --seed %d", seed);
        assert_int_equal(run.status, 1);
        assert_contains(run.out, "threads=[[pop], [pop, pop, push]]");
        assert_contains(run.out, "with 1 preemption:");
        assert_contains(run.out, "PREEMPTED before");
    }
}

TEST(its_repair_passes) {
    finished run = shell(BUILD_DIR "/examples/aba_stack_fixed --no-db --seed 1 --cases 20000");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "20000 cases");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_aba_bug_shrinks_to_four_calls_and_one_preemption),
        cmocka_unit_test(its_repair_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
