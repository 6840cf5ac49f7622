/* How graphs are walked, shrunk and reported. */
#include "support/verdict.h"

#include <math.h>

#define SUBJECTS BUILD_DIR "/tests/fsm_subjects"

static verdict walk(const char *name, int cases) {
    enter_scratch();
    return judge(SUBJECTS " %s --seed 1 --cases %d", name, cases);
}

/* Within five standard deviations. */
static void assert_share(long long count, long long total, double share) {
    double expected = (double)total * share;
    if (fabs((double)count - expected) > 5 * sqrt(expected * (1 - share)) + 0.5)
        fail_msg("%lld of %lld, where %.1f were expected", count, total, expected);
}

static void assert_chances(const char *name, const double priorities[4]) {
    verdict run = walk(name, 100000);
    assert_int_equal(run.exit_status, 0);
    double total = 0;
    for (int i = 0; i < 4; i++)
        total += 1 / priorities[i];
    for (int i = 0; i < 4; i++)
        assert_share(count_of(run, formatted("%c -> end", 'a' + i)), 100000,
                     1 / priorities[i] / total);
}

TEST(chances_are_inverse_to_priorities) {
    assert_chances("chances", (double[]){1, 2, 5, 40});
    assert_chances("lowest", (double[]){1, 2, 4, INFINITY});
    assert_chances("extremes", (double[]){1, 1, UINT32_MAX, UINT32_MAX});
    assert_chances("primes", (double[]){1000003, 2000003, 4000037, 4294967291});
    assert_chances("guarded", (double[]){1, 2, 5, 40});
    verdict run = walk("loops", 2000);
    assert_share(count_of(run, "a"), count_of(run, "a") + count_of(run, "b"), 0.75);
}

TEST(no_state_is_entered_against_its_precondition) {
    verdict run = walk("decisions", 2000);
    assert_int_equal(run.exit_status, 0);
    assert_true(count_of(run, "odd") > 1000 && count_of(run, "even") > 1000);
    assert_contains(run.out, "covered 5 of 6 states and 6 of 8 transitions");

    run = walk("spoils", 10);
    assert_int_equal(run.exit_status, 2);
    assert_contains(run.err, "action `count` made the precondition of state `end` false");
}

TEST(what_a_case_switches_lasts_for_that_case) {
    verdict run = walk("switches", 2000);
    assert_int_equal(run.exit_status, 0);
    assert_true(count_of(run, "work") > 2000 && count_of(run, "spare") > 2000);
    assert_true(count_of(run, "room") > 2000);
    assert_contains(walk("extends", 10).err, "cannot be extended from within a case");
}

TEST(walks_reach_the_final_state_within_their_budget) {
    verdict run = walk("bounded", 2000);
    assert_int_equal(run.exit_status, 0);
    assert_int_equal(count_of(run, "end"), 2000);
    assert_lacks(run.out, "discarded");
    assert_lacks(walk("detour", 2000).out, "discarded");
    assert_contains(walk("too_long", 10).err, "the shortest walk has 6 steps, but max_steps is 5");
}

TEST(a_graph_that_cannot_be_walked_is_inconclusive) {
    verdict run = walk("stuck", 10);
    assert_int_equal(run.exit_status, 3);
    assert_contains(run.out, "discarded in state `start`: no transition could be taken");
    run = walk("rejects", 200);
    assert_int_equal(run.exit_status, 3);
    assert_contains(run.reason, "`reject -> end` never ran");
}

TEST(unvisited_transitions_can_be_favoured) {
    assert_int_equal(count_of(walk("plain", 2000), "3"), 0);
    assert_contains(walk("curious", 20).out, "covered 7 of 7 states and 13 of 13 transitions");
    verdict run = walk("tempted", 20000);
    assert_in_range(count_of(run, "porch"), 200, 600); /* and then by its priority again */
}

TEST(shrinking_keeps_to_the_graph_and_drops_cycles_and_objects) {
    for (int seed = 1; seed <= 20; seed++) {
        enter_scratch();
        verdict run = judge(SUBJECTS " house --seed %d --keep-going --cases 300", seed);
        assert_int_equal(run.failure_count, 1);
        assert_string_equal(run.trace, "1 make size=90 -> object=#1 2 open -> hall "
                                       "3 count -> cellar 4 use -> hall object=#1");
        assert_int_equal(judge(SUBJECTS " --replay %s", run.file).steps, 4);
    }
}

TEST(a_failure_in_teardown_has_a_whole_walk) {
    assert_string_equal(walk("late", 200000).trace,
                        "1 -> 1 2 -> 2 3 count 4 count 5 -> 3 6 -> 4 7 -> 5 8 -> end");
}

TEST(a_saved_step_must_be_in_the_graph) {
    enter_scratch();
    write_file("bad.case", "gainsay case 1 test house step \"open -> attic\" end");
    assert_contains(judge(SUBJECTS " --replay bad.case").err, "has no step `open -> attic`");
}

TEST(the_reports_hold_the_graph_and_its_counts) {
    verdict run = walk("decisions --graphviz graph.dot", 100);
    const json_t *graph = json_object_get(json_array_get(run.tests, 0), "graph");
    assert_int_equal(json_array_size(json_object_get(graph, "states")), 6);
    char *first = json_dumps(json_array_get(json_object_get(graph, "transitions"), 0), 0);
    long long decisions = count_of(run, "decide");
    assert_string_equal(first, formatted("{\"from\": \"start\", \"to\": \"decide\", \"action\": "
                                         "\"count\", \"priority\": 1, \"disabled\": false, "
                                         "\"count\": %lld}",
                                         decisions));
    free(first);

    const char *dot = read_file("graph.dot");
    assert_contains(dot, formatted("s2 [label=\"decide\\n%lld\", shape=diamond]", decisions));
    assert_contains(dot, formatted("s0 -> s2 [label=\"count (1)\\n%lld\"]", decisions));
    assert_contains(dot, "[label=\"closed\\n0\", color=red");
    assert_contains(dot, "s0 -> s0 [label=\"forbidden (0)\\n0\", style=dotted]");
}

TEST(graphviz_shows_any_name_as_it_is) {
    assert_int_equal(walk("'a *' --graphviz graph.dot", 5).exit_status, 0);
    finished drawn = shell("dot -Tsvg graph.dot");
    assert_string_equal(drawn.err, "");
    assert_contains(drawn.out, ">a &quot;&amp;lt;\\N</text>");
    assert_contains(drawn.out, ">\\</text>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chances_are_inverse_to_priorities),
        cmocka_unit_test(no_state_is_entered_against_its_precondition),
        cmocka_unit_test(what_a_case_switches_lasts_for_that_case),
        cmocka_unit_test(walks_reach_the_final_state_within_their_budget),
        cmocka_unit_test(a_graph_that_cannot_be_walked_is_inconclusive),
        cmocka_unit_test(unvisited_transitions_can_be_favoured),
        cmocka_unit_test(shrinking_keeps_to_the_graph_and_drops_cycles_and_objects),
        cmocka_unit_test(a_failure_in_teardown_has_a_whole_walk),
        cmocka_unit_test(a_saved_step_must_be_in_the_graph),
        cmocka_unit_test(the_reports_hold_the_graph_and_its_counts),
        cmocka_unit_test(graphviz_shows_any_name_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
