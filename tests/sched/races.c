/* Data races and weak memory, from the command line to the report. */
#include "support/verdict.h"

#include <string.h>

#define SUBJECTS BUILD_DIR "/tests/sched_race_subjects"

static const char *line_of(const char *what) {
    return marked_line("tests/sched/race_subjects.c", what);
}

static verdict run_subject(const char *environment, const char *arguments, int status) {
    verdict run = judge("%s " SUBJECTS " --no-db --seed 1 --cases 200 %s", environment, arguments);
    if (run.exit_status != status) fail_msg("status %d:\n%s%s", run.exit_status, run.out, run.err);
    return run;
}

LONG_TEST(each_primitive_orders_what_came_before_it_and_no_more) {
    run_subject("", "--cases 100 'twin_*' 'hidden_*'", 0);
    verdict all = run_subject("RACY=1", "'twin_*'", 1);
    assert_int_equal(json_array_size(all.tests), 14);
    for (size_t i = 0; i < json_array_size(all.tests); i++) {
        verdict twin = verdict_of(all, i, 0);
        assert_string_equal(twin.kind, "race");
        assert_contains(twin.message, "these accesses to world#1.data");
        assert_contains(twin.trace, "with 0 preemptions:");
    }
}

TEST(a_report_has_both_accesses_and_the_weak_link) {
    verdict run = run_subject("", "weak_link --junit junit.xml --html page.html", 1);
    assert_contains(run.message,
                    formatted("write by thread 2 at %s in publish_weakly\n"
                              "read by thread 1 at %s in read_if_published\n"
                              "the link through world#1.flag is too weak to order them:\n"
                              "atomic store by thread 2 at %s in publish_weakly is relaxed, and "
                              "needs release\n"
                              "atomic load by thread 1 at %s in read_if_published is acquire\n",
                              line_of("data"), line_of("use"), line_of("weak store"),
                              line_of("strong load")));
    assert_contains(run.trace, "write world#1.data = 1, RACES");
    assert_contains(run.trace, "read world#1.data = 1, RACES");
    assert_contains(read_file("junit.xml"), "type=\"race\"");
    assert_contains(read_file("page.html"), "read world#1.data = 1, RACES");
}

TEST(a_call_through_a_pointer_hides_a_race_only_if_it_may_synchronise) {
#ifndef __x86_64__
    skip();
#endif
    const char *program = BUILD_DIR "/tests/sched_callbacks --no-db --seed 1 --cases 200";
    verdict racy = judge("%s 'racy_*'", program);
    assert_int_equal(json_array_size(racy.tests), 5);
    for (size_t i = 0; i < json_array_size(racy.tests); i++)
        assert_string_equal(verdict_of(racy, i, 0).kind, "race");
    assert_int_equal(judge("%s 'right_*'", program).exit_status, 0);
}

TEST(a_system_header_stands_for_the_line_that_called_it) {
    verdict run = judge(SUBJECTS "_cpp --no-db --seed 1 --cases 50 '*header'");
    const char *call = marked_line("tests/sched/race_subjects.cpp", "call");
    assert_contains(run.message, formatted("by thread 0 at %s in ", call));
    assert_contains(run.message, formatted("by thread 1 at %s in ", call));
    assert_string_equal(verdict_of(run, 1, 0).status, "passed");
}

TEST(races_are_told_apart_by_their_lines_and_can_be_listed) {
    verdict run = run_subject("", "named_hit --keep-going --cases 40", 1);
    assert_int_equal(run.failure_count, 1);
    const json_t *failures = json_object_get(json_array_get(run.tests, 0), "failures");
    const char *id =
        formatted("%s", json_string_value(json_object_get(json_array_get(failures, 0), "id")));
    shell("echo %s >known", id);
    run = run_subject("", "named_hit --cases 5 --known known", 3);
    assert_int_equal(run.failure_count, 0);
    assert_true(count_of(run, id) >= 5);
}

TEST(a_race_is_allowed_by_any_name_of_its_place) {
    const char *const names[] = {"count_hit",       "look_up",        "other co*_hit",
                                 "race_subjects.c", "sched/race_*.c", line_of("hit"),
                                 "statistics.hits", "statistics",     "other *"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        run_subject(formatted("ALLOW='%s'", names[i]), "named_hit --cases 20", 0);
}

TEST(a_name_allows_nothing_else_and_is_noted_if_unused) {
    const char *const names[] = {"count_hit", line_of("hit"), "statistics.hits"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        verdict run = run_subject(formatted("ALLOW='%s'", names[i]), "named_both", 1);
        assert_int_equal(run.failure_count, 1);
        assert_contains(run.message, "accesses to statistics.misses");
    }
    run_subject("ALLOW='count statistics.hit subjects.c t*'", "named_hit", 1);
    verdict run = run_subject("ALLOW='count_hit cuont_miss'", "named_hit", 0);
    assert_contains(run.out, "`cuont_miss` in .allow_races allowed no race");
    assert_lacks(run.out, "`count_hit`");
    assert_true(count_of(run, "count_hit") >= 200);
}

TEST(stale_reads_shrink_to_one_and_replay) {
    for (int seed = 1; seed <= 3; seed++) {
        verdict run = judge(SUBJECTS " stale_read --db %d --seed %d", seed, seed);
        assert_contains(run.trace, "with 0 preemptions and 1 stale read:");
        assert_contains(run.trace, formatted("%s atomic load world#1.other = 0, STALE: it misses "
                                             "thread 2's world#1.other = 7 at %s",
                                             line_of("stale read"), line_of("missed store")));
        assert_string_equal(judge(SUBJECTS " --replay %s", run.file).trace, run.trace);
    }
    assert_contains(run_subject("", "stale_read_exhaustively --cases 5000", 1).trace,
                    "1 stale read:");
}

TEST(other_weak_outcomes_are_marked) {
    const char *trace = run_subject("", "reordered_store", 1).trace;
    assert_contains(trace, "and 1 reordered store:");
    assert_contains(trace,
                    "store world#1.other = 8, REORDERED before thread 2's world#1.other = 7");
    trace = run_subject("", "spurious_failure", 1).trace;
    assert_contains(trace, "and 1 spurious failure:");
    assert_contains(trace, "stays 0, FAILS SPURIOUSLY");
}

TEST(sequential_consistency_can_be_asked_for) {
    run_subject("", "never_stale", 0);
    run_subject("", "--seq-cst stale_read reordered_store spurious_failure weak_link", 0);
    run_subject("", "--seq-cst named_hit", 1);
}

TEST(the_cpp_library_is_seen_into_and_not_blamed) {
    assert_string_equal(judge(SUBJECTS "_cpp --no-db --seed 1 --cases 50 library_string").kind,
                        "race");
    assert_int_equal(
        judge(SUBJECTS
              "_cpp --no-db --seed 1 --cases 100 library_stream library_promise library_resource")
            .exit_status,
        0);
}

int main(void) {
    enter_scratch();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_primitive_orders_what_came_before_it_and_no_more),
        cmocka_unit_test(the_cpp_library_is_seen_into_and_not_blamed),
        cmocka_unit_test(a_report_has_both_accesses_and_the_weak_link),
        cmocka_unit_test(a_call_through_a_pointer_hides_a_race_only_if_it_may_synchronise),
        cmocka_unit_test(a_system_header_stands_for_the_line_that_called_it),
        cmocka_unit_test(races_are_told_apart_by_their_lines_and_can_be_listed),
        cmocka_unit_test(a_race_is_allowed_by_any_name_of_its_place),
        cmocka_unit_test(a_name_allows_nothing_else_and_is_noted_if_unused),
        cmocka_unit_test(stale_reads_shrink_to_one_and_replay),
        cmocka_unit_test(other_weak_outcomes_are_marked),
        cmocka_unit_test(sequential_consistency_can_be_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
