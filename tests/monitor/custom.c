/* Users' own quantifiers and specifications, well behaved and not. */
#include "letters.h"

static void count_matches(void *state, bool holds, void *data) {
    (void)data;
    *(size_t *)state += holds;
}

/* The outcome after each number of matches is written in `script`, as in "T? F!". */
static gsy_outcome scripted_outcome(const void *state, void *script) {
    const char *at = (const char *)script + 3 * *(const size_t *)state;
    return (gsy_outcome){at[0] == 'T', at[1] == '!'};
}

static gsy_spec *scripted_quantifier(const char *script) {
    return gsy_quantify(&GSY_INIT(gsy_quantifier, .name = "scripted", .state_size = sizeof(size_t),
                                  .data = (void *)script, .consume = count_matches,
                                  .outcome = scripted_outcome),
                        is("a"));
}

static bool count_until_stop(void *state, const void *item, void *data) {
    count_matches(state, true, data);
    return *(const char *)item != 's';
}

static void count_finish(void *state, gsy_stream_end ending, void *data) {
    (void)ending;
    count_matches(state, true, data);
}

static gsy_spec *scripted_spec(const char *script) {
    return gsy_custom(&GSY_INIT(gsy_spec_callbacks, .name = "scripted", .data = (void *)script,
                                .state_size = sizeof(size_t), .on_item = count_until_stop,
                                .on_finish = count_finish, .outcome = scripted_outcome));
}

TEST(custom_parts_combine_with_built_in_ones) {
    assert_string_equal(outcomes(gsy_not(scripted_quantifier("T? F? T!")), "axa"), "F? T? T? F!");
    assert_string_equal(outcomes(gsy_eventually(scripted_quantifier("F? F? T!")), "xaxa"),
                        "F? F? F? F? T!");
    assert_contains(concludes(GSY_SPEC_HOLDS, GSY_AND(gsy_any(is("s")), scripted_spec("F? F? T!")),
                              "xs", GSY_CUT_SHORT),
                    "T! scripted (2 items), decided by item 2: s");
}

TEST(changing_a_certain_outcome_is_misuse) {
    assert_contains(concludes(GSY_SPEC_ERROR, scripted_quantifier("T? T! F!"), "aa", GSY_EXHAUSTED),
                    "misuse: `scripted` changed a certain outcome from T! to F! at item 2");
    assert_contains(concludes(GSY_SPEC_ERROR, scripted_quantifier("T! T?"), "a", GSY_EXHAUSTED),
                    "from T! to T?");
    assert_contains(concludes(GSY_SPEC_ERROR, scripted_spec("F? F! T!"), "x", GSY_EXHAUSTED),
                    "from F! to T! after item 1");
}

TEST(stopping_while_provisional_is_misuse) {
    gsy_spec *spec = gsy_always(GSY_OR(now("x"), scripted_spec("T? T? T?")));
    assert_contains(concludes(GSY_SPEC_ERROR, spec, "xs", GSY_EXHAUSTED),
                    "misuse: `scripted` stopped at item 2 while its outcome was only T?");
}

TEST(the_finish_may_settle_the_value_but_not_its_certainty) {
    concludes(GSY_SPEC_HOLDS, scripted_spec("F? F? T?"), "x", GSY_EXHAUSTED);
    concludes(GSY_SPEC_INCONCLUSIVE, scripted_spec("F? F? T!"), "x", GSY_CUT_SHORT);
}

static void note_start(void *state, void *running) {
    assert_int_equal((*(int *)state)++, 0);
    ++*(int *)running;
}

static void note_stop(void *state, void *running) { *(int *)running -= *(int *)state; }

static gsy_outcome so_far_so_good(const void *state, void *data) {
    (void)state, (void)data;
    return (gsy_outcome){true, false};
}

TEST(each_start_has_zeroed_state_and_one_stop) {
    int running = 0;
    gsy_monitor *monitor = monitor_of(gsy_always(gsy_custom(
        &GSY_INIT(gsy_spec_callbacks, .name = "owner", .state_size = sizeof(int), .data = &running,
                  .start = note_start, .stop = note_stop, .outcome = so_far_so_good))));
    feed(monitor, "abcdef");
    assert_int_equal(running, 1);
    gsy_monitor_reset(monitor);
    assert_int_equal(running, 0);
    feed(monitor, "ab");
    gsy_monitor_free(monitor);
    assert_int_equal(running, 0);
}

TEST(readings_that_never_merge_meet_a_stated_limit) {
    gsy_monitor *monitor = monitor_of(gsy_always(
        gsy_quantify(&GSY_INIT(gsy_quantifier, .name = "counter", .state_size = sizeof(size_t),
                               .consume = count_matches, .outcome = so_far_so_good),
                     gsy_item_true())));
    while (gsy_monitor_feed(monitor, "a")) {
    }
    assert_int_equal(gsy_monitor_items(monitor), 4097);
    assert_contains(gsy_monitor_error(monitor), "`always` has more than 4096 different");
    gsy_monitor_free(monitor);
}

TEST(missing_callbacks_are_named) {
    struct {
        gsy_spec *spec;
        const char *cause;
    } cases[] = {
        {gsy_custom(NULL), "needs a .name"},
        {gsy_custom(&GSY_INIT(gsy_spec_callbacks, .name = "x")), "`x` needs an .outcome"},
        {gsy_quantify(&GSY_INIT(gsy_quantifier, .name = "x", .outcome = so_far_so_good), is("a")),
         "`x` needs a .consume"},
        {gsy_quantify(&(gsy_quantifier){.name = "x"}, is("a")), "GSY_INIT"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(concludes(GSY_SPEC_ERROR, cases[i].spec, "a", GSY_EXHAUSTED),
                        cases[i].cause);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(custom_parts_combine_with_built_in_ones),
        cmocka_unit_test(changing_a_certain_outcome_is_misuse),
        cmocka_unit_test(stopping_while_provisional_is_misuse),
        cmocka_unit_test(the_finish_may_settle_the_value_but_not_its_certainty),
        cmocka_unit_test(each_start_has_zeroed_state_and_one_stop),
        cmocka_unit_test(readings_that_never_merge_meet_a_stated_limit),
        cmocka_unit_test(missing_callbacks_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
