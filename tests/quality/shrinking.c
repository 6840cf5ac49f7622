/* How small failures get, and in how many runs. These are counts under fixed seeds, not timings. */
#include "minima.h"
#include "support/verdict.h"

#include "base/base.h"

static const minimum kind_minima[] = {
    {"plain_loop", {"n=1 x=900"}},
    {"numbered_labels", {"n=2 x0=7 x1=7"}},
    {"coin_loop", {"more=1 x=1001 more=1 x=1001 more=0"}},
    {"plain_calculator", {"op=2 op=0 x=0 op=1 op=0 x=0 op=0 x=0"}},
    {"plain_heap", {"keys 0 0 0 1"}},
    {"plain_heap_empty_last", {"keys 0 0 0 1"}},
    {"optional_heap",
     {"size=4 node=[{key=0 node=[] node=[{key=0 node=[0] node=[1]}]}]",
      "size=4 node=[{key=0 node=[{key=0 node=[1] node=[]}] node=[{key=0 node=[] node=[]}]}]"}},
    {"rose_tree", {"x=0 children=[{x=42 children=[]}]"}},
    {"matrix", {"rows=1 columns=1 matrix=[[991]]"}},
    {"index_into_array", {"items=[990] at=0"}},
    {"three_cycle", {"next=[1, 2, 0]", "next=[2, 0, 1]"}},
    {"residue_7", {"x=3"}},
    {"residue_97", {"x=53"}},
    {"residue_1000", {"x=777"}},
    {"residue_above", {"x=100001"}},
    {"multiple", {"x=37"}},
    {"last_digits", {"x=90"}},
    {"bit_pattern", {"x=-161"}},
    {"many_bits", {"x=511"}},
    {"only_even", {"x=12346"}},
    {"far_apart", {"a=0 b=1000"}},
    {"ratio", {"a=5 b=15"}},
    {"three_equal", {"a=100 b=100 c=100"}},
    {"equal_residues", {"a=19 b=19"}},
    {"lowest_signed", {"x=-9223372036854775807"}},
    {"highest_unsigned", {"x=18446744073709551614"}},
    {"real_threshold", {"x=1235.0"}},
    {"real_fraction", {"x=0.5"}},
    {"real_window", {"x=3.25"}},
    {"real_nan", {"x=nan"}},
    {"text_with_digit", {"s=\"0\""}},
    {"text_long", {"s=\"xxxx\""}},
    {"text_not_ascii", {"s=\"\\302\\200\""}},
    {"equal_texts", {"a=\"aaaaa\" b=\"aaaaa\""}},
    {"bytes_with_marker", {"b=bytes \"ff 01\""}},
    {"bank", {"1 deposit amount=50 2 deposit amount=100 3 deposit amount=100"}},
    {"brackets", {"1 open 2 enter 3 enter 4 close 5 finish"}},
    {"terms", {"4 steps"}},
    {"vector", {"1 append x=995 2 get at=0"}},
    {"long_case", {"10 steps"}},
    {"short_case", {"10 steps"}},
};

/* Checks every minimum under each seed, and adds up the runs of each test. */
static void shrink_all(const char *program, const minimum *minima, size_t count, int seeds,
                       long long *runs) {
    enter_scratch();
    for (int seed = 1; seed <= seeds; seed++) {
        verdict all = judge(BUILD_DIR "/tests/%s --no-db --cases 200000 --seed %d", program, seed);
        assert_int_equal(json_array_size(all.tests), count);
        for (size_t i = 0; i < count; i++) {
            verdict one = verdict_of(all, i, 0);
            if (!is_minimum(&minima[i], one.trace, one.steps))
                fail_msg("%s, seed %d, stopped at: %s", minima[i].name, seed, one.trace);
            runs[i] += one.shrink_runs;
        }
    }
}

TEST(the_challenges_reach_their_minima_in_few_runs) {
    enum { SEEDS = 20, PROPERTIES = 13, RING = 13, HANDLES = 14 };
    long long runs[GSY_COUNT(challenge_minima)] = {0}, total = 0;
    shrink_all("challenges", challenge_minima, GSY_COUNT(runs), SEEDS, runs);
    for (size_t i = 0; i < PROPERTIES; i++)
        total += runs[i];
    assert_in_range(total / SEEDS, 1, 1075);
    assert_in_range(runs[RING] / SEEDS, 1, 1500);
    assert_in_range(runs[HANDLES] / SEEDS, 1, 150);
}

TEST(every_kind_of_failure_reaches_its_minimum) {
    enum { SEEDS = 5, COUNT = GSY_COUNT(kind_minima), LONG = COUNT - 2, SHORT = COUNT - 1 };
    long long runs[COUNT] = {0};
    shrink_all("kinds", kind_minima, COUNT, SEEDS, runs);
    for (size_t i = 0; i < COUNT; i++)
        assert_in_range(runs[i] / SEEDS, 1, 800);
    /* Eight times the length is three more halvings for each of the ten steps. */
    assert_in_range(runs[LONG], runs[SHORT], 2 * runs[SHORT]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_challenges_reach_their_minima_in_few_runs),
        cmocka_unit_test(every_kind_of_failure_reaches_its_minimum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
