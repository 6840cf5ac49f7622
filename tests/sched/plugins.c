/* The verdicts on code that is loaded while a test runs. */
#include "support/verdict.h"

#include "isolate/isolate.h"

#define SUBJECTS BUILD_DIR "/tests/sched_plugin_subjects --no-db --seed 1 --cases 100 "

static void assert_passes(const char *test) {
    verdict run = judge(SUBJECTS "%s", test);
    if (run.exit_status) fail_msg("status %d:\n%s%s", run.exit_status, run.out, run.err);
}

TEST(a_plugin_is_not_taken_for_the_one_that_lay_there_before) {
    assert_passes("right_one_after_another");
}

TEST(the_loader_orders_constructors_with_other_threads) { assert_passes("right_loaded_by_both"); }

TEST(threads_go_on_while_one_is_in_a_constructor) { assert_passes("right_beside_a_constructor"); }

TEST(a_plugin_that_is_bound_deeply_still_has_its_threads_scheduled) {
    if (gsy_has_sanitizer()) skip(); /* which refuses that */
    assert_passes("right_bound_deeply");
}

TEST(a_call_from_a_plugin_into_its_own_library_is_a_point) {
#ifndef __x86_64__
    skip();
#endif
    verdict run = judge(SUBJECTS "locks_out_of_order");
    assert_string_equal(run.kind, "deadlock");
    assert_contains(run.trace, "PREEMPTED before library call");
}

TEST(what_a_prebuilt_plugin_frees_is_known) {
    verdict run = judge(SUBJECTS "used_after_a_plugin_frees");
    assert_int_equal(run.exit_status, 1);
    assert_contains(run.message, gsy_has_sanitizer() ? "heap-use-after-free"
                                                     : "read memory that had been freed");
}

TEST(a_crash_of_the_leak_checker_is_no_failure_of_the_test) {
    verdict run = judge(SUBJECTS "checker_crashes");
    assert_string_equal(run.status, "inconclusive");
    assert_contains(run.out, "intercept_tls_get_addr=0");
}

int main(void) {
    enter_scratch();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plugin_is_not_taken_for_the_one_that_lay_there_before),
        cmocka_unit_test(the_loader_orders_constructors_with_other_threads),
        cmocka_unit_test(threads_go_on_while_one_is_in_a_constructor),
        cmocka_unit_test(a_plugin_that_is_bound_deeply_still_has_its_threads_scheduled),
        cmocka_unit_test(a_call_from_a_plugin_into_its_own_library_is_a_point),
        cmocka_unit_test(what_a_prebuilt_plugin_frees_is_known),
        cmocka_unit_test(a_crash_of_the_leak_checker_is_no_failure_of_the_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
