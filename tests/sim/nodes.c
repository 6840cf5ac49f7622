/* Time, timers, and what each step does to a node. */
#include "puppet.h"

#include "case/arena.h"
#include "sim/scenario.h"

TEST(steps_at_one_time_have_nothing_between_them) {
    assert_in_order(play("at 0 command 0 \"timer 1 5\"\nat 5 command 0 \"send 0 a\"\n"
                         "at 5 command 1 \"count\"\nat 5 heal"),
                    "node 0 takes request 1", "node 1 takes request 2", "heals",
                    " 5 ms node 0 is woken by timer 1", "node 0 receives message 0");
}

TEST(a_run_ends_at_the_horizon_or_the_last_step) {
    const char *timers = "at 0 command 0 \"timer 1 10;timer 2 11;timer 3 21\"";
    const char *trace = play(formatted("horizon_ms 10\n%s", timers));
    assert_int_equal(occurrences(trace, "woken"), 1);
    trace = play(formatted("horizon_ms 10\n%s\nat 20 heal", timers));
    assert_int_equal(occurrences(trace, "woken"), 2);
}

TEST(a_timer_can_be_replaced_and_cancelled) {
    const char *trace = play("horizon_ms 1000000000000\nat 0 command 0 \"timer 1 5;timer 2 5;"
                             "timer 1 999999999999;cancel 2;timer 3 18446744073709551615\"");
    assert_int_equal(occurrences(trace, "woken"), 1);
    assert_contains(trace, "999999999999 ms node 0 is woken by timer 1");
}

TEST(a_crash_loses_memory_and_timers) {
    const char *trace =
        play("horizon_ms 99\nat 0 command 0 \"timer 1 10\"\nat 1 command 0 \"count\"\n"
             "at 2 crash 0\nat 3 command 0 \"count\"\nat 4 restart 0\n"
             "at 5 command 0 \"count\"");
    assert_in_order(trace, "answers request 1: \"2\"", "command step is skipped (the node is down)",
                    " 4 ms node 0 starts", "answers request 2: \"1\"");
    assert_lacks(trace, "woken");
}

TEST(a_suspended_node_keeps_its_state_and_catches_up_in_order) {
    assert_in_order(play("at 0 command 0 \"timer 1 5;sync 7\"\nat 0 suspend 0\n"
                         "at 2 command 1 \"send 0 a\"\nat 6 command 0 \"count\"\n"
                         "at 7 command 1 \"send 0 b\"\nat 20 resume 0\nat 20 command 0 \"count\""),
                    "has a timer held", " 20 ms node 0 completes sync 7",
                    " 20 ms node 0 receives message 0", " 20 ms node 0 is woken",
                    " 20 ms node 0 answers request 2: \"2\"", " 20 ms node 0 receives message 1",
                    " 20 ms node 0 answers request 4: \"3\"");
}

TEST(a_crash_ends_a_suspension_and_drops_what_was_held) {
    assert_in_order(play("at 0 suspend 0\nat 0 command 1 \"send 0 a\"\nat 2 command 0 \"count\"\n"
                         "at 5 crash 0\nat 6 restart 0\nat 7 command 0 \"count\"\nat 8 resume 0"),
                    " 5 ms node 0 misses message 0", "refuses request 1 (the node is down)",
                    " 7 ms node 0 answers", "resume step is skipped");
}

TEST(a_skew_moves_the_clock_and_no_timer) {
    assert_in_order(play("at 0 command 0 \"timer 1 8\"\nat 1 skew 0 -50\nat 9 command 0 \"clock\"\n"
                         "at 9 command 1 \"clock\""),
                    " 8 ms node 0 is woken", "\"-41\"", "\"9\"");
}

TEST(checks_see_each_clock) {
    gsy_sim_system system = puppets();
    gsy_scenario *s = scenario_of("at 1 skew 2 -50");
    gsy_sim *sim = gsy_sim_run_alone(&system, s);
    assert_int_equal(gsy_sim_skew_ms(sim, 2), -50);
    assert_int_equal(gsy_sim_skew_ms(sim, 1), 0);
    gsy_sim_free(sim);
    gsy_scenario_free(s);
}

TEST(a_role_is_resolved_when_its_step_runs) {
    assert_in_order(play("nodes 2\nat 1 crash last\nat 2 crash last\nat 3 isolate last\n"
                         "at 4 restart last\nat 5 command last \"count\"\nat 6 restart last"),
                    "node 1 crashes", "node 0 crashes", "skipped (no node has the role)",
                    "node 0 restarts", "node 0 answers", "node 1 restarts");
}

TEST(a_crash_at_a_write_cuts_the_callback_short) {
    const char *trace = play("at 0 crash_at_write 0\nat 1 command 0 \"count\"\n"
                             "at 2 command 0 \"send 1 before;write 0 a;send 1 after\"\nat 9 heal");
    assert_in_order(trace, "answers request 0", "writes to f", " 2 ms node 0 crashes",
                    "receives message 0 from 0: \"before\"");
    assert_lacks(trace, "message 1");
    assert_lacks(play("at 0 crash_at_write 0\nat 1 restart 0\nat 2 command 0 \"write 0 a\""),
                 "crashes");
}

static const char *crash_at(int nth) {
    return play(formatted("at 1 crash_at_write 0 nth %d\nat 2 command 0 \"write 0 a;sync 7\"\n"
                          "at 2 command 0 \"truncate 0;sync_now;count\"",
                          nth));
}

TEST(a_crash_strikes_after_any_write_and_before_any_sync) {
    static const char *const last_deeds[] = {"at 0: \"a\"", "at 0: \"a\"", "f to 0", "f to 0"};
    for (int nth = 1; nth <= 4; nth++) {
        const char *trace = crash_at(nth);
        assert_contains(trace, formatted("%s\n 2 ms node 0 crashes", last_deeds[nth - 1]));
        assert_int_equal(occurrences(trace, "begins sync"), nth > 2);
    }
    assert_in_order(crash_at(5), "write or sync 5 from now", "completes sync 0", "answers");
    assert_lacks(crash_at(5), "crashes");
    assert_lacks(play("at 0 crash_at_write 0\nat 2 command 0 \"sync 1;sync_now\""), "crashes");
}

TEST(a_kill_at_a_write_cuts_the_callback_short_and_loses_nothing) {
    int written = 0;
    for (int seed = 0; seed < 20; seed++) {
        const char *trace = play(formatted("seed %d\nat 1 kill_at_write 0 nth 2\n"
                                           "at 2 command 0 \"write 0 a;write 1 b;count\"",
                                           seed));
        assert_in_order(trace, "will be killed at write or sync 2", "at 0: \"a\"",
                        "node 0 is killed");
        assert_lacks(trace, "answers");
        assert_lacks(trace, "had not synced");
        written += occurrences(trace, "writes to") == 2;
    }
    assert_in_range(written, 4, 16);
}

/* ---- Timers near and far, against the order in which they must fire */

enum { TIMERS = 64 };

typedef struct {
    uint64_t due_ms[TIMERS], rank[TIMERS], sets, fired;
} alarms;

static void set_any(gsy_sim *sim, alarms *a, uint64_t timer) {
    static const uint64_t scales[] = {1, 63, 512, 1023, 1024, 100000};
    uint64_t after = gsy_sim_random(sim, 0, 3) * scales[gsy_sim_random(sim, 0, 5)];
    a->due_ms[timer] = gsy_sim_now_ms(sim) + after;
    a->rank[timer] = a->sets++;
    gsy_sim_set_timer(sim, timer, after);
}

static void set_all(gsy_sim *sim, void *self) {
    for (uint64_t timer = 0; timer < TIMERS; timer++)
        set_any(sim, self, timer);
}

static void expect_the_earliest(gsy_sim *sim, void *self, uint64_t timer) {
    alarms *a = self;
    uint64_t now = gsy_sim_now_ms(sim);
    GSY_CHECK_EQ(gsy_sim_case(sim), a->due_ms[timer], now);
    for (size_t i = 0; i < TIMERS; i++)
        GSY_CHECK(gsy_sim_case(sim),
                  a->due_ms[i] > now || (a->due_ms[i] == now && a->rank[i] >= a->rank[timer]));
    a->fired++;
    set_any(sim, a, timer);
    set_any(sim, a, gsy_sim_random(sim, 0, TIMERS - 1));
}

TEST(timers_fire_by_time_and_then_as_they_were_set) {
    gsy_sim_system system = GSY_INIT(gsy_sim_system, .state_size = sizeof(alarms), .start = set_all,
                                     .timer = expect_the_earliest);
    gsy_scenario *s = scenario_of("nodes 1\nhorizon_ms 1000000");
    gsy_sim *sim = gsy_sim_run_alone(&system, s);
    assert_null(gsy_sim_failure(sim));
    assert_true(((const alarms *)gsy_sim_state(sim, 0))->fired > 5000);
    gsy_sim_free(sim);
    gsy_scenario_free(s);
}

/* ---- Lives */

typedef struct {
    int starts, recoveries, stops;
} lives;

static void first_start(gsy_sim *sim, void *self) {
    ((lives *)gsy_sim_data(sim))->starts++;
    *(char **)self = gsy_copy_string("owned");
    char *grown = gsy_sim_realloc(sim, memcpy(gsy_sim_alloc(sim, 3), "ab", 3), 100);
    GSY_CHECK(gsy_sim_case(sim), strcmp(grown, "ab") == 0 && !grown[99]);
}

static void recover(gsy_sim *sim, void *self) {
    ((lives *)gsy_sim_data(sim))->recoveries +=
        !*(char **)self && !*(char *)gsy_sim_alloc(sim, 100);
}

static void stop(gsy_sim *sim, void *self) {
    ((lives *)gsy_sim_data(sim))->stops++;
    free(*(char **)self);
    gsy_sim_emit(sim, "goodbye", gsy_sim_id(sim), NULL, 0);
}

TEST(each_life_starts_afresh_and_is_stopped_once) {
    lives seen = {0};
    gsy_sim_system system = GSY_INIT(gsy_sim_system, .data = &seen, .state_size = sizeof(char *),
                                     .start = first_start, .recover = recover, .stop = stop);
    gsy_scenario *s = scenario_of("at 1 crash 0\nat 2 restart 0\nat 3 crash 1");
    gsy_sim *sim = gsy_sim_run_alone(&system, s);
    assert_null(gsy_sim_failure(sim));
    assert_null(gsy_sim_state(sim, 1));
    assert_lacks(trace_text(sim), "goodbye");
    gsy_sim_free(sim);
    gsy_scenario_free(s);
    assert_memory_equal(&seen, (&(lives){3, 1, 4}), sizeof seen);
}

static void format_disk(gsy_sim *sim, void *self) {
    (void)self;
    ((lives *)gsy_sim_data(sim))->starts++;
    gsy_sim_write(sim, "f", 0, "a", 1);
}

TEST(a_first_start_may_be_cut_short_unless_it_installs_the_node) {
    for (int installs = 0; installs < 2; installs++) {
        lives seen = {0};
        gsy_sim_system system = GSY_INIT(gsy_sim_system, .data = &seen, .start = format_disk,
                                         .recover = installs ? recover : NULL);
        gsy_scenario *s = scenario_of("nodes 1\nat 0 crash_at_write 0 nth 1\nat 1 restart 0");
        gsy_sim *sim = gsy_sim_run_alone(&system, s);
        assert_int_equal(occurrences(trace_text(sim), " 0 ms node 0 crashes"), !installs);
        assert_int_equal(seen.starts, 2 - installs);
        gsy_sim_free(sim);
        gsy_scenario_free(s);
    }
}

TEST(an_own_step_waits_for_a_suspended_node_and_misses_a_crashed_one) {
    const char *trace = play("at 0 suspend 0\nat 1 step 0 order \"send 0 a\"\nat 5 resume 0\n"
                             "at 6 crash 1\nat 7 step 1 order \"send 0 b\"\nat 9 heal");
    assert_in_order(trace, "node 0 has a step held", " 5 ms node 0 takes step order: \"send 0 a\"",
                    " 5 ms node 0 sends", "step is skipped (the node is down)");
    assert_int_equal(occurrences(trace, "sends"), 1);
}

TEST(a_node_that_stops_itself_does_no_more_and_keeps_its_files) {
    const char *trace = play("horizon_ms 99\nordered\nat 0 command 0 \"send 1 a;timer 1 9\"\n"
                             "at 3 command 0 \"write 0 ab;stop;write 0 cd;send 1 b;count\"\n"
                             "at 4 command 0 \"count\"\nat 5 crash_at_write 0\nat 6 restart 0\n"
                             "at 7 command 0 \"read\"");
    assert_in_order(trace, " 3 ms node 0 halts", "skipped (the node is down)",
                    "node 1 learns that its connection with 0 broke", " 6 ms node 0 starts",
                    "answers request 2: \"ab\"");
    assert_int_equal(occurrences(trace, "sends") + occurrences(trace, "answers"), 2);
    assert_lacks(trace, "woken");
}

TEST(a_crash_still_damages_what_a_stopped_node_had_not_synced) {
    size_t damaged = 0;
    for (int seed = 0; seed < 10; seed++)
        damaged += occurrences(play(formatted("seed %d\nat 0 command 0 \"write 0 ab;stop\"\n"
                                              "at 1 crash 0\nat 2 restart 0",
                                              seed)),
                               " 1 ms node 0 had not synced");
    assert_in_range(damaged, 1, 9);
}

TEST(a_wipe_leaves_nothing_whether_the_node_is_up_or_down) {
    for (int down = 0; down < 2; down++)
        assert_in_order(
            play(
                formatted("sync_min_ms 5\nat 0 command 0 \"write 0 ab;sync_now;write 2 c;sync 1\"\n"
                          "%sat 2 wipe 0\nat 3 restart 0\nat 9 command 0 \"read\"",
                          down ? "at 1 crash 0\n" : "")),
            "its disk is wiped", "answers request 1: \"\"");
}

TEST(a_client_reaches_every_side_of_a_partition) {
    const char *trace =
        play("clients 1\nloss_ppm 1000000\nhorizon_ms 9\nat 0 partition 0 | 1 | 2\n"
             "at 1 command 3 \"send 0 a;send 1 a\"\nat 2 command 2 \"send 3 b;send 1 c\"");
    assert_int_equal(occurrences(trace, "receives"), 3);
    assert_contains(trace, "node 1 misses message 3 from 2");
}

static const gsy_scenario *to_drive;

static void drive_and_compare(gsy_case *t, void *data) {
    (void)data;
    gsy_sim_system system = puppets();
    system.keep_trace = true;
    gsy_scenario *s = gsy_scenario_new(&to_drive->config);
    gsy_scenario_role(s, "last");
    gsy_sim *sim = gsy_sim_start(t, &system, s);
    size_t pieces = 0;
    for (size_t i = 0; i < to_drive->count; i++) {
        gsy_scenario_add(s, to_drive->steps[i].event);
        while (gsy_sim_advance(sim))
            pieces++;
    }
    gsy_sim_finish(sim);
    GSY_CHECK_EQ(t, pieces, 7);
    GSY_CHECK_EQ(t, gsy_sim_hash(sim), gsy_sim_hash(gsy_sim_run(t, &system, s)));
    gsy_scenario_free(s);
}

TEST(a_driven_run_is_the_run_of_its_final_scenario) {
    gsy_scenario *s =
        scenario_of("latency_max_ms 3\nat 1 command 0 \"send 1 a;timer 1 4\"\n"
                    "at 5 crash last\nat 6 restart last\nat 7 command 1 \"send 2 b\"\n"
                    "at 8 heal");
    to_drive = s;
    gsy_case *t = gsy_case_new(gsy_test_new("driven", drive_and_compare, NULL, NULL));
    gsy_case_search(t, 0, 0);
    assert_string_equal(t->record.message, "");
    assert_int_equal(t->record.verdict, GSY_CASE_PASSED);
    gsy_test *test = (gsy_test *)t->test;
    gsy_arena_free(t);
    gsy_case_free(t);
    gsy_test_free(test);
    gsy_scenario_free(s);
}

TEST(the_largest_cluster_runs) {
    assert_contains(play("nodes 4096\nordered\nhorizon_ms 9\nat 0 partition 0 4095\n"
                         "at 0 command last \"send 0 a\""),
                    "node 0 receives message 0 from 4095");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_at_one_time_have_nothing_between_them),
        cmocka_unit_test(a_run_ends_at_the_horizon_or_the_last_step),
        cmocka_unit_test(a_timer_can_be_replaced_and_cancelled),
        cmocka_unit_test(a_crash_loses_memory_and_timers),
        cmocka_unit_test(a_suspended_node_keeps_its_state_and_catches_up_in_order),
        cmocka_unit_test(a_crash_ends_a_suspension_and_drops_what_was_held),
        cmocka_unit_test(a_skew_moves_the_clock_and_no_timer),
        cmocka_unit_test(checks_see_each_clock),
        cmocka_unit_test(a_role_is_resolved_when_its_step_runs),
        cmocka_unit_test(a_crash_at_a_write_cuts_the_callback_short),
        cmocka_unit_test(a_crash_strikes_after_any_write_and_before_any_sync),
        cmocka_unit_test(a_kill_at_a_write_cuts_the_callback_short_and_loses_nothing),
        cmocka_unit_test(timers_fire_by_time_and_then_as_they_were_set),
        cmocka_unit_test(each_life_starts_afresh_and_is_stopped_once),
        cmocka_unit_test(a_first_start_may_be_cut_short_unless_it_installs_the_node),
        cmocka_unit_test(an_own_step_waits_for_a_suspended_node_and_misses_a_crashed_one),
        cmocka_unit_test(a_node_that_stops_itself_does_no_more_and_keeps_its_files),
        cmocka_unit_test(a_crash_still_damages_what_a_stopped_node_had_not_synced),
        cmocka_unit_test(a_wipe_leaves_nothing_whether_the_node_is_up_or_down),
        cmocka_unit_test(a_client_reaches_every_side_of_a_partition),
        cmocka_unit_test(a_driven_run_is_the_run_of_its_final_scenario),
        cmocka_unit_test(the_largest_cluster_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
