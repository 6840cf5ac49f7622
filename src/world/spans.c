#include "world/spans.h"

static gsy_span *with_extent(gsy_span *span) {
    span->extent = span->to;
    for (int side = 0; side < 2; side++)
        if (span->sides[side]) span->extent = GSY_MAX(span->extent, span->sides[side]->extent);
    return span;
}

void gsy_add_span(gsy_span **set, gsy_span *span) {
    gsy_span *top = *set;
    if (!top) {
        span->sides[0] = span->sides[1] = NULL;
        *set = with_extent(span);
        return;
    }
    bool side = span->from >= top->from;
    gsy_add_span(&top->sides[side], span);
    gsy_span *below = top->sides[side];
    if (below->priority > top->priority) {
        top->sides[side] = below->sides[!side];
        below->sides[!side] = with_extent(top);
        top = below;
    }
    *set = with_extent(top);
}

const gsy_span *gsy_first_span(const gsy_span *set, uint64_t from, uint64_t to) {
    while (set && set->extent > from) {
        bool is_earlier = set->sides[0] && set->sides[0]->extent > from;
        if (!is_earlier && set->to > from) return set->from < to ? set : NULL;
        set = set->sides[!is_earlier];
    }
    return NULL;
}

static gsy_span *join_spans(gsy_span *earlier, gsy_span *later) {
    if (!earlier || !later) return earlier ? earlier : later;
    if (earlier->priority > later->priority) {
        earlier->sides[1] = join_spans(earlier->sides[1], later);
        return with_extent(earlier);
    }
    later->sides[0] = join_spans(earlier, later->sides[0]);
    return with_extent(later);
}

/* Returns those that it takes, followed by `taken`. */
static gsy_span *take_spans_before(gsy_span **set, uint64_t from, uint64_t to, gsy_span *taken) {
    gsy_span *top = *set;
    if (!top || top->extent <= from) return taken;
    if (top->from < to) taken = take_spans_before(&top->sides[1], from, to, taken);
    bool meets = top->from < to && from < top->to;
    top->next = taken;
    taken = take_spans_before(&top->sides[0], from, to, meets ? top : taken);
    *set = meets ? join_spans(top->sides[0], top->sides[1]) : with_extent(top);
    return taken;
}

gsy_span *gsy_take_spans(gsy_span **set, uint64_t from, uint64_t to) {
    return take_spans_before(set, from, to, NULL);
}

void gsy_clear_spans(gsy_heap *heap, gsy_span **set) {
    for (gsy_span *span = gsy_take_spans(set, 0, UINT64_MAX), *next; span; span = next) {
        next = span->next;
        gsy_heap_give(heap, span);
    }
}
