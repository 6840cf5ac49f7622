/* The set of spans finds what a search of all of them would, and stays shallow. */
#include "world/spans.h"
#include "support/verdict.h"

enum { SPANS = 1000, ROUNDS = 5000, END = 20000 };

static size_t depth_of(const gsy_span *set) {
    if (!set) return 0;
    size_t left = depth_of(set->sides[0]), right = depth_of(set->sides[1]);
    return 1 + GSY_MAX(left, right);
}

TEST(spans_that_meet_a_range_are_found_in_order) {
    static gsy_span spans[SPANS];
    gsy_span *set = NULL;
    uint64_t random = 1;
    for (size_t i = 0; i < SPANS; i++) {
        spans[i] = (gsy_span){i / 4, i / 4 + 1, .priority = gsy_random(&random)};
        gsy_add_span(&set, &spans[i]);
    }
    assert_in_range(depth_of(set), 10, 40);
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t from = gsy_random(&random) % END, to = from + 1 + gsy_random(&random) % 30;
        size_t expected = 0;
        for (size_t i = 0; i < SPANS; i++)
            expected += spans[i].from < to && from < spans[i].to;
        const gsy_span *first = gsy_first_span(set, from, to);
        gsy_span *taken = gsy_take_spans(&set, from, to);
        assert_ptr_equal(first, taken);
        for (; taken; taken = taken->next, expected--) {
            assert_true(taken->from < to && from < taken->to);
            assert_true(!taken->next || taken->from <= taken->next->from);
            taken->from = gsy_random(&random) % END;
            taken->to = taken->from + 1 + gsy_random(&random) % (round % 8 ? 20 : END);
            gsy_add_span(&set, taken);
        }
        assert_int_equal(expected, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spans_that_meet_a_range_are_found_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
