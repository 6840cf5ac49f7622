/* Simulations as tests: what each check finds, and how small it gets. The argument is the number
 * of seeds. */
#include "support/verdict.h"

static int seeds = 1;

#define SUBJECTS BUILD_DIR "/tests/sim_subjects"
#define NAMELESS "ASAN_OPTIONS=symbolize=0 " /* naming frames takes ten times as long as a run */

static verdict run(const char *arguments) {
    enter_scratch();
    return judge(SUBJECTS " --seed 1 %s", arguments);
}

/* Each part must be in the message or the trace. */
static verdict assert_minimum(const char *name, long long steps, const char *const *parts) {
    verdict found = {0};
    enter_scratch();
    for (int seed = 1; seed <= seeds; seed++) {
        found = judge(NAMELESS SUBJECTS " %s --db %d --seed %d", name, seed, seed);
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

LONG_TEST(a_crash_or_an_endless_loop_in_a_node) {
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
    MINIMUM("flickers", 1, "invariant `safety`", "setup nodes=3 harsh_crashes=false 1 command",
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
    static const char *const cases[][2] = {
        {"mute_dispenser", "no command was answered"},
        {"leaderless", "no step found a node with the role `leader`"},
        {"too_hard", "too many orders"},
        {"only_probed", "no command but the probe was answered"},
        {"only_probed_history", "no command but the probe was answered"},
        {"refuses_all", "no node accepted a command"},
        {"forgot_to_draw", "nothing calls .command"},
        {"history_without_commands", "the history has no commands"},
        {"nothing_to_settle", "nothing to wait for"},
        {"too_short_to_recover", ".recover never ran"},
        {"never_sends", ".message never ran"},
        {"never_syncs", ".synced never ran"},
        {"never_due", ".timer never ran"},
        {"never_pops", "no `pop` command was answered"},
        {"sleeps_through", "the nodes only started"},
        {"by_hand_skips", "no node had the role `highest` at 400 ms"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        verdict empty = run(formatted("%s --cases 200", cases[i][0]));
        assert_string_equal(empty.status, "inconclusive");
        assert_contains(empty.reason, cases[i][1]);
    }
    assert_passes("only_probes_wanted");
    assert_passes("always_in_time");
    assert_passes("has_a_leader");
}

TEST(a_broken_invariant_is_put_down_to_the_kind_of_callback) {
    verdict found = run("rises_twice --keep-going --cases 200");
    assert_int_equal(found.failure_count, 2);
    assert_contains(found.out, "invariant `safety` broke before any step");
}

TEST(a_scenario_takes_the_sector_size_of_its_system) {
    enter_scratch();
    int torn = 0;
    for (int seed = 1; seed <= 8; seed++) {
        write_file("given", formatted("gainsay scenario 1\nnodes 1\nseed %d\nat 1 command 0 "
                                      "\"\"\nat 2 crash 0\nat 3 restart 0\nend\n",
                                      seed));
        torn += judge(SUBJECTS " given_bytes --no-db --scenario given").exit_status == 1;
        assert_int_equal(judge(SUBJECTS " given_sectors --scenario given").exit_status, 0);
    }
    assert_true(torn > 0);
}

TEST(a_scenario_whose_steps_did_nothing_is_inconclusive) {
    static const char *const cases[][3] = {
        {"given_disk", "at 1 command 0 \"\"\nat 2 crash_at_write 0", "no `crash_at_write` struck"},
        {"given_disk", "at 1 crash_at_write 0 nth 45\nat 2 command 0 \"\"", NULL},
        {"given_disk", "at 1 command 0 \"\"\nat 2 crash_at_write 0 nth 2", "no `crash_at_write`"},
        {"given_disk", "at 1 command 0 \"\"\nat 2 kill_at_write 0", "no `kill_at_write` struck"},
        {"given_disk", "", "the scenario has no steps"},
        {"given_relay", "at 1 command 0 \"1\"", "give it a horizon_ms"},
        {"given_relay", "horizon_ms 1\nat 1 command 0 \"1\"", NULL},
        {"given_disk", "at 1 crash_at_write 0 nth 44\nat 2 command 0 \"\"", NULL},
        {"given_disk", "at 1 crash 0\nat 2 command 0 \"\"", "no command of the scenario reached"},
        {"given_disk", "at 1 suspend 0\nat 2 crash 0\nat 3 resume 0", NULL},
        {"given_history", "at 1 command 0 \"take\"", "no command was answered"},
        {"only_probed", "at 1 command 0 \"1\"", "no command but the probe"},
        {"only_probed_history", "at 1 crash 0", NULL},
        {"lively", "at 1 command 0 \"1\"\nat 2 crash 0", NULL}};
    enter_scratch();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_file("given", formatted("gainsay scenario 1\n%s\nend\n", cases[i][1]));
        verdict given = judge(SUBJECTS " %s --scenario given", cases[i][0]);
        assert_string_equal(given.status, cases[i][2] ? "inconclusive" : "passed");
        if (cases[i][2]) assert_contains(given.reason, cases[i][2]);
    }
}

TEST(power_may_go_deep_inside_any_callback) {
    verdict found = MINIMUM("unsafe_command", 3, "crash_at_write at_ms=0 node=0 nth=41");
    assert_contains(found.out, "gsy_scenario_crash_at_nth_write(s, 0, 0, 41);");
    MINIMUM("unsafe_start", 2, "1 crash_at_write at_ms=0 node=0 nth=41");
    MINIMUM("unsafe_recovery", 4, "nth=41");
    assert_passes("safe_command");
    assert_passes("safe_start");
}

static void assert_told_apart(const char *name, size_t count, const char *const *parts) {
    verdict all = run(formatted("%s --keep-going --cases 400", name));
    const char *messages = "";
    assert_int_equal(all.failure_count, count);
    for (size_t i = 0; i < count; i++)
        messages = formatted("%s\n%s", messages, verdict_of(all, 0, i).message);
    for (size_t i = 0; i < count; i++)
        assert_contains(messages, parts[i]);
}

TEST(different_faults_of_liveness_are_reported_apart) {
    assert_told_apart("moody", 4,
                      (const char *const[]){"they all refuse it", "one gives up on it",
                                            "one leaves it waiting", "clients are still waiting"});
    assert_told_apart("two_storms", 2, (const char *const[]){"are waiting", "in one millisecond"});
}

TEST(the_time_limit_is_on_each_callback) { assert_string_equal(run("plods").status, "passed"); }

TEST(no_search_or_reduction_makes_an_idle_step) {
    MINIMUM("three_resumes", 6, "resume");
    assert_int_equal(shell("test -e idle").status, 1);
}

static verdict replay_with(const char *steps, int skews) {
    for (int i = 0; i < skews; i++)
        steps = formatted("%s\nstep skew { at_ms=9 node=choice \"0\" offset_ms=1 }", steps);
    enter_scratch();
    write_file("saved.case", formatted("gainsay case 1\ntest forty_steps\nsetup { nodes=3 }\n%s\n"
                                       "finish { horizon_ms=9 seed=0 }\nend\n",
                                       steps));
    return judge(SUBJECTS " --replay saved.case");
}

/* As a release stored them: with a resume that has nothing to undo, and a crash with no count. */
TEST(a_saved_case_runs_whole_or_does_not_pass) {
    const char *steps =
        "step suspend { at_ms=1 node=choice \"1\" }\nstep suspend { at_ms=1 node=choice \"2\" }\n"
        "step crash { at_ms=2 node=choice \"2\" }\nstep resume { at_ms=3 node=choice \"2\" }\n"
        "step crash_at_write { at_ms=4 node=choice \"0\" }";
    verdict whole = replay_with(steps, 35);
    assert_int_equal(whole.steps, 40);
    assert_contains(whole.trace, "node=2 -> skipped: nothing to change");
    verdict shorter = replay_with(steps, 34);
    assert_string_equal(shorter.status, "passed");
    assert_lacks(shorter.out, "no longer fits");
    assert_contains(replay_with("step crash { at_ms=1 node=choice \"7\" }", 0).out,
                    "no longer fits");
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
        {"bad_strict", ".strict needs .monitor"},
        {"bad_finder", ".find_role needs .roles"},
        {"bad_probe_size", ".probe_size needs .probe"},
        {"bad_history", ".history needs .command"},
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
        cmocka_unit_test(a_broken_invariant_is_put_down_to_the_kind_of_callback),
        cmocka_unit_test(a_scenario_takes_the_sector_size_of_its_system),
        cmocka_unit_test(a_scenario_whose_steps_did_nothing_is_inconclusive),
        cmocka_unit_test(power_may_go_deep_inside_any_callback),
        cmocka_unit_test(different_faults_of_liveness_are_reported_apart),
        cmocka_unit_test(the_time_limit_is_on_each_callback),
        cmocka_unit_test(no_search_or_reduction_makes_an_idle_step),
        cmocka_unit_test(a_saved_case_runs_whole_or_does_not_pass),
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
