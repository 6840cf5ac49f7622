/* Stated limits, reached and passed, under caps on memory and processor time. */
#include "support/verdict.h"

#include "os/os.h"
#include "run/run.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static verdict run_at(const char *test, size_t size, bool fails) {
    enter_scratch();
    /* A sanitizer maps terabytes. */
    return judge("ulimit -t 120; %s SIZE=%zu %s " BUILD_DIR "/tests/extremes %s --seed 1 --cases 1 "
                 "--timeout-ms 120000 --shrink-time 0.1",
                 gsy_has_sanitizer() ? "" : "ulimit -v 3000000;", size, fails ? "FAIL=1" : "",
                 test);
}

static void expect_refusal(verdict run, const char *cause) {
    assert_int_equal(run.exit_status, 2);
    assert_contains(run.err, cause);
}

static void expect_saved(const char *test, size_t size) {
    verdict run = run_at(test, size, true);
    assert_int_equal(run.exit_status, 1);
    assert_string_equal(run.kind, "check");
    finished again =
        shell("SIZE=%zu FAIL=1 " BUILD_DIR "/tests/extremes --timeout-ms 120000 --replay %s", size,
              run.file);
    assert_int_equal(again.status, 1);
}

LONG_TEST(a_case_may_reach_each_limit_and_not_pass_it) {
    static const struct {
        const char *test;
        size_t limit;
        const char *cause;
    } rows[] = {
        {"choices", 8388608, "limit of 8388608 choices"},
        {"nesting", 4096, "limit of 4096 nested scopes"},
        {"labels", 32768, "limit of 32768 distinct rules and labels"},
        {"nodes", 4096, "limit of 4,096 nodes"},
    };
    for (size_t i = 0; i < GSY_COUNT(rows); i++) {
        assert_int_equal(run_at(rows[i].test, rows[i].limit, false).exit_status, 0);
        expect_refusal(run_at(rows[i].test, rows[i].limit + 1, false), rows[i].cause);
    }
    assert_int_equal(run_at("steps", 1000000, false).total_steps, 1000000);
    assert_int_equal(run_at("threads", 1, false).exit_status, 0);
}

TEST(a_large_failure_is_saved_and_replays) {
    expect_saved("steps", 100000);
    expect_saved("choices", 100000);
    expect_saved("nesting", 4096);
    expect_saved("names", 65535);
    expect_saved("long_name", 4000000);
}

TEST(too_many_names_do_not_hide_the_failure) {
    verdict run = run_at("names", 65536, true);
    expect_refusal(run, "limit of 65535 distinct labels");
    assert_int_equal(run.failure_count, 1);
    expect_refusal(run_at("long_name", 4 << 20, true), "4 MiB");
}

TEST(a_node_may_use_much_but_not_over_a_gibibyte) {
    static const char *const uses[] = {"file", "block", "packet"};
    for (size_t i = 0; i < GSY_COUNT(uses); i++) {
        assert_int_equal(run_at(uses[i], 10 << 20, false).exit_status, 0);
        expect_refusal(run_at(uses[i], (1 << 30) + 1, false), "limit of 1 GiB");
    }
}

TEST(long_text_is_cut) {
    assert_in_range(strlen(run_at("message", 10000000, true).message), 8000, 8300);
    const char *output = run_at("output", 40000, true).output;
    assert_in_range(strlen(output), 3000, 4003);
    assert_contains(output, "039999\n");
    enter_scratch();
    finished run = shell("SIZE=70000 FAIL=1 " BUILD_DIR
                         "/tests/extremes notes --timeout-ms 120000 | tail -n 4");
    assert_contains(run.out, "notes after the first 64 MiB were lost");
}

TEST(what_a_search_learns_once_is_not_taken_from_its_time) {
    const uint64_t hour = 3600000 * GSY_MILLISECOND;
    gsy_budget budget = {.time_ns = hour, .longest_ns = hour};
    gsy_effort effort = {.attempts = 1000, .varies = true};
    budget.started_ns = gsy_now_ns() - hour - hour / 4;
    assert_true(gsy_is_out_of_time(&budget, effort));
    effort.learning_ns = hour / 2;
    assert_false(gsy_is_out_of_time(&budget, effort));
    budget.started_ns -= hour;
    effort.learning_ns = 2 * hour;
    assert_true(gsy_is_out_of_time(&budget, effort));
}

/* Time that a worker spends stopped is not taken for a hang. */
TEST(no_name_of_a_thread_hides_its_state) {
    pid_t child = fork();
    if (!child) _exit(prctl(PR_SET_NAME, "a) S\nb") || raise(SIGSTOP));
    assert_int_equal(waitpid(child, NULL, WUNTRACED), child);
    gsy_process_state seen = gsy_state_of_process(child);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    assert_int_equal(seen, GSY_SUSPENDED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_search_learns_once_is_not_taken_from_its_time),
        cmocka_unit_test(no_name_of_a_thread_hides_its_state),
        cmocka_unit_test(a_case_may_reach_each_limit_and_not_pass_it),
        cmocka_unit_test(a_large_failure_is_saved_and_replays),
        cmocka_unit_test(too_many_names_do_not_hide_the_failure),
        cmocka_unit_test(a_node_may_use_much_but_not_over_a_gibibyte),
        cmocka_unit_test(long_text_is_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
