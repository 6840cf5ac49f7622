/* Once warm, a monitor allocates nothing, however long the stream. */
#include "letters.h"

static size_t allocations;

/* With --wrap, the linker sends the library's calls here. */
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_reallocarray(void *items, size_t count, size_t size) __asm__("__real_reallocarray");
void *counted_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *counted_reallocarray(void *items, size_t count, size_t size) __asm__("__wrap_reallocarray");

void *counted_calloc(size_t count, size_t size) {
    allocations++;
    return real_calloc(count, size);
}

void *counted_reallocarray(void *items, size_t count, size_t size) {
    allocations++;
    return real_reallocarray(items, count, size);
}

static void stays_flat(gsy_spec *spec, const char *round) {
    size_t cold = allocations;
    gsy_monitor *monitor = monitor_of(spec);
    for (int i = 0; i < 20; i++)
        feed(monitor, round);
    size_t warm = allocations;
    assert_true(warm > cold);
    for (int i = 0; i < 20000; i++) {
        if (i == 19000) gsy_monitor_reset(monitor);
        feed(monitor, round);
    }
    assert_false(gsy_monitor_outcome(monitor).certain);
    assert_null(gsy_monitor_error(monitor));
    assert_int_equal(allocations, warm);
    gsy_monitor_free(monitor);
}

static gsy_spec *after(const char *letters, gsy_spec *then) {
    return gsy_always(gsy_implies(now(letters), then));
}

TEST(quantifiers_and_recorders) {
    stays_flat(GSY_AND(gsy_any(is("a")), gsy_recorder(10, gsy_all(is("ab")))), "ab");
    stays_flat(gsy_always(gsy_at_most(1000000, is("a"))), "ab");
    stays_flat(gsy_eventually(gsy_at_least(1000000, is("a"))), "ab");
}

TEST(obligations_that_are_never_met) {
    stays_flat(after("a", gsy_eventually(now("z"))), "ab");
    stays_flat(after("a", gsy_within(1000000, GSY_ITEMS, now("z"))), "ab");
    stays_flat(after("a", gsy_within(1000000, GSY_TICKS, now("z"))), "a.");
    stays_flat(gsy_eventually(gsy_within(1000000, GSY_TICKS, now("z"))), "a.");
    stays_flat(gsy_always(GSY_AND(gsy_implies(now("a"), gsy_eventually(now("y"))),
                                  gsy_implies(now("b"), gsy_eventually(now("z"))))),
               "ab");
}

TEST(nested_operators) {
    stays_flat(gsy_always(gsy_eventually(gsy_always(now("a")))), "aab");
    stays_flat(gsy_always(gsy_until(gsy_eventually(now("y")), gsy_always(now("ab")))), "ab");
    stays_flat(after("a", gsy_next(gsy_until(now("ab"), now("c")))), "ababc");
    stays_flat(gsy_always(capitals_answered(0, 0)), "ABaCcb");
}

static uint64_t number_key(const void *item, void *data) {
    (void)data;
    return (uint64_t)llabs(*(const long long *)item);
}

static bool is_positive(const void *item, void *data) {
    (void)data;
    return *(const long long *)item > 0;
}

TEST(keyed_obligations_cost_memory_only_while_open) {
    gsy_assertion *request = gsy_item_is("request", is_positive, NULL);
    gsy_spec *spec = gsy_answered(request, gsy_item_not(request),
                                  &GSY_INIT(gsy_answer_options, .key = number_key));
    gsy_monitor *monitor = gsy_monitor_new(spec, NULL);
    size_t warm = 0;
    for (long long round = 0, open = 50000; round < 4; round++) {
        for (long long i = 1; i <= open; i++)
            gsy_monitor_feed(monitor, &(long long){round * open + i});
        for (long long i = 1; i <= open; i++) {
            assert_false(gsy_monitor_outcome(monitor).value);
            gsy_monitor_feed(monitor, &(long long){-(round * open + 1 + i * 7919 % open)});
        }
        assert_true(gsy_monitor_outcome(monitor).value);
        if (!round) warm = allocations;
    }
    assert_int_equal(allocations, warm);
    gsy_monitor_free(monitor);
    gsy_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantifiers_and_recorders),
        cmocka_unit_test(obligations_that_are_never_met),
        cmocka_unit_test(nested_operators),
        cmocka_unit_test(keyed_obligations_cost_memory_only_while_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
