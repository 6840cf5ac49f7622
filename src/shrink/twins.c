/* Shortens equal lists together, such as a key that is stored and then looked up. */
#include "shrink/passes.h"

#include <stdlib.h>

typedef struct {
    size_t list;
    gsy_indexes twins, items;
} twin_lists;

/* Only the first of a set of twins finds any. */
static size_t find_twins(const gsy_tape *tape, twin_lists *work) {
    work->twins.count = 0;
    if (work->list >= tape->length || tape->nodes[work->list].kind != GSY_NODE_LIST) return 0;
    for (size_t at = 0; at < tape->length; at++) {
        if (tape->nodes[at].kind != GSY_NODE_LIST || gsy_compare_subtrees(tape, at, work->list))
            continue;
        if (at < work->list) return 0;
        gsy_indexes_add(&work->twins, at);
    }
    bool worthwhile = work->twins.count > 1 && gsy_has_spare_units(tape, work->list);
    return worthwhile ? gsy_tape_children(tape, work->list) : 0;
}

static bool try_shortening_twins(gsy_shrinker *s, size_t from, size_t to, void *data) {
    twin_lists *work = data;
    if (from >= find_twins(&s->best, work)) return true;
    gsy_tape *draft = gsy_draft(s);
    for (size_t i = work->twins.count; i--;) {
        gsy_find_units(draft, work->twins.at[i], &work->items);
        gsy_erase_units(draft, &work->items, from, to);
    }
    return gsy_try(s);
}

void gsy_pass_twins(gsy_shrinker *s) {
    twin_lists work = {0};
    for (; work.list < s->best.length && gsy_may_try(s); work.list++)
        gsy_bisect(s, 0, find_twins(&s->best, &work), try_shortening_twins, &work);
    free(work.twins.at);
    free(work.items.at);
}
