/* Scheduled tests from the command line to the report. */
#include "support/verdict.h"

#define SUBJECTS BUILD_DIR "/tests/sched_subjects"

static const char *run_subject(const char *arguments, int status) {
    finished run =
        shell(SUBJECTS " --no-db --seed 1 --cases 3000 --json report.json %s", arguments);
    if (run.status != status) fail_msg("status %d:\n%s%s", run.status, run.out, run.err);
    return run.out;
}

static const char *line_of(const char *what) { return marked_line("tests/sched/subjects.c", what); }

static void assert_kind(const char *kind) {
    assert_contains(read_file("report.json"), formatted("\"kind\": \"%s\"", kind));
}

TEST(threads_rounds_and_preemptions_shrink_together) {
    for (int seed = 1; seed <= 5; seed++) {
        const char *out = run_subject(formatted("lost_update --seed %d", seed), 1);
        assert_contains(out, "threads=2\n       rounds=1\n  schedule, with 1 preemption:");
        assert_contains(out, "thread 0                thread 1                thread 2\n");
        assert_contains(out, formatted("\n%28s%s  PREEMPTED before write world#1.counter", "",
                                       line_of("race")));
    }
    assert_lacks(run_subject("locked_update", 0), "note:");
}

TEST(a_saved_schedule_replays_on_both_back_ends) {
    assert_int_equal(shell(SUBJECTS " --db saved lost_update").status, 1);
    const char *const ways[] = {"", "--real-threads", "--no-fork", "--no-fork --real-threads"};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        finished replay = shell(SUBJECTS " %s --replay saved/lost_update/*.case", ways[i]);
        assert_int_equal(replay.status, 1);
        assert_contains(replay.out, formatted("%s  PREEMPTED", line_of("race")));
    }
}

TEST(both_back_ends_find_and_report_the_same) {
    const char *const cut = " lost_update deadlock served | grep -v replay:";
    assert_string_equal(run_subject(cut, 0), run_subject(formatted("--real-threads %s", cut), 0));
}

TEST(a_deadlock_is_a_failure_of_its_own_kind) {
    const char *out = run_subject("deadlock", 1);
    assert_kind("deadlock");
    assert_contains(out, formatted("%s  PREEMPTED before lock world#1.locks[1]", line_of("wait")));
    assert_contains(out, formatted("%s  waits at lock world#1.locks[0]", line_of("wait")));
    assert_contains(out, "thread 2 waits for a mutex, held by thread 1 (lock world#1.locks[0])");
}

LONG_TEST(any_thread_can_end_a_case_in_any_way) {
    const char *const endings[][2] = {{"checks", "check"},
                                      {"aborts", "signal"},
                                      {"crashes", "signal"},
                                      {"exits", "exit"},
                                      {"hangs", "timeout"}};
    for (size_t i = 0; i < 2 * sizeof endings / sizeof *endings; i++) {
        const char *const *ending = endings[i / 2];
        const char *out =
            run_subject(formatted("thread_%s %s", ending[0], i % 2 ? "--real-threads" : ""), 1);
        assert_contains(out, formatted("%s  PREEMPTED", line_of("window")));
        assert_lacks(out, "threads.c");
        /* UBSan may speak before a null pointer is followed. */
        if (!strstr(out, "runtime error")) assert_kind(ending[1]);
    }
    assert_contains(run_subject("thread_assumes", 0), "more discarded");
    assert_contains(run_subject("thread_crashes", 1), line_of("crash"));
}

TEST(teardown_and_clean_ups_can_join_after_a_failure) {
    const char *out = run_subject("served", 1);
    assert_contains(out, "check failed in step 3 `request`");
    assert_contains(out, "teardown\n         joined");
    assert_int_equal(shell(SUBJECTS " --db dying clean_up_joins").status, 1);
    assert_int_equal(remove("cleaned"), 0);
    assert_contains(shell(SUBJECTS " --replay dying/*/*.case").out, "SIGABRT");
    assert_int_equal(remove("cleaned"), 0);
}

TEST(exhaustive_search_says_whether_it_finished) {
    assert_contains(run_subject("beyond_the_bound", 0),
                    "every schedule within the bound was tried");
    assert_contains(run_subject("beyond_the_bound --cases 5", 3), "not every schedule was tried");
    assert_contains(run_subject("within_the_bound", 1), "with 2 preemptions");
    assert_contains(run_subject("exhaustive_with_draws", 1), "value=5");
    const char *out = run_subject("exhaustive_too_wide", 3);
    assert_contains(out, "not every schedule was tried");
    assert_contains(out, "with every schedule tried");
    run_subject("exhaustive_narrow", 0);
}

TEST(a_long_timeout_fires_early_only_on_request) {
    run_subject("long_timeout", 0);
    assert_contains(run_subject("long_stall", 1), "semaphore wait world#1.done times out");
}

TEST(threads_that_meet_no_point_are_inconclusive) {
    assert_lacks(run_subject("no_threads", 0), "note:");
    assert_lacks(run_subject("only_sleeps", 0), "note:");
    finished plain = shell(BUILD_DIR "/tests/sched_uninstrumented --no-db --seed 1 passes");
    assert_int_equal(plain.status, 0);
    assert_lacks(plain.out, "note:");
    plain = shell(BUILD_DIR "/tests/sched_uninstrumented --no-db --seed 1 --cases 100 blind");
    assert_int_equal(plain.status, 3);
    assert_contains(plain.out, "no started thread ever met a schedule point");
    plain = shell(BUILD_DIR "/tests/sched_uninstrumented --no-db --seed 1 fails");
    assert_contains(plain.out, "PREEMPTED before lock mutex");
    assert_contains(run_subject("forgets_to_join", 1), "after the test had returned");
    run_subject("not_scheduled --cases 50", 0);
}

TEST(the_cpp_library_is_scheduled) {
    const char *command = BUILD_DIR "/tests/sched_subjects_cpp --no-db --seed 1 --cases 2000";
    assert_int_equal(shell("%s library_works", command).status, 0);
    assert_int_equal(shell("%s --cases 200 'initialisers_throw*'", command).status, 0);
    finished race = shell("%s lost_update", command);
    assert_contains(race.out, "left 42, right 84");
    assert_contains(race.out, "with 1 preemption");
    assert_lacks(race.out, "flaky");
}

static bool has_address_sanitizer(void) {
    return strstr(shell("ASAN_OPTIONS=help=1 " SUBJECTS " --list").err, "AddressSanitizer");
}

TEST(address_sanitizer_sees_scheduled_accesses) {
    if (!has_address_sanitizer()) skip();
    const char *out = run_subject("uses_after_free", 1);
    assert_contains(out, "heap-use-after-free");
    assert_contains(out, line_of("use"));
    run_subject("leaks", 1);
    assert_kind("leak");
}

TEST(the_use_of_freed_memory_is_found_without_a_sanitizer) {
    run_subject("moves_alone", 0);
    assert_contains(run_subject("reads_after_move", 1), "with 1 preemption");
    if (has_address_sanitizer()) return;
    const char *out = run_subject("uses_after_free", 1);
    assert_contains(out, formatted("wrote to memory that had been freed, at %s", line_of("use")));
    assert_contains(out, formatted("%s  write", line_of("use")));
    assert_contains(run_subject("frees_twice", 1), "freed memory that had been freed");
}

LONG_TEST(unjoined_threads_may_wait_but_not_for_one_another) {
    const char *const deadlocks[] = {"cycle", "cycle_beside_timer", "keeps_lock"};
    for (size_t i = 0; i < sizeof deadlocks / sizeof *deadlocks; i++) {
        assert_contains(run_subject(formatted("unjoined_%s", deadlocks[i]), 1), "held by thread 1");
        assert_kind("deadlock");
    }
    assert_lacks(run_subject("unjoined_in_order", 0), "note:");
    assert_contains(run_subject("unjoined_waiters --cases 20", 0), "were abandoned");
    assert_contains(run_subject("unjoined_poller --cases 20", 0), "were abandoned");
}

TEST(unjoined_threads_get_to_finish_their_work) {
    assert_contains(run_subject("unjoined_long_job", 1), "it got to the end");
    assert_contains(run_subject("unjoined_endless_job --cases 2", 3), "still at work");
}

TEST(a_long_schedule_is_no_hang) { run_subject("long_schedule --cases 1", 0); }

TEST(code_that_runs_only_for_the_report_moves_no_switch) {
    finished run = shell(SUBJECTS " --db narrated --seed 1 narrated");
    assert_contains(run.out, "FAIL narrated: check failed");
    assert_contains(run.out, "with 1 preemption");
    assert_contains(run.out, "the code under gsy_tracing was left out");
    assert_int_equal(shell(SUBJECTS " --replay narrated/narrated/*.case").status, 1);
    assert_int_equal(shell(SUBJECTS " --no-fork --replay narrated/narrated/*.case").status, 1);
    const char *out = run_subject("narrated_at_the_end", 1);
    assert_contains(out, "counted to 1");
    assert_lacks(out, "left out");
}

TEST(a_thread_may_hold_many_locks) { run_subject("holds_many_locks --cases 2", 0); }

TEST(a_forgotten_option_is_no_pass) {
    const char *command = BUILD_DIR "/tests/sched_unscheduled --no-db --cases 20 forgetful";
    verdict run = judge("%s", command);
    assert_int_equal(run.exit_status, 3);
    assert_contains(run.reason, "add .scheduled = true");
    run = judge("MIXED=1 %s", command);
    assert_int_equal(run.exit_status, 0);
    assert_contains(run.out, "its threads run freely");
}

int main(void) {
    enter_scratch();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_rounds_and_preemptions_shrink_together),
        cmocka_unit_test(a_saved_schedule_replays_on_both_back_ends),
        cmocka_unit_test(both_back_ends_find_and_report_the_same),
        cmocka_unit_test(a_deadlock_is_a_failure_of_its_own_kind),
        cmocka_unit_test(any_thread_can_end_a_case_in_any_way),
        cmocka_unit_test(teardown_and_clean_ups_can_join_after_a_failure),
        cmocka_unit_test(exhaustive_search_says_whether_it_finished),
        cmocka_unit_test(a_long_timeout_fires_early_only_on_request),
        cmocka_unit_test(threads_that_meet_no_point_are_inconclusive),
        cmocka_unit_test(the_cpp_library_is_scheduled),
        cmocka_unit_test(address_sanitizer_sees_scheduled_accesses),
        cmocka_unit_test(the_use_of_freed_memory_is_found_without_a_sanitizer),
        cmocka_unit_test(unjoined_threads_may_wait_but_not_for_one_another),
        cmocka_unit_test(unjoined_threads_get_to_finish_their_work),
        cmocka_unit_test(a_long_schedule_is_no_hang),
        cmocka_unit_test(code_that_runs_only_for_the_report_moves_no_switch),
        cmocka_unit_test(a_thread_may_hold_many_locks),
        cmocka_unit_test(a_forgotten_option_is_no_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
