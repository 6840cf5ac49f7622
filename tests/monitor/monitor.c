/* The built-in operators, their reports and their errors. */
#include "letters.h"
#include "quantifiers.h"

#include <pthread.h>

TEST(every_recorded_quantifier_row_agrees) {
    char *table = strdup(read_file(SOURCE_DIR "/tests/monitor/quantifiers.tsv"));
    size_t rows = 0;
    for (char *rest = strchr(table, '\n') + 1; rest && *rest; rows++) {
        const char *field[6];
        for (size_t i = 0; i < 6; i++)
            field[i] = strsep(&rest, "\t\n");
        gsy_monitor *monitor = monitor_of(
            apply_quantifier(find_quantifier(field[0]), strtoull(field[1], NULL, 10), is("1")));
        feed(monitor, field[2] + (*field[2] == '-'));
        gsy_outcome before = gsy_monitor_outcome(monitor);
        gsy_monitor_finish(monitor, GSY_EXHAUSTED);
        gsy_outcome after = gsy_monitor_outcome(monitor);
        if (before.value != (*field[3] == '1') || before.certain != (*field[4] == '1') ||
            after.value != (*field[5] == '1') || !after.certain)
            fail_msg("%s %s over %s", field[0], field[1], field[2]);
        gsy_monitor_free(monitor);
    }
    assert_int_equal(rows, 744);
    free(table);
}

TEST(the_largest_counts_and_deadlines_do_not_wrap) {
    assert_string_equal(outcomes(gsy_more_than(UINT64_MAX, is("a")), "a"), "F? F?");
    assert_string_equal(outcomes(gsy_at_most(UINT64_MAX, is("a")), "a"), "T? T?");
    gsy_spec *spec = gsy_next(gsy_within(UINT64_MAX, GSY_TICKS, now("z")));
    assert_string_equal(outcomes(spec, "a.a.z"), "F? F? F? F? F? T!");
    assert_string_equal(outcomes(capitals_answered(UINT64_MAX, GSY_ITEMS), "Ax"), "T? F? F?");
}

/* Whether it holds of a, b, c and d. */
static const char *truth_table(gsy_assertion *assertion) {
    return outcomes(gsy_last(assertion), "abcd") + 3;
}

TEST(assertions_combine) {
    assert_string_equal(truth_table(gsy_item_not(is("ab"))), "F? F? T? T?");
    assert_string_equal(truth_table(GSY_ITEM_AND(is("ab"), is("ac"))), "T? F? F? F?");
    assert_string_equal(truth_table(GSY_ITEM_OR(is("ab"), is("ac"))), "T? T? T? F?");
    assert_string_equal(truth_table(gsy_item_implies(is("ab"), is("ac"))), "T? F? T? T?");
    assert_string_equal(truth_table(GSY_ITEM_EQUIVALENT(is("ab"), is("ac"), is("abc"))),
                        "T? F? F? T?");
    assert_string_equal(truth_table(GSY_ITEM_EQUIVALENT(gsy_item_false())), "T? T? T? T?");
    assert_string_equal(truth_table(gsy_item_and(NULL, 0)), "T? T? T? T?");
    assert_string_equal(truth_table(gsy_item_or(NULL, 0)), "F? F? F? F?");
}

static gsy_spec *both(bool no_short_circuit, bool feed_certain) {
    return gsy_and((gsy_spec *[]){gsy_all(is("ac")), gsy_any(is("c"))}, 2,
                   &GSY_INIT(gsy_junction_options, .no_short_circuit = no_short_circuit,
                             .feed_certain = feed_certain));
}

TEST(junction_options_delay_certainty_but_no_longer_than_the_stream) {
    assert_string_equal(outcomes(both(false, false), "abc"), "F? F? F! F!");
    assert_string_equal(outcomes(both(true, false), "abc"), "F? F? F? F!");
    assert_string_equal(outcomes(both(true, true), "abc"), "F? F? F? F?");
    assert_contains(concludes(GSY_SPEC_HOLDS, both(false, false), "cc", GSY_EXHAUSTED),
                    "any: c (1 of 1 item)");
    assert_contains(concludes(GSY_SPEC_HOLDS, both(false, true), "cc", GSY_EXHAUSTED),
                    "any: c (2 of 2 items)");
    concludes(GSY_SPEC_VIOLATED, both(true, true), "ab", GSY_CUT_SHORT);
}

TEST(only_exhaustion_settles_a_provisional_outcome) {
    concludes(GSY_SPEC_HOLDS, gsy_all(is("a")), "aa", GSY_EXHAUSTED);
    concludes(GSY_SPEC_INCONCLUSIVE, gsy_all(is("a")), "aa", GSY_CUT_SHORT);
    concludes(GSY_SPEC_VIOLATED, gsy_all(is("a")), "ab", GSY_CUT_SHORT);
    concludes(GSY_SPEC_VIOLATED, gsy_any(is("b")), "aa", GSY_EXHAUSTED);
    concludes(GSY_SPEC_INCONCLUSIVE, gsy_any(is("b")), "aa", GSY_CUT_SHORT);
    assert_contains(concludes(GSY_SPEC_HOLDS, gsy_all(is("a")), "", GSY_EXHAUSTED),
                    "no items, so nothing was checked");
}

static gsy_spec *responds(uint64_t limit, gsy_deadline_unit unit) {
    return gsy_always(gsy_implies(now("?"), gsy_within(limit, unit, now("!"))));
}

TEST(a_deadline_is_missed_at_the_step_that_passes_it) {
    assert_string_equal(outcomes(responds(2, GSY_ITEMS), "?x!?xx"), "T? F? F? T? F? F? F!");
    assert_string_equal(outcomes(responds(2, GSY_ITEMS), "??x"), "T? F? F? F!");
    assert_string_equal(outcomes(responds(1, GSY_TICKS), "?.!?.x."), "T? F? F? T? F? F? F? F!");
    assert_string_equal(outcomes(gsy_within(1, GSY_TICKS, now("!")), ".."), "F? F? F!");
    assert_string_equal(outcomes(gsy_filter(is("?!y"), responds(1, GSY_ITEMS)), "?xx!?y"),
                        "T? F? F? F? T? F? F!");
}

TEST(until_and_next_need_their_item) {
    assert_string_equal(outcomes(gsy_until(now("a"), now("b")), "aab"), "F? F? F? T!");
    assert_string_equal(outcomes(gsy_until(now("a"), now("b")), "acb"), "F? F? F! F!");
    assert_string_equal(outcomes(gsy_next(now("b")), "ab"), "F? F? T!");
    assert_string_equal(outcomes(gsy_next(now("b")), "ba"), "F? F? F!");
}

TEST(requests_are_matched_by_key) {
    assert_string_equal(outcomes(capitals_answered(0, 0), "ABbcAa"), "T? F? F? F? F? F? T?");
    assert_string_equal(outcomes(capitals_answered(2, GSY_ITEMS), "AAb"), "T? F? F? F!");
    assert_string_equal(outcomes(capitals_answered(1, GSY_TICKS), "A.Ba.."),
                        "T? F? F? F? F? F? F!");
}

TEST(an_open_obligation_is_not_a_violation) {
    assert_string_equal(concludes(GSY_SPEC_OPEN, responds(5, GSY_ITEMS), "x??", GSY_EXHAUSTED),
                        "still open at the end, after 3 items\n"
                        "F! always (3 items)\n"
                        "   F! from item 2, implies\n"
                        "      T! now: ?, decided by item 2\n"
                        "      F! eventually within 5 items (2 items, still open)\n"
                        "         .. now: !\n");
    concludes(GSY_SPEC_INCONCLUSIVE, responds(5, GSY_ITEMS), "?", GSY_CUT_SHORT);
    concludes(GSY_SPEC_OPEN, capitals_answered(0, 0), "A", GSY_EXHAUSTED);
    concludes(GSY_SPEC_OPEN, gsy_not(gsy_always(now("a"))), "a", GSY_EXHAUSTED);
    concludes(GSY_SPEC_OPEN, GSY_AND(responds(5, GSY_ITEMS), gsy_all(is("?"))), "?", GSY_EXHAUSTED);
    concludes(GSY_SPEC_OPEN, GSY_OR(gsy_any(is("z")), responds(5, GSY_ITEMS)), "?", GSY_EXHAUSTED);
    concludes(GSY_SPEC_OPEN, gsy_implies(gsy_all(is("?")), responds(5, GSY_ITEMS)), "?",
              GSY_EXHAUSTED);
    concludes(GSY_SPEC_VIOLATED, GSY_AND(responds(5, GSY_ITEMS), gsy_any(is("z"))), "?",
              GSY_EXHAUSTED);
    concludes(GSY_SPEC_VIOLATED, gsy_not(GSY_OR(gsy_always(now("a")), gsy_all(is("a")))), "a",
              GSY_EXHAUSTED);
}

TEST(the_report_is_the_tree_with_counts_and_the_deciding_item) {
    gsy_spec *spec = GSY_AND(
        gsy_any(is("b")), gsy_caption("few\nvowels", gsy_at_most(1, GSY_ITEM_OR(is("a"), is("e")))),
        gsy_all(gsy_item_true()));
    assert_string_equal(concludes(GSY_SPEC_VIOLATED, spec, "abce", GSY_EXHAUSTED),
                        "violated, decided by item 4: e\n"
                        "F! and\n"
                        "   T! any: b (1 of 2 items), decided by item 2: b\n"
                        "   F! few\\nvowels\n"
                        "      F! at most 1: or(a, e) (2 of 4 items), decided by item 4: e\n"
                        "   T? all: true (3 of 3 items)\n");
    assert_string_equal(
        concludes(GSY_SPEC_VIOLATED, capitals_answered(1, GSY_TICKS), "B.AC.", GSY_CUT_SHORT),
        "violated, decided by the clock after 3 items\n"
        "F! answered within 1 tick: ABC -> abc (3 requests, 3 unanswered), decided by the clock "
        "after 3 items\n"
        "   key 1, requested by item 1, due by time 1: deadline missed\n"
        "   key 0, requested by item 2, due by time 2: still open\n"
        "   key 2, requested by item 3, due by time 2: still open\n");
    gsy_assertion *a = is("a");
    assert_contains(
        concludes(GSY_SPEC_HOLDS, gsy_all(GSY_ITEM_OR(a, a, a, a, a, a, a)), "a", GSY_EXHAUSTED),
        "all: or(a, a, a, 4 more) (");
    assert_contains(concludes(GSY_SPEC_VIOLATED, gsy_all(is("a")), "\033", GSY_CUT_SHORT),
                    "item 1: \\033\n");
}

TEST(a_recorder_keeps_the_last_of_what_its_operand_saw) {
    gsy_spec *spec = gsy_filter(is("abc"), gsy_recorder(3, gsy_last(is("b"))));
    assert_string_equal(concludes(GSY_SPEC_HOLDS, spec, "aacxb", GSY_EXHAUSTED),
                        "holds, decided at the end, after 5 items\n"
                        "T! filter: abc (4 of 5 items)\n"
                        "   T! recorder\n"
                        "      T! last: b (1 of 4 items)\n"
                        "      | 2 earlier, not kept\n"
                        "      | F? after item 3: c\n"
                        "      | T? after item 5: b\n"
                        "      | T! after exhausted\n");
}

static void refused(gsy_spec *part, const char *cause) {
    gsy_spec *spec = GSY_OR(gsy_constant(true, true), gsy_always(gsy_not(part)));
    const char *report = concludes(GSY_SPEC_ERROR, spec, "a.", GSY_EXHAUSTED);
    assert_contains(report, cause);
    assert_int_equal(occurrences(report, "\n"), 1);
}

TEST(a_bad_part_surfaces_once_with_its_cause) {
    refused(NULL, "operand 1 of `not` is NULL");
    refused(GSY_AND(now("a"), NULL, NULL), "operand 2 of `and` is NULL");
    refused(gsy_all(gsy_item_not(gsy_item_is("odd", NULL, NULL))), "`odd` has no function");
    refused(gsy_filter(NULL, now("a")), "operand 1 of `filter` is NULL");
    refused(gsy_caption(NULL, now("a")), "a caption has no text");
    refused(gsy_recorder(0, now("a")), "at least 1");
    refused(gsy_within(3, 0, now("a")), "needs a unit");
    refused(capitals_answered(3, 0), "needs a unit");
    refused(gsy_answered(is("a"), is("b"), NULL), "needs a .key");
    refused(gsy_and(NULL, 0, &(gsy_junction_options){.feed_certain = true}), "GSY_INIT");
    assert_contains(concludes(GSY_SPEC_ERROR, NULL, "a", GSY_EXHAUSTED), "is NULL");
}

TEST(size_limits_are_generous_and_refused_by_name) {
    gsy_spec *deep = now("a"), *deeper = now("a"), *wide = now("a");
    for (int i = 0; i < 990; i++)
        deep = gsy_not(deep);
    concludes(GSY_SPEC_HOLDS, deep, "a", GSY_EXHAUSTED);
    for (int i = 0; i < 200000; i++)
        deeper = gsy_not(deeper);
    refused(deeper, "more than 1000 deep");
    for (int i = 0; i < 80; i++)
        wide = GSY_AND(wide, wide);
    refused(wide, "more than 1000000 parts");
}

TEST(feeding_after_the_end_and_turning_back_time_are_misuse) {
    gsy_monitor *monitor = monitor_of(gsy_all(is("a")));
    assert_int_equal(gsy_monitor_finish(monitor, GSY_CUT_SHORT), GSY_SPEC_INCONCLUSIVE);
    assert_int_equal(gsy_monitor_finish(monitor, GSY_EXHAUSTED), GSY_SPEC_INCONCLUSIVE);
    assert_false(gsy_monitor_feed(monitor, "a"));
    assert_contains(gsy_monitor_error(monitor), "fed after it finished");
    gsy_monitor_reset(monitor);
    assert_true(gsy_monitor_advance(monitor, 7));
    assert_false(gsy_monitor_advance(monitor, 6));
    assert_contains(gsy_monitor_error(monitor), "time went back from 7 to 6");
    assert_int_equal(gsy_monitor_finish(monitor, GSY_EXHAUSTED), GSY_SPEC_ERROR);
    gsy_monitor_free(monitor);
}

TEST(time_counts_from_the_start_time) {
    gsy_spec *spec = gsy_within(5, GSY_TICKS, now("a"));
    gsy_monitor *monitor = gsy_monitor_new(spec, &GSY_INIT(gsy_monitor_options, .start_time = 100));
    assert_true(gsy_monitor_advance(monitor, 105));
    assert_false(gsy_monitor_advance(monitor, 106));
    assert_contains(gsy_monitor_report(monitor), "due by time 105, deadline missed");
    gsy_monitor_free(monitor);
    gsy_spec_free(spec);
}

TEST(a_kept_part_outlives_what_was_built_from_it) {
    gsy_assertion *vowel = gsy_assertion_keep(is("ae"));
    gsy_spec *some = gsy_spec_keep(gsy_any(vowel));
    concludes(GSY_SPEC_HOLDS, GSY_AND(some, some), "xa", GSY_EXHAUSTED);
    concludes(GSY_SPEC_HOLDS, gsy_not(some), "x", GSY_EXHAUSTED);
    gsy_spec_free(some);
    concludes(GSY_SPEC_HOLDS, gsy_all(vowel), "e", GSY_EXHAUSTED);
    gsy_assertion_free(vowel);
}

static void *read_many_streams(void *spec) {
    bool right = true;
    for (int i = 0; i < 2000; i++) {
        gsy_monitor *monitor = gsy_monitor_new(spec, NULL);
        gsy_monitor_feed(monitor, i % 2 ? "a" : "b");
        right &= gsy_monitor_outcome(monitor).value == i % 2;
        gsy_monitor_free(monitor);
    }
    return right ? spec : NULL;
}

TEST(threads_share_a_specification) {
    gsy_spec *spec = gsy_always(now("a"));
    pthread_t other;
    void *result;
    assert_int_equal(pthread_create(&other, NULL, read_many_streams, spec), 0);
    assert_non_null(read_many_streams(spec));
    pthread_join(other, &result);
    assert_non_null(result);
    gsy_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_recorded_quantifier_row_agrees),
        cmocka_unit_test(the_largest_counts_and_deadlines_do_not_wrap),
        cmocka_unit_test(assertions_combine),
        cmocka_unit_test(junction_options_delay_certainty_but_no_longer_than_the_stream),
        cmocka_unit_test(only_exhaustion_settles_a_provisional_outcome),
        cmocka_unit_test(a_deadline_is_missed_at_the_step_that_passes_it),
        cmocka_unit_test(until_and_next_need_their_item),
        cmocka_unit_test(requests_are_matched_by_key),
        cmocka_unit_test(an_open_obligation_is_not_a_violation),
        cmocka_unit_test(the_report_is_the_tree_with_counts_and_the_deciding_item),
        cmocka_unit_test(a_recorder_keeps_the_last_of_what_its_operand_saw),
        cmocka_unit_test(a_bad_part_surfaces_once_with_its_cause),
        cmocka_unit_test(size_limits_are_generous_and_refused_by_name),
        cmocka_unit_test(feeding_after_the_end_and_turning_back_time_are_misuse),
        cmocka_unit_test(time_counts_from_the_start_time),
        cmocka_unit_test(a_kept_part_outlives_what_was_built_from_it),
        cmocka_unit_test(threads_share_a_specification),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
