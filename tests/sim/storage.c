/* What a crash may leave of a node's files, and how calls on them fail. */
#include "puppet.h"

enum { SEEDS = 300 };

/* Over many seeds, a crash 3 ms after the orders must leave each of `outcomes`, and nothing else.
 */
static void assert_answers(const char *question, const char *settings, const char *orders,
                           const char *outcomes) {
    const char *seen = "|";
    for (int seed = 0; seed < SEEDS; seed++) {
        const char *trace = play(formatted("seed %d\n%s\nat 0 command 0 \"%s\"\nat 3 crash 0\n"
                                           "at 4 restart 0\nat 50 command 0 \"%s\"",
                                           seed, settings, orders, question));
        const char *answer = strstr(trace, "answers request 1: ") + strlen("answers request 1: ");
        answer += *answer == '"';
        const char *outcome = formatted("|%.*s|", (int)strcspn(answer, "\"\n"), answer);
        assert_contains(outcomes, outcome);
        if (!strstr(seen, outcome)) seen = formatted("%s%s", seen, outcome + 1);
    }
    assert_int_equal(occurrences(seen, "|"), occurrences(outcomes, "|"));
}

static void assert_outcomes(const char *settings, const char *orders, const char *outcomes) {
    assert_answers("read", settings, orders, outcomes);
}

static void assert_folders(const char *settings, const char *orders, const char *outcomes) {
    assert_answers("list", settings, orders, outcomes);
}

TEST(reads_see_every_change_at_once) {
    assert_in_order(play("at 0 command 0 \"write 0 abcd;write 1 X;truncate 3;read\"\n"
                         "at 0 command 0 \"write 5 e;read\"\nat 0 command 1 \"read\""),
                    "\"aXc\"", "615863000065", "request 2: \"\"");
}

TEST(what_was_synced_survives) {
    assert_outcomes("", "write 0 abc;sync_now", "|abc|");
    assert_outcomes("sync_min_ms 2", "write 0 abc;truncate 2;sync 1", "|ab|");
}

TEST(a_sync_that_has_not_completed_promises_nothing) {
    assert_outcomes("sync_min_ms 3", "write 0 a;sync 1", "||a|");
}

TEST(a_sync_covers_only_earlier_changes) {
    assert_outcomes("", "write 0 a;sync 1;write 0 b", "|a|b|");
}

TEST(a_write_tears_at_any_sector) {
    assert_outcomes("", "write 0 ...;sync_now;write 0 abc", "|...|a..|ab.|abc|.bc|..c|");
    assert_outcomes("sector_size 2", "write 0 ....;sync_now;write 1 abc", "|....|.a..|..bc|.abc|");
    assert_outcomes("sector_size 4", "write 0 abcd", "||abcd|");
}

TEST(unsynced_changes_are_lost_in_any_combination) {
    assert_outcomes("", "write 0 ..;sync_now;write 0 a;write 1 b", "|..|a.|.b|ab|");
    assert_outcomes("", "write 0 xyz;sync_now;truncate 1;write 1 a", "|xyz|x|xa|xaz|");
    assert_outcomes("", "write 0 a;write 1 b", "||a|ab|0062|");
}

TEST(what_a_crash_left_is_durable) {
    for (int seed = 0; seed < SEEDS; seed++) {
        const char *trace = play(formatted("seed %d\nat 0 command 0 \"write 0 abc\"\nat 1 crash 0\n"
                                           "at 1 restart 0\nat 2 crash 0",
                                           seed));
        assert_lacks(strstr(trace, "restarts"), "had not synced");
    }
}

TEST(syncs_complete_later_and_in_order) {
    for (int seed = 0; seed < 20; seed++) {
        const char *trace = play(formatted("seed %d\nsync_max_ms 30\nhorizon_ms 30\n"
                                           "at 0 command 0 \"sync 1;sync 2;sync 3\"",
                                           seed));
        assert_in_order(trace, "completes sync 1", "completes sync 2", "completes sync 3");
        assert_lacks(trace, " 0 ms node 0 completes");
    }
}

TEST(a_harsh_crash_leaves_holes_and_zeros) {
    assert_folders("harsh_crashes", "write 0 ...;sync_now;write 0 abc",
                   "|f=...|f=a..|f=.b.|f=..c|f=ab.|f=a.c|f=.bc|f=abc|");
    assert_folders("harsh_crashes", "sync_now;write 0 ab", "|f=|f=a|f=a_|f=_b|f=__|f=ab|");
    assert_folders("harsh_crashes\nsector_size 2", "write 0 ab", "||f=|f=ab|");
    assert_folders("sector_size 2", "write 0 ab", "|f=|f=ab|");
    assert_folders("harsh_crashes", "write 0 abc;sync_now", "|f=abc|");
}

/* ---- Names */

#define OLD "write 0 o;sync_now;"

TEST(names_change_at_once) {
    assert_in_order(
        play("at 0 command 0 \"write 0 x;file b;write 0 y;file a;read\"\nat 0 command 0 \"list\"\n"
             "at 0 command 0 \"rename f;rename b;list\"\nat 0 command 0 \"remove;rename b;list\"\n"
             "at 0 command 0 \"file b;remove;write 1 z;list\""),
        "1: \"b=y f=x\"", "renames f to b", "2: \"b=x\"", "sees ENOENT", "sees ENOENT",
        "3: \"b=x\"", "removes b", "4: \"b=_z\"");
}

enum { NAMES = 100 };

static void expect_listing(gsy_sim *sim) {
    const char *listed = NULL;
    for (int i = 0; i < NAMES; i++) {
        char name[] = {(char)('0' + i / 10), (char)('0' + i % 10), 0};
        if (!gsy_sim_file_size(sim, name)) continue;
        listed = gsy_sim_next_file(sim, listed);
        GSY_CHECK(gsy_sim_case(sim), listed && strcmp(listed, name) == 0, "%s", name);
    }
    GSY_CHECK(gsy_sim_case(sim), !gsy_sim_next_file(sim, listed));
}

/* A file's data is synced, so it exists just if it has a size. Its removals and renamings are not.
 */
static void shuffle_names(gsy_sim *sim, void *self) {
    (void)self;
    for (int round = 0; round < 300; round++) {
        char name[8], other[8];
        if (round % 20 == 0) expect_listing(sim);
        snprintf(name, sizeof name, "%02d", (int)gsy_sim_random(sim, 0, NAMES - 1));
        snprintf(other, sizeof other, "%02d", (int)gsy_sim_random(sim, 0, NAMES - 1));
        uint64_t change = gsy_sim_random(sim, round < 250 ? 0 : 2, 3);
        if (change < 2 && !gsy_sim_write(sim, name, 0, "x", 1)) gsy_sim_sync_now(sim, name);
        if (change == 2) gsy_sim_rename(sim, name, other);
        if (change == 3) gsy_sim_remove(sim, name);
    }
}

TEST(a_listing_follows_changes_crashes_and_wipes) {
    gsy_sim_system system = GSY_INIT(gsy_sim_system, .start = shuffle_names);
    gsy_scenario *s = gsy_scenario_new(NULL);
    for (uint64_t at_ms = 1; at_ms < 8; at_ms++) {
        (at_ms == 4 ? gsy_scenario_wipe : gsy_scenario_crash)(s, at_ms, 0);
        gsy_scenario_restart(s, at_ms, 0);
    }
    gsy_sim *sim = gsy_sim_run_alone(&system, s);
    if (gsy_sim_failure(sim)) fail_msg("%s", gsy_sim_failure(sim));
    gsy_sim_free(sim);
    gsy_scenario_free(s);
}

TEST(a_file_is_replaced_safely_only_with_both_syncs) {
    assert_folders("", OLD "file t;write 0 n;rename f", "|f=o t=|f=o t=n|f=|f=n|");
    assert_folders("", OLD "file t;write 0 n;rename f;sync_folder_now", "|f=|f=n|");
    assert_folders("", OLD "file t;write 0 n;sync_now;rename f", "|f=o t=n|f=n|");
    assert_folders("harsh_crashes", OLD "file t;write 0 n;sync_now;rename f;sync_folder_now",
                   "|f=n|");
    assert_folders("harsh_crashes", OLD "file t;write 0 n;rename f;file f;sync_now", "|f=n|");
}

TEST(a_crash_undoes_the_latest_changes_of_names) {
    assert_folders("", OLD "rename g;file g;rename h;file h;remove", "|f=o|g=o|h=o||");
    assert_folders("", OLD "remove;write 0 n", "|f=o||f=|f=n|");
    assert_folders("", OLD "remove;write 0 n;sync_now", "|f=n|");
    assert_folders("", OLD "remove;file g;sync_now", "|f=o g=|g=|");
}

TEST(a_sync_of_the_folder_covers_earlier_names_once_it_completes) {
    assert_folders("", OLD "rename g;sync_folder 1;file g;rename h", "|g=o|h=o|");
    assert_folders("sync_min_ms 3", OLD "remove;sync_folder 1", "|f=o||");
}

TEST(a_pending_sync_follows_its_file) {
    assert_folders("", "write 0 a;sync 1;rename g;sync_folder_now;write 0 b", "|f= g=a|f=b g=a|");
    assert_folders("", "write 0 a;sync 1;remove;sync_folder_now", "||");
}

TEST(a_sync_from_before_a_wipe_saves_nothing_after_it) {
    bool was_lost = false;
    for (int seed = 0; seed < 20; seed++)
        was_lost |= strstr(play(formatted("seed %d\nsync_min_ms 5\n"
                                          "at 0 command 0 \"write 0 a;write 0 a;sync_folder 1\"\n"
                                          "at 1 wipe 0\nat 1 restart 0\n"
                                          "at 2 command 0 \"sync_now;rename g\"\nat 9 crash 0",
                                          seed)),
                           "had not synced its renaming of f to g (lost)") != NULL;
    assert_true(was_lost);
}

TEST(a_change_of_names_is_a_write_to_crash_at) {
    const char *trace = play("at 0 command 0 \"write 0 a\"\nat 1 crash_at_write 0 nth 2\n"
                             "at 2 command 0 \"rename g;file g;remove;write 0 late\"");
    assert_in_order(trace, "renames f to g", "removes g", "crashes");
    assert_lacks(strstr(trace, "removes g"), "late");
}

/* ---- Errors */

TEST(only_the_nth_call_fails) {
    assert_in_order(play("at 0 read_error 0 nth 2\nat 1 command 0 \"write 0 a;read\"\n"
                         "at 1 command 0 \"read\"\nat 1 command 0 \"read\""),
                    "request 0: \"a\"", "fails to read \"f\": EIO", "sees EIO", "request 1: \"\"",
                    "request 2: \"a\"");
    static const char *const changes[] = {"write 0 x", "truncate 0", "rename g", "remove"};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        const char *trace = play(formatted("at 0 write_error 0 nth 2\n"
                                           "at 1 command 0 \"write 0 a;%s;list\"\n"
                                           "at 2 command 0 \"write 0 b;list\"",
                                           changes[i]));
        assert_in_order(trace, "sees EIO", "0: \"f=a\"", "1: \"f=b\"");
        assert_int_equal(occurrences(trace, "sees EIO"), 1);
    }
}

TEST(a_failed_write_may_have_written_its_first_sectors) {
    assert_folders("sector_size 2\nat 0 write_error 0", "write 1 abcd;sync_now",
                   "|f=|f=_a|f=_abc|");
}

TEST(what_a_failed_sync_covered_must_be_written_again) {
    static const char *const second_fails = "at 0 sync_error 0 nth 2";
    assert_folders(second_fails, OLD "write 0 n;sync_now;sync_now", "|f=o|f=n|");
    assert_folders(second_fails, OLD "write 0 n;sync 1;sync 2", "|f=o|f=n|");
    assert_folders(second_fails, OLD "write 0 n;sync_now;write 0 n;sync_now", "|f=n|");
    assert_folders(second_fails, OLD "rename g;sync_folder_now", "|f=o|g=o|");
    assert_folders(second_fails, OLD "rename g;sync_folder_now;sync_folder_now", "|g=o|");
    const char *trace = play("at 0 sync_error 0\nat 1 command 0 \"write 0 a;sync 1;sync 2\"\n"
                             "at 9 command 0 \"read\"");
    assert_in_order(trace, "completes sync 1", "(it failed)", "sees EIO", "completes sync 2",
                    "1: \"a\"");
    assert_int_equal(occurrences(trace, "sees EIO"), 1);
}

TEST(a_full_disk_refuses_only_what_needs_room) {
    const char *trace = play("sector_size 512\nat 0 command 0 \"write 0 ab;truncate 9000\"\n"
                             "at 1 fill_disk 0\nat 2 command 0 \"write 1 c;sync_now\"\n"
                             "at 3 command 0 \"write 5000 d;truncate 2;write 2 e;list\"\n"
                             "at 4 command 1 \"write 0 x\"\n"
                             "at 5 make_room\nat 6 command 0 \"write 2 g;list\"");
    assert_in_order(trace, "3 ms", "fails to write to \"f\": ENOSPC", "sees ENOSPC", "sees ENOSPC",
                    "\"f=ac\"", "\"f=acg\"");
    assert_int_equal(occurrences(trace, "sees "), 2);
}

TEST(a_relaunch_keeps_what_is_not_durable_but_does_not_save_it) {
    bool was_lost = false;
    for (int seed = 0; seed < 20; seed++) {
        const char *trace = play(formatted("seed %d\nat 0 relaunch 0\n"
                                           "at 1 command 0 \"write 0 a;rename g;stop\"\n"
                                           "at 2 relaunch 0\nat 3 command 0 \"list\"\nat 4 crash 0",
                                           seed));
        assert_in_order(trace, "a relaunch step is skipped", "is relaunched", "1: \"g=a\"");
        was_lost |= strstr(trace, "had not synced") != NULL;
    }
    assert_true(was_lost);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_see_every_change_at_once),
        cmocka_unit_test(what_was_synced_survives),
        cmocka_unit_test(a_sync_that_has_not_completed_promises_nothing),
        cmocka_unit_test(a_sync_covers_only_earlier_changes),
        cmocka_unit_test(a_write_tears_at_any_sector),
        cmocka_unit_test(unsynced_changes_are_lost_in_any_combination),
        cmocka_unit_test(what_a_crash_left_is_durable),
        cmocka_unit_test(syncs_complete_later_and_in_order),
        cmocka_unit_test(a_harsh_crash_leaves_holes_and_zeros),
        cmocka_unit_test(names_change_at_once),
        cmocka_unit_test(a_listing_follows_changes_crashes_and_wipes),
        cmocka_unit_test(a_file_is_replaced_safely_only_with_both_syncs),
        cmocka_unit_test(a_crash_undoes_the_latest_changes_of_names),
        cmocka_unit_test(a_sync_of_the_folder_covers_earlier_names_once_it_completes),
        cmocka_unit_test(a_pending_sync_follows_its_file),
        cmocka_unit_test(a_sync_from_before_a_wipe_saves_nothing_after_it),
        cmocka_unit_test(a_change_of_names_is_a_write_to_crash_at),
        cmocka_unit_test(only_the_nth_call_fails),
        cmocka_unit_test(a_failed_write_may_have_written_its_first_sectors),
        cmocka_unit_test(what_a_failed_sync_covered_must_be_written_again),
        cmocka_unit_test(a_full_disk_refuses_only_what_needs_room),
        cmocka_unit_test(a_relaunch_keeps_what_is_not_durable_but_does_not_save_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
