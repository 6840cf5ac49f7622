/* Monitors of random formulas agree with the definitions after every item and every tick.
 * `monitor_random N` tries N formulas. */
#include "support/support.h"

#include "formula.h"

#include <inttypes.h>

static uint64_t formula_count = 6000;

static void check_agreement(gsy_monitor *monitor, const formula *f, view stream, gsy_truth *before,
                            uint64_t seed) {
    gsy_outcome outcome = gsy_monitor_outcome(monitor);
    gsy_truth got = gsy_truth_of(outcome.value, outcome.certain), wanted = formula_truth(f, stream);
    if (stream.finished && monitor->ending == GSY_EXHAUSTED)
        wanted = gsy_truth_of(gsy_truth_value(wanted), true);
    if (got != wanted || gsy_monitor_error(monitor) ||
        (gsy_truth_certain(*before) && got != *before))
        fail_msg("formula %" PRIu64 " should be %s, and was %s before:\n%s", seed,
                 gsy_truth_symbol(wanted), gsy_truth_symbol(*before), gsy_monitor_report(monitor));
    *before = got;
}

/* Streams that favour one letter keep more obligations open. */
static gsy_truth read_random_stream(gsy_monitor *monitor, const formula *f, uint64_t *random,
                                    uint64_t seed) {
    event events[STREAM_MAX];
    view stream = {.events = events};
    gsy_truth truth = GSY_FALSE_SO_FAR;
    uint64_t length = gsy_random(random) % (STREAM_MAX + 1), favourite = gsy_random(random);
    gsy_monitor_reset(monitor);
    check_agreement(monitor, f, stream, &truth, seed);
    while (stream.count < length) {
        uint64_t bits = gsy_random(random);
        if (bits % 3) {
            unsigned letter =
                (unsigned)((bits >> 8 & favourite >> 8 & 3 ? favourite : bits >> 16) % LETTERS);
            events[stream.count] = (event){letter, (unsigned)(bits >> 24) % 2, stream.clock};
            gsy_monitor_feed(monitor, &events[stream.count++]);
        } else {
            gsy_monitor_advance(monitor, stream.clock += (bits >> 8) % 3);
        }
        check_agreement(monitor, f, stream, &truth, seed);
    }
    gsy_truth at_the_end = truth;
    stream.finished = true;
    gsy_monitor_finish(monitor, gsy_random(random) % 2 ? GSY_EXHAUSTED : GSY_CUT_SHORT);
    check_agreement(monitor, f, stream, &truth, seed);
    return at_the_end;
}

TEST(random_formulas_agree_with_their_definitions) {
    enum { STREAMS = 8 };
    uint64_t endings[4] = {0};
    for (uint64_t seed = 0; seed < formula_count; seed++) {
        uint64_t random = gsy_mix(seed);
        formula *f = formula_new(&random, 1 + (int)(seed % 5));
        gsy_spec *spec = formula_spec(f);
        gsy_monitor *monitor = gsy_monitor_new(spec, NULL);
        for (int i = 0; i < STREAMS; i++)
            endings[read_random_stream(monitor, f, &random, seed)]++;
        assert_contains(gsy_monitor_report(monitor), spec->part.name);
        gsy_monitor_free(monitor);
        gsy_spec_free(spec);
        formula_free(f);
    }
    for (size_t i = 0; i < GSY_COUNT(endings); i++)
        assert_true(endings[i] > formula_count * STREAMS / 20);
}

/* Nested `until` is the hard case: equal readings can have their links in different orders. */
TEST(random_formulas_keep_few_readings) {
    for (uint64_t seed = 0; seed < 4000; seed++) {
        uint64_t random = gsy_mix(seed);
        formula *f = formula_new(&random, 2 + (int)(seed % 4));
        gsy_spec *spec = formula_spec(f);
        gsy_monitor *monitor = gsy_monitor_new(spec, NULL);
        uint64_t letters = 1 + gsy_random(&random) % LETTERS;
        for (bool more = true; more && monitor->items < 200;) {
            uint64_t bits = gsy_random(&random);
            gsy_monitor_advance(monitor, monitor->time + (seed & bits >> 20 & 1));
            event item = {(unsigned)(bits % letters), bits >> 8 & 1, monitor->time};
            more = gsy_monitor_feed(monitor, &item);
        }
        size_t made = 0;
        for (const gsy_reading *reading = monitor->last_made; reading;
             reading = reading->made_before)
            made++;
        if (made > 1500) fail_msg("formula %" PRIu64 " made %zu readings", seed, made);
        gsy_monitor_free(monitor);
        gsy_spec_free(spec);
        formula_free(f);
    }
}

int main(int argc, char **argv) {
    if (argc > 1) formula_count = strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_formulas_agree_with_their_definitions),
        cmocka_unit_test(random_formulas_keep_few_readings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
