/* What a crash may leave in a file. */
#include "puppet.h"

enum { SEEDS = 300 };

/* Over many seeds, a crash 3 ms after the orders must leave each of `outcomes`, and nothing else.
 */
static void assert_outcomes(const char *settings, const char *orders, const char *outcomes) {
    const char *seen = "|";
    for (int seed = 0; seed < SEEDS; seed++) {
        const char *trace = play(formatted("seed %d\n%s\nat 0 command 0 \"%s\"\nat 3 crash 0\n"
                                           "at 4 restart 0\nat 50 command 0 \"read\"",
                                           seed, settings, orders));
        const char *answer = strstr(trace, "answers request 1: ") + strlen("answers request 1: ");
        answer += *answer == '"';
        const char *outcome = formatted("|%.*s|", (int)strcspn(answer, "\"\n"), answer);
        assert_contains(outcomes, outcome);
        if (!strstr(seen, outcome)) seen = formatted("%s%s", seen, outcome + 1);
    }
    assert_int_equal(occurrences(seen, "|"), occurrences(outcomes, "|"));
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
