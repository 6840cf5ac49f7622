/* Gives a second chance to trees that were cut down in vain. Losing a level often mirrors the order
 * in which a tree is visited, so two values must trade places, or leaves its generator a size to
 * spend on new leaves, so that size must go down too. */
#include "shrink/passes.h"

static bool try_swaps_in(gsy_shrinker *s, const gsy_tape *tape) {
    for (size_t second = tape->length; second-- && gsy_may_try(s);) {
        const gsy_node *b = &tape->nodes[second];
        if (!gsy_is_integer(b) || gsy_is_small_choice(b)) continue;
        for (size_t first = second; first--;) {
            const gsy_node *a = &tape->nodes[first];
            if (!gsy_are_alike(a, b) || a->value == b->value) continue;
            gsy_tape_copy(&s->draft, tape);
            s->draft.nodes[first].value = b->value;
            s->draft.nodes[second].value = a->value;
            if (gsy_try(s)) return true;
        }
    }
    return false;
}

static bool try_smaller_sizes_in(gsy_shrinker *s, const gsy_tape *tape) {
    for (size_t at = 0; at < tape->length; at++) {
        const gsy_node *node = &tape->nodes[at];
        if (!gsy_is_integer(node) || node->depth || gsy_distance(node) < 2) return false;
        const gsy_number smaller[] = {gsy_distance(node) / 2, gsy_distance(node) - 1};
        for (size_t i = 0; i < GSY_COUNT(smaller); i++) {
            gsy_tape_copy(&s->draft, tape);
            gsy_set_distance(&s->draft.nodes[at], smaller[i]);
            if (gsy_try(s)) return true;
        }
    }
    return false;
}

void gsy_pass_swap(gsy_shrinker *s) {
    for (size_t i = 0; i < s->near_miss_count; i++)
        if (try_smaller_sizes_in(s, &s->near_misses[i]) || try_swaps_in(s, &s->near_misses[i]))
            return;
}
