/* A set of spans of a file, which may overlap, and each belong to a change. It is a treap that is
 * ordered by their starts, so those that meet a range are found without passing the others. */
#ifndef GSY_WORLD_SPANS_H
#define GSY_WORLD_SPANS_H

#include "world/heap.h"

typedef struct gsy_span {
    uint64_t from, to;
    struct gsy_data_change *change;
    struct gsy_span *sides[2];
    struct gsy_span *next;     /* in a list of spans that have been taken */
    uint64_t priority, extent; /* the latter is the greatest `to` from here down */
} gsy_span;

/* The empty set is NULL. Priorities are the caller's, and should look random. */
void gsy_add_span(gsy_span **set, gsy_span *span);

/* Of those that meet the range, the one that starts first, or NULL; and all, in that order. */
const gsy_span *gsy_first_span(const gsy_span *set, uint64_t from, uint64_t to);
gsy_span *gsy_take_spans(gsy_span **set, uint64_t from, uint64_t to);

void gsy_clear_spans(gsy_heap *heap, gsy_span **set);

#endif
