/* Replaces a tree by one of its subtrees. Two scopes come from the same generator if they start
 * with the same draw, whatever they are called. */
#include "shrink/passes.h"

/* A small tree has every subtree tried; a large one, only those right under its root. */
enum { SMALL_TREE = 48 };

static bool is_same_start(const gsy_node *a, const gsy_node *b) {
    return a->kind == b->kind && a->label == b->label && a->label && a->kind != GSY_NODE_STEP;
}

/* Puts the contents of `scope` in place of the siblings from `root` to the one that holds it. */
static bool try_promoting(gsy_shrinker *s, size_t root, size_t scope) {
    const gsy_tape *best = &s->best;
    size_t end = root, depth = best->nodes[root].depth;
    while (end <= scope)
        end = gsy_tape_end(best, end);
    gsy_tape *draft = gsy_draft(s);
    gsy_tape_erase(draft, root, end);
    gsy_tape_insert(draft, root, best->nodes + scope + 1, gsy_tape_end(best, scope) - scope - 1,
                    depth);
    return gsy_try_reshaped(s);
}

static bool promote_into(gsy_shrinker *s, size_t root) {
    const gsy_tape *best = &s->best;
    size_t end = root + 1, depth = best->nodes[root].depth;
    while (end < best->length && best->nodes[end].depth >= depth &&
           !(best->nodes[end].depth == depth &&
             (best->nodes[end].kind == GSY_NODE_STEP ||
              is_same_start(&best->nodes[root], &best->nodes[end]))))
        end++;
    for (size_t scope = root; scope + 1 < end && gsy_may_try(s); scope++) {
        const gsy_node *first = &best->nodes[scope + 1];
        if (first->depth <= best->nodes[scope].depth || !is_same_start(&best->nodes[root], first))
            continue;
        if (try_promoting(s, root, scope)) return true;
        if (end - root > SMALL_TREE) scope = gsy_tape_end(best, scope) - 1;
    }
    return false;
}

/* Marks the labels that some scope starts with. No other can be the root of a tree. */
static void mark_starts(const gsy_tape *tape, uint8_t *starts) {
    for (size_t i = 1; i < tape->length; i++) {
        uint32_t label = tape->nodes[i].label % GSY_NAME_LIMIT;
        if (label && tape->nodes[i].depth > tape->nodes[i - 1].depth)
            starts[label / 8] |= (uint8_t)(1 << label % 8);
    }
}

void gsy_pass_promote(gsy_shrinker *s) {
    uint8_t starts[GSY_NAME_LIMIT / 8] = {0};
    mark_starts(&s->best, starts);
    for (size_t root = 0; root < s->best.length && gsy_may_try(s);) {
        uint32_t label = s->best.nodes[root].label % GSY_NAME_LIMIT;
        if (starts[label / 8] >> label % 8 & 1 && promote_into(s, root))
            mark_starts(&s->best, starts);
        else
            root++;
    }
}
