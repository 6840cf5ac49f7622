/* How a program's end is judged, under the runner. */
#include "cluster.h"

#include "support/verdict.h"

static verdict run_mode(const char *mode, const char *argument, int cases) {
    return judge("PROGRAM=" NODE " MODE=%s ARGUMENT=%s " SUBJECTS
                 " patient --no-db --seed 1 --cases %d",
                 mode, argument, cases);
}

static void assert_fails(verdict run, const char *kind, const char *message) {
    assert_contains(run.message, message);
    assert_string_equal(run.kind, kind);
    assert_int_equal(run.exit_status, 1);
}

TEST(a_crash_is_named_with_its_function) {
    assert_fails(run_mode("crash", "", 50), "signal", "in store_nowhere");
    assert_fails(run_mode("child_aborts", "", 50), "signal", "SIGABRT");
}

TEST(a_store_that_cannot_be_seen_raises_no_alarm) {
    write_file("scenario", "gainsay scenario 1\nnodes 1\nhorizon_ms 50\nat 3 sync_error 0\n"
                           "at 40 crash 0\nat 41 restart 0\nend\n");
    verdict run = judge("PROGRAM=" NODE " MODE=stores_again " SUBJECTS
                        " patient --no-db --scenario scenario --scenario-seeds 8");
    assert_int_equal(run.exit_status, 3);
    assert_contains(run.reason, "stored to those pages again");
}

TEST(an_exit_is_a_failure) {
    assert_fails(run_mode("exit_with", "3", 50), "exit", "exited with status 3");
}

static const char *failure_of(const char *mode, const char *argument) {
    return play(system_of(mode, argument), "nodes 1\nhorizon_ms 20\nat 5 command 0 \"\\n\"")
        .failure;
}

TEST(a_report_is_seen_wherever_it_goes) {
    assert_contains(failure_of("report", "null"), "had undefined behaviour");
    assert_contains(failure_of("report", "closed"), "had undefined behaviour");
    assert_contains(failure_of("report", "file"), "signed integer overflow");
    assert_string_equal(failure_of("report", "data"), "");
}

TEST(a_daemon_may_not_end_though_a_helper_lives) {
    assert_contains(failure_of("daemon_exits", NULL), "exited with status 3");
    assert_contains(failure_of("server_quits", NULL), "exited with status 0");
    assert_contains(failure_of("orphan_exits", "listens"), "exited with status 3");
    assert_string_equal(failure_of("orphan_exits", NULL), "");
    played run = play(system_of("daemon_is_stopped", NULL), "nodes 1\nhorizon_ms 20");
    assert_string_equal(formatted("%s%s", run.failure, run.output), "");
}

TEST(an_exit_in_the_handler_of_a_crash_is_a_crash) {
    assert_contains(failure_of("child_handles_fault", "exits"), "SIGSEGV in store_nowhere");
    assert_contains(failure_of("child_handles_fault", "unblocked"), "SIGSEGV in store_nowhere");
    assert_string_equal(failure_of("child_handles_fault", "recovers"), "");
}

TEST(a_race_around_a_call_that_never_waits_is_found) {
    verdict run = judge("PROGRAM=" NODE " MODE=race " SUBJECTS
                        " counter --no-db --seed 1 --cases 500 --shrink-time 0.1");
    assert_contains(run.message, "a number came twice");
}

TEST(a_program_that_cannot_restart_is_reduced) {
    verdict run = run_mode("start_once", "", 50);
    assert_fails(run, "exit", "exited with status 1 since its restart");
    assert_contains(run.message, "the lock is stale");
    assert_in_range(run.steps, 1, 2);
}

static verdict run_killed(const char *mode, const char *without, int cases) {
    return judge("PROGRAM=" NODE " MODE=%s WITHOUT='crash jitter suspend skew %s' " SUBJECTS
                 " killed --no-db --seed 1 --cases %d",
                 mode, without, cases);
}

TEST(a_kill_between_two_changes_is_found) {
    verdict run = run_killed("replace_file", "", 200);
    assert_fails(run, "exit", "exited with status 1 since its restart");
    assert_contains(run.out, "gsy_scenario_kill_at_");
    assert_contains(run.out, "node 0 is killed");
    assert_int_equal(run.steps, 2);
    assert_string_equal(run_killed("replace_file", "kill_at_write", 20).status, "passed");
    assert_lacks(run_killed("replace_file", "kill", 5).out, "kill_at_write");
}

TEST(a_kill_that_need_not_wait_becomes_a_plain_one) {
    write_file("given", "gainsay scenario 1\nnodes 1\nseed 2\nat 0 kill_at_write 0 nth 1\n"
                        "at 5 restart 0\nat 9 kill 0\nend\n");
    verdict run =
        judge("PROGRAM=" NODE " MODE=start_once " SUBJECTS " killed --no-db --scenario given");
    assert_fails(run, "exit", "the lock is stale");
    assert_contains(run.out, "gsy_scenario_kill(s, 0, 0);");
    assert_lacks(run.out, "gsy_scenario_kill_at_");
}

TEST(what_is_not_modelled_is_inconclusive) {
    verdict run = run_mode("inotify", "", 1000000); /* so the search must end early */
    assert_string_equal(run.status, "inconclusive");
    assert_contains(run.reason, "`inotify_init1`");
    assert_contains(failure_of("terminal", NULL), "used a pseudo-terminal");
    assert_contains(failure_of("low_water_mark", NULL), "used SO_RCVLOWAT");
    write_file("outside", "real");
    run = run_mode("change_file", "$PWD/outside", 2);
    assert_string_equal(run.status, "inconclusive");
    assert_contains(run.reason, "outside`, which is not on its disk");
    assert_string_equal(read_file("outside"), "real");
}

TEST(a_missing_program_is_a_misuse) {
    finished run = shell("PROGRAM=no-such-program " SUBJECTS " patient --no-db 2>&1");
    assert_contains(run.out, "the program `no-such-program` of node 0 is not on PATH");
    assert_int_equal(run.status, 2);
}

TEST(a_path_past_the_limit_is_a_misuse) {
    finished run = shell("PROGRAM=" NODE " MODE=deep_folders " SUBJECTS " patient --no-db 2>&1");
    assert_contains(run.out, "a path of node 0 passed the limit of 3072 bytes");
    assert_int_equal(run.status, 2);
}

TEST(generated_scenarios_repeat) {
    verdict run =
        judge("PROGRAM=" NODE " MODE=serve " SUBJECTS " cluster --no-db --seed 1 --cases 30");
    assert_string_equal(run.message, "");
    assert_string_equal(run.status, "passed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_is_named_with_its_function),
        cmocka_unit_test(an_exit_is_a_failure),
        cmocka_unit_test(a_store_that_cannot_be_seen_raises_no_alarm),
        cmocka_unit_test(a_report_is_seen_wherever_it_goes),
        cmocka_unit_test(a_daemon_may_not_end_though_a_helper_lives),
        cmocka_unit_test(an_exit_in_the_handler_of_a_crash_is_a_crash),
        cmocka_unit_test(a_race_around_a_call_that_never_waits_is_found),
        cmocka_unit_test(a_program_that_cannot_restart_is_reduced),
        cmocka_unit_test(a_kill_between_two_changes_is_found),
        cmocka_unit_test(a_kill_that_need_not_wait_becomes_a_plain_one),
        cmocka_unit_test(what_is_not_modelled_is_inconclusive),
        cmocka_unit_test(a_missing_program_is_a_misuse),
        cmocka_unit_test(a_path_past_the_limit_is_a_misuse),
        cmocka_unit_test(generated_scenarios_repeat)};
    enter_scratch();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
