/* CRoaring's compressed bitmap, checked against a plain set. Run it with --keep-going.
 * docs/findings.md lists what it finds in release 0.2.66. */
#include <gainsay/gainsay.h>

#include <roaring/roaring.h>

/* Four of CRoaring's chunks. */
enum { UNIVERSE = 1 << 18, MOST_STEPS = 30 };

/* The set as the sorted points at which membership changes: [3, 5, 9, 10] holds 3, 4 and 9. */
struct world {
    roaring_bitmap_t *bitmap;
    uint32_t edges[2 * MOST_STEPS];
    size_t edge_count;
};

/* From `start` up to but not including `end`; never empty. */
typedef struct {
    uint32_t start, end;
} range;

static range single(uint32_t value) { return (range){value, value + 1}; }

static uint32_t draw_value(gsy_case *t) { return (uint32_t)gsy_uint(t, "value", 0, UNIVERSE - 1); }

static range draw_range(gsy_case *t) {
    uint32_t start = (uint32_t)gsy_uint(t, "start", 0, UNIVERSE - 1);
    return (range){start, (uint32_t)gsy_uint(t, "end", start + 1, UNIVERSE)};
}

static uint32_t clamp(uint32_t x, range r) { return x < r.start ? r.start : x > r.end ? r.end : x; }

static uint32_t model_count(const struct world *self, range r) {
    uint32_t count = 0;
    for (size_t i = 0; i < self->edge_count; i += 2)
        count += clamp(self->edges[i + 1], r) - clamp(self->edges[i], r);
    return count;
}

static void model_fill(struct world *self, range r, bool present) {
    struct world old = *self;
    size_t i = 0;
    while (i < old.edge_count && old.edges[i] < r.start)
        i++;
    self->edge_count = i;
    if (i % 2 != present) self->edges[self->edge_count++] = r.start;
    while (i < old.edge_count && old.edges[i] <= r.end)
        i++;
    if (i % 2 != present) self->edges[self->edge_count++] = r.end;
    while (i < old.edge_count)
        self->edges[self->edge_count++] = old.edges[i++];
}

GSY_MACHINE(roaring, struct world, .max_steps = MOST_STEPS);

GSY_SETUP(roaring) { self->bitmap = roaring_bitmap_create(); }
GSY_TEARDOWN(roaring) { roaring_bitmap_free(self->bitmap); }

GSY_RULE(roaring, add) {
    uint32_t value = draw_value(t);
    roaring_bitmap_add(self->bitmap, value);
    model_fill(self, single(value), true);
}

GSY_RULE(roaring, remove) {
    uint32_t value = draw_value(t);
    roaring_bitmap_remove(self->bitmap, value);
    model_fill(self, single(value), false);
}

GSY_RULE(roaring, contains) {
    uint32_t value = draw_value(t);
    GSY_CHECK_EQ(t, roaring_bitmap_contains(self->bitmap, value), model_count(self, single(value)));
}

GSY_RULE(roaring, add_range) {
    range r = draw_range(t);
    roaring_bitmap_add_range(self->bitmap, r.start, r.end);
    model_fill(self, r, true);
}

GSY_RULE(roaring, remove_range) {
    range r = draw_range(t);
    roaring_bitmap_remove_range(self->bitmap, r.start, r.end);
    model_fill(self, r, false);
}

GSY_RULE(roaring, contains_range) {
    range r = draw_range(t);
    bool has_all = model_count(self, r) == r.end - r.start;
    GSY_CHECK_EQ(t, roaring_bitmap_contains_range(self->bitmap, r.start, r.end), has_all);
}

GSY_RULE(roaring, range_cardinality) {
    range r = draw_range(t);
    GSY_CHECK_EQ(t, roaring_bitmap_range_cardinality(self->bitmap, r.start, r.end),
                 model_count(self, r));
}

GSY_RULE(roaring, run_optimize) { roaring_bitmap_run_optimize(self->bitmap); }
GSY_RULE(roaring, shrink_to_fit) { roaring_bitmap_shrink_to_fit(self->bitmap); }

GSY_RULE(roaring, round_trip) {
    size_t size = roaring_bitmap_portable_size_in_bytes(self->bitmap);
    char *bytes = gsy_alloc(t, size);
    GSY_CHECK_EQ(t, roaring_bitmap_portable_serialize(self->bitmap, bytes), size);
    roaring_bitmap_t *copy = roaring_bitmap_portable_deserialize_safe(bytes, size);
    GSY_CHECK(t, copy != NULL);
    bool equal = roaring_bitmap_equals(copy, self->bitmap);
    roaring_bitmap_free(self->bitmap);
    self->bitmap = copy;
    GSY_CHECK(t, equal);
}

GSY_INVARIANT(roaring, cardinality) {
    range everything = {0, UNIVERSE};
    GSY_CHECK_EQ(t, roaring_bitmap_get_cardinality(self->bitmap), model_count(self, everything));
}

GSY_INVARIANT(roaring, emptiness) {
    GSY_CHECK_EQ(t, roaring_bitmap_is_empty(self->bitmap), self->edge_count == 0);
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
