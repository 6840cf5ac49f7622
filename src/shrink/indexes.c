/* Deletes steps or items, and lowers the values that index or count them to match. Values are taken
 * a label at a time, and only labels whose values are small enough to be indexes. */
#include "shrink/passes.h"

#include <stdlib.h>

typedef struct {
    size_t scope;
    uint32_t label;
    bool as_counts; /* lower every value, not only those that point past the deleted units */
    gsy_indexes units;
} reindexing;

static bool is_index_like(const gsy_node *node, size_t unit_count) {
    return gsy_is_integer(node) && gsy_node_value(node) > gsy_node_origin(node) &&
           gsy_node_value(node) <= 2 * (gsy_number)unit_count;
}

/* Among steps, what is indexed is presumably what steps of this rule made. */
static size_t position_of(const gsy_tape *tape, const gsy_indexes *units, size_t unit) {
    size_t position = 0;
    for (size_t i = 0; i < unit; i++)
        position += tape->nodes[units->at[i]].label == tape->nodes[units->at[unit]].label;
    return position;
}

static bool try_reindexing(gsy_shrinker *s, size_t from, size_t to, void *data) {
    reindexing *work = data;
    gsy_find_units(&s->best, work->scope, &work->units);
    to = GSY_MIN(to, work->units.count);
    if (from >= to) return true;
    gsy_number start = work->as_counts ? 0 : (gsy_number)position_of(&s->best, &work->units, from);
    gsy_tape *draft = gsy_draft(s);
    for (gsy_node *node = draft->nodes; node < draft->nodes + draft->length; node++) {
        if (node->label != work->label || !is_index_like(node, work->units.count)) continue;
        gsy_number value = gsy_node_value(node);
        if (value < start) continue;
        value = GSY_MAX(value - (gsy_number)(to - from), start - 1);
        gsy_node_set(node, GSY_MAX(value, gsy_node_origin(node)));
    }
    gsy_erase_units(draft, &work->units, from, to);
    return gsy_try(s);
}

static bool is_first_index_of_label(const gsy_tape *tape, size_t at, size_t unit_count) {
    if (!is_index_like(&tape->nodes[at], unit_count)) return false;
    for (size_t before = at; before--;)
        if (tape->nodes[before].label == tape->nodes[at].label &&
            is_index_like(&tape->nodes[before], unit_count))
            return false;
    return true;
}

static void reindex_scope(gsy_shrinker *s, size_t scope) {
    reindexing work = {.scope = scope};
    gsy_find_units(&s->best, scope, &work.units);
    bool applies = work.units.count > 1 && gsy_has_spare_units(&s->best, scope);
    for (size_t at = 0; applies && at < s->best.length && gsy_may_try(s); at++) {
        if (!is_first_index_of_label(&s->best, at, work.units.count)) continue;
        work.label = s->best.nodes[at].label;
        for (int way = 0; way < 2; way++) {
            work.as_counts = way;
            gsy_bisect(s, 0, work.units.count, try_reindexing, &work);
        }
    }
    free(work.units.at);
}

void gsy_pass_indexes(gsy_shrinker *s) { gsy_each_scope(s, reindex_scope); }
