/* Simulations as tests: what each check finds, and how small it gets. The argument is the number
 * of seeds. */
#include "support/verdict.h"

static int seeds = 1;

#define SUBJECTS BUILD_DIR "/tests/sim_subjects"

static verdict run(const char *arguments) {
    enter_scratch();
    return judge(SUBJECTS " --seed 1 %s", arguments);
}

/* Each part must be in the message or the trace. */
static verdict assert_minimum(const char *name, long long steps, const char *const *parts) {
    verdict found = {0};
    enter_scratch();
    for (int seed = 1; seed <= seeds; seed++) {
        found = judge(SUBJECTS " %s --db %d --seed %d", name, seed, seed);
        assert_int_equal(found.failure_count, 1);
        for (const char *const *part = parts; *part; part++)
            assert_contains(formatted("%s %s", found.message, found.trace), *part);
        assert_int_equal(found.steps, steps);
    }
    return found;
}
#define MINIMUM(name, steps, ...) \
    assert_minimum(name, steps, (const char *const[]){__VA_ARGS__, NULL})

static verdict assert_passes(const char *name) {
    verdict passed = run(formatted("%s --cases 2000", name));
    assert_string_equal(passed.status, "passed");
    return passed;
}

TEST(a_crash_or_an_endless_loop_in_a_node) {
    MINIMUM("crashes", 2, "ABRT", "crash at_ms=0 node=0", "restart at_ms=0 node=0");
    verdict found = run("spins");
    assert_string_equal(found.kind, "timeout");
    assert_int_equal(found.steps, 1);
    assert_contains(found.trace, "at_ms=0 node=0 digit=7");
}

TEST(a_storm) {
    MINIMUM("stands_still", 1, "more than 1000 events happened in one millisecond");
    MINIMUM("floods", 1, "a storm: more than 1000 events");
}

TEST(misused_memory_and_addresses) {
    MINIMUM("releases_twice", 1, "digit=5");
    MINIMUM("misaddresses", 1, "node 0 sent to node 3, and the nodes are 0 to 2");
    verdict found = MINIMUM("outlives_a_crash", 3, "2 crash");
#ifdef __SANITIZE_ADDRESS__
    assert_contains(found.message, "heap-use-after-free");
#endif
    assert_int_equal(found.exit_status, 1);
}

TEST(running_twice_names_the_first_difference) {
    MINIMUM("keeps_a_global", 1, "first differ at event 5", "emits calls");
    assert_passes("repeats_itself");
}

TEST(an_invariant_is_checked_after_every_event) {
    MINIMUM("flickers", 1, "invariant `safety`", "setup nodes=3 1 command",
            "at_ms=0 node=0 digit=5", "horizon_ms=0");
}

TEST(a_monitor_reads_the_trace_on_virtual_time) {
    MINIMUM("late", 2, "monitor `trace`", "suspend", "horizon_ms=11");
    assert_passes("prompt");
}

TEST(liveness_is_judged_after_all_faults_end) {
    assert_passes("lively");
    MINIMUM("never_recovers", 3, "no node has answered the probe", "all faults end",
            "node 2 restarts");
}

TEST(one_model_judges_threads_and_a_cluster) {
    assert_string_equal(run("tickets --cases 20").status, "passed");
    verdict sound = assert_passes("sound_dispenser");
    assert_true(count_of(sound, "never concluded") > 1000 && count_of(sound, "answered") > 1000);
    MINIMUM("forgetful_dispenser", 4, "not linearizable",
            "request 0, from 0 to 0 ms: \"take\" -> 00000000  leaves next 1", "restart");
    MINIMUM("false_refusal", 2, "not linearizable", "refuses request 0");
}

TEST(a_run_that_proves_nothing_is_inconclusive) {
    assert_contains(run("mute_dispenser --cases 200").reason, "a request was answered");
    assert_contains(run("leaderless --cases 200").reason, "a step found its leader");
    assert_contains(run("too_hard --cases 200").reason, "too many orders");
}

TEST(nodes_noise_groups_and_commands_are_reduced) {
    MINIMUM("hears_twice", 1, "setup nodes=2 loss=false duplicate=true",
            "reorder=false latency_min_ms=1 latency_max_ms=1", "at_ms=0", "digit=9",
            "has message 0 to");
    MINIMUM("splits", 1, "partition at_ms=0 groups=[0, 0, 1, 0, 0, 0]");
}

TEST(a_scenario_written_by_hand_is_reduced) {
    verdict found = MINIMUM("by_hand", 1, "setup nodes=1 ", "reorder=false", "horizon_ms=0 seed=0");
    assert_contains(found.out, "gsy_scenario_command(s, 0, highest_role, \"5\", 1);");
    MINIMUM("by_hand_restarts", 2, "1 crash at_ms=0", "2 restart at_ms=0");
    verdict passed = run("by_hand_passes");
    assert_int_equal(passed.exit_status, 0);
    assert_int_equal(passed.cases, 1);
    assert_lacks(passed.out, "skipped");
    assert_contains(run("by_hand_skips").out, "no node had its role");
}

TEST(a_failure_leaves_a_scenario_and_a_trace) {
    verdict found = run("hears_twice");
    const char *stem = formatted("%.*s", (int)(strlen(found.file) - strlen(".case")), found.file);
    assert_int_equal(occurrences(read_file(formatted("%s.trace", stem)), "receives message 0"), 2);
    verdict again = judge(SUBJECTS " hears_twice --replay %s", found.file);
    assert_string_equal(again.trace, found.trace);
    again = judge(SUBJECTS " hears_twice --no-db --scenario %s.scenario", stem);
    assert_string_equal(again.message, found.message);
    write_file("bad", "gainsay scenario 1\nat 1 resume 0\nend\n");
    finished refused = shell(SUBJECTS " hears_twice --scenario bad");
    assert_int_equal(refused.status, 2);
    assert_contains(refused.err, "bad:2: step 1, `resume`");
}

TEST(a_long_story_keeps_its_beginning_and_its_end) {
    MINIMUM("talks", 0, "count 12 (72 more, in the .trace file) 85 ms",
            "count 100 100 ms node 0 is woken by timer 0 <- it failed here");
    MINIMUM("noisy", 0, "misses message 3 from 0: \"\" (lost) (6 more messages were lost");
    MINIMUM("talks_and_crashes", 0, "count 12 (72 more",
            "count 100 100 ms node 0 is woken by timer 0 <- it failed here");
}

TEST(a_scenario_runs_inside_any_test) { MINIMUM("inside_a_property", 0, "at_ms=91"); }

TEST(each_case_has_its_own_mix_of_the_allowed_faults) {
    static const char *const everything[] = {
        "command", "crash",       "crash_at_write", "restart",       "suspend",     "resume",
        "sever",   "reconnect",   "partition",      "isolate",       "heal",        "skew",
        "a loss",  "a duplicate", "two down",       "crashes alone", "severs alone"};
    verdict all = assert_passes("all_faults");
    for (size_t i = 0; i < sizeof everything / sizeof *everything; i++)
        assert_true(count_of(all, everything[i]) > 20);
    assert_true(count_of(assert_passes("connections"), "break") > 20);
    verdict few = assert_passes("few_faults");
    assert_contains(few.out, "partition");
    static const char *const left_out[] = {"a loss", "a duplicate", "skew", "sever", "two down"};
    for (size_t i = 0; i < sizeof left_out / sizeof *left_out; i++)
        assert_lacks(few.out, left_out[i]);
}

TEST(a_misuse_is_named) {
    static const char *const cases[][2] = {
        {"bad_draw", "only .draw_command may draw"},
        {"bad_actor", "gsy_sim_set_timer may be called only in a node's callback"},
        {"bad_world", "the system has no .world_size"},
        {"bad_fault", "`crashes` is no step"},
        {"bad_timer", "the system has no .timer"},
        {"bad_probe", ".probe needs .command and .settle_ms"},
        {"bad_size", "4,096 nodes"},
        {"bad_role", "the role `highest`, which is not in .roles"}};
    enter_scratch();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        finished refused = shell(SUBJECTS " --seed 1 %s 2>&1", cases[i][0]);
        assert_int_equal(refused.status, 2);
        assert_contains(refused.out, cases[i][1]);
    }
}

int main(int argc, char **argv) {
    if (argc > 1) seeds = (int)strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_or_an_endless_loop_in_a_node),
        cmocka_unit_test(a_storm),
        cmocka_unit_test(misused_memory_and_addresses),
        cmocka_unit_test(running_twice_names_the_first_difference),
        cmocka_unit_test(an_invariant_is_checked_after_every_event),
        cmocka_unit_test(a_monitor_reads_the_trace_on_virtual_time),
        cmocka_unit_test(liveness_is_judged_after_all_faults_end),
        cmocka_unit_test(one_model_judges_threads_and_a_cluster),
        cmocka_unit_test(a_run_that_proves_nothing_is_inconclusive),
        cmocka_unit_test(nodes_noise_groups_and_commands_are_reduced),
        cmocka_unit_test(a_scenario_written_by_hand_is_reduced),
        cmocka_unit_test(a_failure_leaves_a_scenario_and_a_trace),
        cmocka_unit_test(a_long_story_keeps_its_beginning_and_its_end),
        cmocka_unit_test(a_scenario_runs_inside_any_test),
        cmocka_unit_test(each_case_has_its_own_mix_of_the_allowed_faults),
        cmocka_unit_test(a_misuse_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
