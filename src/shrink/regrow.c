/* A last resort for a recursive generator that marks no groups, where one edit shifts the meaning
 * of every later draw. If a size is drawn first, this halves it and grows new trees at random from
 * the values that the failing one has. */
#include "shrink/passes.h"

#include <stdlib.h>

enum { MOST_REGROWN_DRAWS = 64 };

static size_t count_label(const gsy_tape *tape, uint32_t label, size_t end) {
    size_t count = 0;
    for (size_t at = 0; at < end; at++)
        count += tape->nodes[at].label == label;
    return count;
}

static gsy_node sample_like(const gsy_tape *tape, const gsy_node *model, uint64_t *random) {
    for (;;) {
        const gsy_node *node = &tape->nodes[gsy_scale(gsy_random(random), tape->length)];
        if (node->label == model->label) return *node;
    }
}

/* Finds the first draw of each label after the size. A tree needs a choice to branch on. */
static bool find_tree_labels(const gsy_tape *tape, gsy_indexes *labels) {
    if (tape->length < 4 || tape->length > MOST_REGROWN_DRAWS || !gsy_is_integer(tape->nodes) ||
        gsy_distance(tape->nodes) < 2 || count_label(tape, tape->nodes->label, tape->length) > 1)
        return false;
    for (size_t at = 1; at < tape->length; at++) {
        if (!gsy_is_whole(&tape->nodes[at])) return false;
        if (!count_label(tape, tape->nodes[at].label, at)) gsy_indexes_add(labels, at);
    }
    return gsy_is_small_choice(&tape->nodes[1]) && labels->count > 1 &&
           count_label(tape, tape->nodes[1].label, tape->length) > 2;
}

/* Each round offers one draw of every label; replay passes over those that it does not ask for. */
void gsy_pass_regrow(gsy_shrinker *s) {
    gsy_indexes labels = {0};
    uint64_t random = 0;
    bool applies = find_tree_labels(&s->best, &labels);
    while (applies && gsy_may_try(s)) {
        gsy_tape *draft = gsy_draft(s);
        gsy_set_distance(draft->nodes, gsy_distance(draft->nodes) / 2);
        for (draft->length = 1; draft->length < 2 * s->best.length;)
            for (size_t i = 0; i < labels.count; i++)
                gsy_tape_append(draft,
                                sample_like(&s->best, &s->best.nodes[labels.at[i]], &random));
        if (gsy_try(s)) break;
    }
    free(labels.at);
}
