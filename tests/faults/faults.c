/* Fault points, failing allocations, leaks and power loss. */
#include "support/verdict.h"

#include "isolate/isolate.h"

static const char *program;

static verdict run_subject(const char *arguments) {
    enter_scratch();
    return judge(BUILD_DIR "/tests/%s --seed 3 %s", program, arguments);
}

static void assert_passes(const char *arguments) {
    assert_int_equal(run_subject(arguments).exit_status, 0);
}

TEST(faults_shrink_to_the_fewest_and_replay) {
    verdict run = run_subject("two_faults");
    assert_int_equal(run.steps, 2);
    assert_int_equal(occurrences(run.trace, "FAULT"), 2);
    assert_int_equal(occurrences(run.trace, "FAULT: fourth (fault point 4)"), 2);
    const char *trace = run.trace;
    assert_string_equal(judge(BUILD_DIR "/tests/%s --replay %s", program, run.file).trace, trace);
}

TEST(code_that_runs_only_for_the_report_moves_no_fault) {
    verdict run = run_subject("narrated");
    assert_string_equal(run.trace, "FAULT: work (fault point 1)");
    assert_string_equal(judge(BUILD_DIR "/tests/%s --replay %s", program, run.file).trace,
                        run.trace);
}

TEST(a_fault_lasts_only_on_request) {
    assert_string_equal(run_subject("lasting").trace,
                        "FAULT: retry, and from here on (fault point 1)");
    assert_passes("not_lasting --cases 2000");
}

TEST(faults_fire_only_in_steps) { assert_passes("only_in_steps --cases 500"); }

TEST(a_forked_child_has_no_faults) { assert_passes("forks"); }

TEST(a_sweep_fails_each_point_once_and_ends) {
    assert_int_equal(run_subject("swept").cases, 41);
    const char *expected = "";
    for (int i = 1; i <= 40; i++)
        expected = formatted("%s%d ", expected, i);
    assert_string_equal(read_file("points"), expected);
}

TEST(a_sweep_that_is_cut_short_or_empty_says_so) {
    assert_contains(run_subject("swept --cases 40").reason, "no sweep was finished");
    assert_passes("swept --cases 41");
    assert_contains(run_subject("caches --sweep-faults --cases 50").reason,
                    "no case met a fault point");
}

TEST(a_property_knows_of_the_faults_in_its_machine) { assert_passes("outer"); }

TEST(a_sweep_repeats_a_walk_that_would_be_steered) {
    assert_passes("steered --cases 2");
    const char *actions = read_file("actions");
    assert_int_equal(actions[0], actions[1]);
}

TEST(a_sweep_reaches_any_point) {
    assert_string_equal(run_subject("deep_point --sweep-faults").trace,
                        "FAULT: point (fault point 2718)");
}

TEST(each_of_the_malloc_family_fails) { assert_passes("family"); }

TEST(an_unchecked_allocation_is_found) {
    assert_string_equal(run_subject("unchecked").trace, "FAULT: malloc (fault point 1)");
}

TEST(allocations_fail_only_where_asked_and_never_in_the_engine) {
    assert_contains(run_subject("only_when_asked").reason, "`allocation` never fired");
    assert_contains(run_subject("engine_is_spared").reason, "`allocation` never fired");
    assert_string_equal(run_subject("check_inside_block").trace, "text=\"a\"");
}

TEST(a_leak_is_shrunk_and_placed) {
    verdict run = run_subject("leaks");
    assert_string_equal(run.kind, "leak");
    assert_string_equal(run.trace, "x=500");
    assert_contains(run.out, "lose_a_block");
}

TEST(caches_are_no_leak) { assert_passes("caches --cases 300"); }

TEST(a_leak_is_a_block_that_nothing_points_to) {
    assert_string_equal(run_subject("leaks_once").trace, "x=500");
    assert_string_equal(run_subject("leaks_whole_pages").kind, "leak");
    /* LeakSanitizer has its own idea of a pointer. */
    if (strstr(program, "asan") || gsy_has_sanitizer()) return;
    assert_passes("caches");
    assert_passes("keeps_for_ever");
    verdict run = run_subject("leaks_behind_a_cache --cases 200000");
    assert_string_equal(run.kind, "leak");
    assert_string_equal(run.trace, "x=1234");
}

TEST(power_loss_abandons_the_body_and_its_memory) { assert_passes("abandons"); }

TEST(recovery_can_lose_power_too) {
    assert_string_equal(run_subject("loses_power_twice").trace,
                        "1 work FAULT: working (fault point 1) POWER LOST recovery "
                        "FAULT: recovering (fault point 2) POWER LOST recovery");
}

TEST(power_loss_with_no_recovery_is_misuse) {
    verdict run = run_subject("has_no_recovery");
    assert_int_equal(run.exit_status, 2);
    assert_contains(run.err, "GSY_RECOVERY");
}

TEST(a_model_has_faults_only_in_its_real_calls) { assert_passes("only_in_calls"); }

TEST(a_simulation_has_faults_only_in_its_nodes_and_forgives_a_crashed_write) {
    assert_passes("only_in_nodes");
    verdict run = run_subject("node_needs_memory");
    assert_int_equal(run.steps, 1);
    assert_contains(run.out, "FAULT: strdup");
    assert_contains(run.out, "A scenario holds no FAULT");
}

TEST(allocations_fail_under_the_scheduler) {
    verdict run = judge(BUILD_DIR "/tests/fault_threads --seed 3 --no-db locked_for_good");
    assert_string_equal(run.kind, "deadlock");
    assert_int_equal(occurrences(run.out, "FAULT: malloc"), 1);
    assert_contains(judge(BUILD_DIR "/tests/fault_threads --seed 3 --no-db spared").reason,
                    "`allocation` never fired");
}

TEST(the_stack_of_an_ended_thread_hides_no_leak) {
    const char *const ways[] = {"", "--isolate", "--isolate --real-threads"};
    if (gsy_has_sanitizer() || strstr(program, "asan")) skip();
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        verdict run = judge(
            BUILD_DIR
            "/tests/fault_threads --seed 3 --no-db --cases 100 --shrink-time 0.1 forgetful %s",
            ways[i]);
        assert_string_equal(run.kind, "leak");
        assert_contains(run.message, "at make_job");
    }
    for (int seed = 1; seed <= 4; seed++)
        assert_string_equal(
            judge(BUILD_DIR "/tests/fault_threads --seed %d --no-db --cases 40 forgetful_freely",
                  seed)
                .kind,
            "leak");
    finished both = shell(BUILD_DIR "/tests/fault_threads --seed 3 --no-db --cases 100 --isolate "
                                    "--shrink-time 0.1 locked_for_good forgetful");
    assert_contains(both.out, "FAIL forgetful: memory leaked");
}

TEST(a_pool_that_outlives_its_case_keeps_what_it_points_to_and_no_more) {
    const char *const ways[] = {"", "--real-threads"};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        const char *command = formatted(
            BUILD_DIR "/tests/fault_threads%s --seed 1 --no-db --cases 3 --shrink-time 0.01 %s",
            strstr(program, "asan") ? "_asan" : "", ways[i]);
        assert_int_equal(judge("%s pool_keeps_a_buffer", command).exit_status, 0);
        assert_string_equal(judge("%s pool_forgets", command).kind, "leak");
    }
}

TEST(a_sweep_goes_on_to_other_schedules) {
    for (int seed = 1; seed <= 5; seed++)
        assert_string_equal(
            judge(BUILD_DIR "/tests/fault_threads --seed %d --no-db swept", seed).kind, "check");
}

TEST(a_fault_between_two_preemptions_leaves_one_schedule) {
    enter_scratch();
    verdict run = judge(BUILD_DIR "/tests/fault_threads --seed 3 faults_between_switches");
    assert_contains(run.out, "with 2 preemptions");
    assert_int_equal(occurrences(read_file(run.file), "schedule"), 1);
    assert_int_equal(judge(BUILD_DIR "/tests/fault_threads --replay %s", run.file).exit_status, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_shrink_to_the_fewest_and_replay),
        cmocka_unit_test(code_that_runs_only_for_the_report_moves_no_fault),
        cmocka_unit_test(a_fault_lasts_only_on_request),
        cmocka_unit_test(faults_fire_only_in_steps),
        cmocka_unit_test(a_forked_child_has_no_faults),
        cmocka_unit_test(a_sweep_fails_each_point_once_and_ends),
        cmocka_unit_test(a_sweep_that_is_cut_short_or_empty_says_so),
        cmocka_unit_test(a_property_knows_of_the_faults_in_its_machine),
        cmocka_unit_test(a_sweep_repeats_a_walk_that_would_be_steered),
        cmocka_unit_test(a_sweep_reaches_any_point),
        cmocka_unit_test(each_of_the_malloc_family_fails),
        cmocka_unit_test(an_unchecked_allocation_is_found),
        cmocka_unit_test(allocations_fail_only_where_asked_and_never_in_the_engine),
        cmocka_unit_test(a_leak_is_shrunk_and_placed),
        cmocka_unit_test(caches_are_no_leak),
        cmocka_unit_test(a_leak_is_a_block_that_nothing_points_to),
        cmocka_unit_test(power_loss_abandons_the_body_and_its_memory),
        cmocka_unit_test(recovery_can_lose_power_too),
        cmocka_unit_test(power_loss_with_no_recovery_is_misuse),
        cmocka_unit_test(a_model_has_faults_only_in_its_real_calls),
        cmocka_unit_test(a_simulation_has_faults_only_in_its_nodes_and_forgives_a_crashed_write),
        cmocka_unit_test(allocations_fail_under_the_scheduler),
        cmocka_unit_test(the_stack_of_an_ended_thread_hides_no_leak),
        cmocka_unit_test(a_pool_that_outlives_its_case_keeps_what_it_points_to_and_no_more),
        cmocka_unit_test(a_sweep_goes_on_to_other_schedules),
        cmocka_unit_test(a_fault_between_two_preemptions_leaves_one_schedule),
    };
    program = "fault_subjects";
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    program = "fault_subjects_asan";
    return failed + cmocka_run_group_tests(tests, NULL, NULL);
}
