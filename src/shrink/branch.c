/* Changes a choice that decides what is drawn next. A simpler branch may need simpler contents to
 * keep the bug, and a higher one may draw less. */
#include "shrink/passes.h"

static size_t end_of_siblings(const gsy_tape *tape, size_t at) {
    size_t end = at + 1;
    while (end < tape->length && tape->nodes[end].depth >= tape->nodes[at].depth &&
           tape->nodes[end].kind != GSY_NODE_STEP)
        end++;
    return end;
}

static bool try_branch(gsy_shrinker *s, size_t at, gsy_number value, bool with_simplest_rest) {
    gsy_tape *draft = gsy_draft(s);
    gsy_node_set(&draft->nodes[at], value);
    for (size_t i = at + 1, end = end_of_siblings(draft, at); with_simplest_rest && i < end; i++)
        if (!gsy_is_small_choice(&draft->nodes[i])) gsy_simplify_node(&draft->nodes[i]);
    return gsy_try(s);
}

static void change_branch(gsy_shrinker *s, size_t at) {
    const gsy_node node = s->best.nodes[at];
    size_t parent = gsy_tape_parent(&s->best, at);
    if (parent != GSY_NO_NODE && s->best.nodes[parent].kind == GSY_NODE_LIST) return;
    for (gsy_number value = gsy_node_min(&node); value < gsy_node_value(&node); value++)
        if (try_branch(s, at, value, false) || try_branch(s, at, value, true)) return;
    if (end_of_siblings(&s->best, at) > at + 1) try_branch(s, at, gsy_node_max(&node), false);
}

void gsy_pass_branch(gsy_shrinker *s) {
    for (size_t at = 0; at < s->best.length && gsy_may_try(s); at++)
        if (gsy_is_small_choice(&s->best.nodes[at])) change_branch(s, at);
}
