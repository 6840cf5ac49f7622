/* Moves the items of a list into the next list like it, so that the step or item that held the
 * first can go. */
#include "shrink/passes.h"

#include <stdlib.h>

static size_t next_list_like(const gsy_tape *tape, size_t list) {
    for (size_t at = gsy_tape_end(tape, list); at < tape->length; at++)
        if (gsy_are_alike(&tape->nodes[list], &tape->nodes[at]) &&
            tape->nodes[at].depth == tape->nodes[list].depth &&
            tape->nodes[at].flags == tape->nodes[list].flags)
            return at;
    return GSY_NO_NODE;
}

static void move_items(gsy_shrinker *s, size_t from, size_t end, size_t target) {
    gsy_tape *draft = gsy_draft(s);
    gsy_tape_insert(draft, target + 1, s->best.nodes + from, end - from, s->best.nodes[from].depth);
    gsy_tape_erase(draft, from, end);
}

static bool merge_into_next(gsy_shrinker *s, size_t list, gsy_indexes *items) {
    const gsy_tape *best = &s->best;
    size_t target = next_list_like(best, list), end = gsy_tape_end(best, list);
    if (target == GSY_NO_NODE) return false;
    gsy_find_units(best, list, items);
    size_t count = GSY_MIN(items->count, best->nodes[target].max - gsy_tape_children(best, target));
    size_t unit = gsy_enclosing_unit(best, list);
    if (count && count == items->count && unit != GSY_NO_NODE &&
        gsy_tape_end(best, unit) <= target) {
        move_items(s, list + 1, end, target);
        gsy_erase_subtree(&s->draft, unit);
        if (gsy_try(s)) return true;
    }
    count = GSY_MIN(count, items->count - GSY_MIN(items->count, best->nodes[list].min));
    if (!count) return false;
    move_items(s, items->at[items->count - count], end, target);
    return gsy_try(s);
}

void gsy_pass_merge(gsy_shrinker *s) {
    gsy_indexes items = {0};
    for (size_t at = 0; at < s->best.length && gsy_may_try(s);) {
        size_t length = s->best.length, unit = GSY_NO_NODE;
        if (s->best.nodes[at].kind == GSY_NODE_LIST) {
            unit = gsy_enclosing_unit(&s->best, at);
            merge_into_next(s, at, &items);
        }
        at = s->best.length < length ? GSY_MIN(unit, at) : at + 1;
    }
    free(items.at);
}
