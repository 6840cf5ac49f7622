/* Puts simpler siblings first: steps, items, and draws that are alike. Besides giving one form to
 * cases that differ only in order, this brings together what other passes can then remove. */
#include "shrink/passes.h"

#include <stdlib.h>

enum { FURTHEST_SWAP = 4 };

/* Puts the subtree at `source` in the best tape in place of the one at `target` in the draft. Only
 * a step takes its name along. */
static void overwrite_subtree(gsy_shrinker *s, size_t target, size_t source) {
    const gsy_node old = s->draft.nodes[target];
    gsy_erase_subtree(&s->draft, target);
    gsy_tape_insert(&s->draft, target, s->best.nodes + source,
                    gsy_tape_end(&s->best, source) - source, old.depth);
    if (old.kind != GSY_NODE_STEP) s->draft.nodes[target].label = old.label;
}

static int by_simplicity(const void *a, const void *b, void *tape) {
    return gsy_compare_subtrees(tape, *(const size_t *)a, *(const size_t *)b);
}

static void try_sorting(gsy_shrinker *s, size_t scope) {
    gsy_indexes units = {0}, sorted = {0};
    gsy_find_units(&s->best, scope, &units);
    gsy_find_units(&s->best, scope, &sorted);
    if (units.count > 2 && s->best.nodes[units.at[0]].kind != GSY_NODE_STEP) {
        qsort_r(sorted.at, sorted.count, sizeof *sorted.at, by_simplicity, &s->best);
        gsy_draft(s);
        for (size_t i = units.count; i--;)
            if (units.at[i] != sorted.at[i]) overwrite_subtree(s, units.at[i], sorted.at[i]);
        gsy_try(s);
    }
    free(units.at);
    free(sorted.at);
}

static bool try_swapping(gsy_shrinker *s, size_t first, size_t second) {
    const gsy_node *a = &s->best.nodes[first], *b = &s->best.nodes[second];
    bool exchangeable = gsy_are_alike(a, b) || (a->kind == b->kind && a->kind <= GSY_NODE_GROUP &&
                                                !((a->flags | b->flags) & GSY_FLAG_PHASE));
    if (!exchangeable || gsy_compare_subtrees(&s->best, second, first) >= 0) return false;
    gsy_draft(s);
    overwrite_subtree(s, second, first);
    overwrite_subtree(s, first, second);
    return gsy_try(s);
}

static void reorder_scope(gsy_shrinker *s, size_t scope) {
    gsy_indexes children = {0};
    try_sorting(s, scope);
    gsy_find_children(&s->best, scope, &children);
    for (size_t second = 1; second < children.count && gsy_may_try(s); second++) {
        size_t reach = s->best.nodes[children.at[second]].kind == GSY_NODE_STEP ? 1 : FURTHEST_SWAP;
        for (size_t gap = 1; gap <= GSY_MIN(reach, second); gap++) {
            if (!try_swapping(s, children.at[second - gap], children.at[second])) continue;
            gsy_find_children(&s->best, scope, &children);
            second -= GSY_MIN(gap + 1, second); /* let it sink further */
            break;
        }
    }
    free(children.at);
}

void gsy_pass_reorder(gsy_shrinker *s) { gsy_each_scope(s, reorder_scope); }
