#include "models/models.h"

#include <stdlib.h>
#include <string.h>

enum { BITS = 3, BRANCHES = 1 << BITS };

void gsy_tree_fit(gsy_trial *trial, size_t size) {
    for (trial->tree_levels = 1; size >> BITS * trial->tree_levels;)
        trial->tree_levels++;
}

static size_t branch_at(size_t index, int level) { return (index >> BITS * level) % BRANCHES; }

static gsy_datum node_of(gsy_data *data, gsy_datum *branches) {
    for (size_t i = 0; i < BRANCHES; i++)
        if (branches[i] != GSY_NIL)
            return gsy_datum_of_items(data, GSY_DATUM_LIST, branches, BRANCHES);
    return GSY_NIL;
}

gsy_datum gsy_tree_get(const gsy_trial *trial, gsy_datum tree, size_t index) {
    for (int level = trial->tree_levels; level-- && tree != GSY_NIL;)
        tree = gsy_items_of(trial->data, tree)[branch_at(index, level)];
    return tree;
}

/* `start` is the index of the tree's first item. */
static size_t next_in(const gsy_data *data, gsy_datum tree, int levels, size_t start, size_t from) {
    if (!levels) return start;
    size_t found = GSY_HISTORY_NONE, width = (size_t)1 << BITS * (levels - 1);
    for (size_t i = 0; i < BRANCHES && found == GSY_HISTORY_NONE; i++, start += width) {
        gsy_datum branch = gsy_items_of(data, tree)[i];
        if (branch != GSY_NIL && start + width > from)
            found = next_in(data, branch, levels - 1, start, from);
    }
    return found;
}

size_t gsy_tree_next(const gsy_trial *trial, gsy_datum tree, size_t from) {
    return tree ? next_in(trial->data, tree, trial->tree_levels, 0, from) : GSY_HISTORY_NONE;
}

static gsy_datum put(gsy_data *data, gsy_datum tree, int levels, size_t index, gsy_datum item) {
    if (!levels) return item;
    gsy_datum branches[BRANCHES] = {0}, *branch = &branches[branch_at(index, levels - 1)];
    if (tree != GSY_NIL) memcpy(branches, gsy_items_of(data, tree), sizeof branches);
    *branch = put(data, *branch, levels - 1, index, item);
    return node_of(data, branches);
}

bool gsy_tree_put(gsy_trial *trial, gsy_datum *tree, size_t index, gsy_datum item) {
    if (gsy_data_bytes(trial->data) > trial->data_bytes_max) {
        trial->overflowed = true;
        return false;
    }
    *tree = put(trial->data, *tree, trial->tree_levels, index, item);
    return true;
}

/* The members from `first` to `end` are in order, and differ only in the lowest `levels`. */
static gsy_datum build(gsy_data *data, gsy_datum set, size_t first, size_t end, int levels) {
    if (first == end) return GSY_NIL;
    if (!levels) return GSY_TRUE;
    gsy_datum branches[BRANCHES];
    for (size_t branch = 0, next = first; branch < BRANCHES; branch++, first = next) {
        while (next < end && branch_at(gsy_items_of(data, set)[next], levels - 1) == branch)
            next++;
        branches[branch] = build(data, set, first, next, levels - 1);
    }
    return node_of(data, branches);
}

gsy_datum gsy_tree_of_members(gsy_trial *trial, gsy_datum set) {
    return build(trial->data, set, 0, gsy_length_of(trial->data, set), trial->tree_levels);
}

typedef struct {
    gsy_datum *items;
    size_t count, capacity;
    bool indexes;
} collection;

static void collect(const gsy_data *data, gsy_datum tree, int levels, size_t index,
                    collection *to) {
    if (tree == GSY_NIL) return;
    for (size_t i = 0; levels && i < BRANCHES; i++)
        collect(data, gsy_items_of(data, tree)[i], levels - 1, index * BRANCHES + i, to);
    if (levels) return;
    GSY_RESERVE(to->items, to->capacity, to->count + 1);
    to->items[to->count++] = to->indexes ? (gsy_datum)index : tree;
}

gsy_datum gsy_tree_collect(gsy_trial *trial, gsy_datum tree, bool indexes) {
    collection found = {.indexes = indexes};
    collect(trial->data, tree, trial->tree_levels, 0, &found);
    gsy_datum_kind kind = indexes ? GSY_DATUM_SET : GSY_DATUM_LIST;
    gsy_datum all = gsy_datum_of_items(trial->data, kind, found.items, found.count);
    free(found.items);
    return all;
}
