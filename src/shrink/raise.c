/* Raises a value that is drawn outside the steps, such as a capacity or a starting balance, where
 * that lets steps go. Lowering it has made the case as hard as possible for them. */
#include "shrink/passes.h"

#include <stdlib.h>

typedef struct {
    size_t parameter, scope;
    gsy_number raised;
    gsy_indexes steps;
} raising;

static bool try_raising(gsy_shrinker *s, size_t from, size_t to, void *data) {
    raising *work = data;
    gsy_find_units(&s->best, work->scope, &work->steps);
    if (from >= work->steps.count || work->steps.at[0] <= work->parameter) return true;
    gsy_node_set(&gsy_draft(s)->nodes[work->parameter], work->raised);
    gsy_erase_units(&s->draft, &work->steps, from, to);
    return gsy_try(s);
}

void gsy_pass_raise(gsy_shrinker *s) {
    size_t first_step = 0;
    while (first_step < s->best.length && s->best.nodes[first_step].kind != GSY_NODE_STEP)
        first_step++;
    if (first_step == s->best.length) return;
    raising work = {.scope = gsy_tape_parent(&s->best, first_step)};
    uint64_t improvements = s->improvements;
    for (; work.parameter < first_step && s->improvements == improvements; work.parameter++) {
        const gsy_node *node = &s->best.nodes[work.parameter];
        if (!gsy_is_integer(node) || gsy_node_value(node) == gsy_node_max(node)) continue;
        /* Far enough to matter, but not so far as to ask for gigabytes. */
        work.raised = GSY_MIN(gsy_node_max(node), 4 * gsy_magnitude(gsy_node_value(node)) + 1024);
        gsy_find_units(&s->best, work.scope, &work.steps);
        gsy_bisect(s, 0, work.steps.count, try_raising, &work);
    }
    free(work.steps.at);
}
