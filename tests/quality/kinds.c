/* A case of each kind that the shrinker should solve, and the challenges written in other ways. */
#include "heap.h"

#include <gainsay/gainsay.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int64_t any_int(gsy_case *t, const char *label) {
    return gsy_int(t, label, INT32_MIN, INT32_MAX);
}

/* ---- Generators with no lists or groups to help */

GSY_TEST(plain_loop) {
    int64_t largest = 0;
    for (int64_t left = gsy_int(t, "n", 1, 100); left; left--) {
        int64_t value = gsy_int(t, "x", 0, 1000);
        if (value > largest) largest = value;
    }
    GSY_CHECK(t, largest < 900);
}

GSY_TEST(numbered_labels) {
    int64_t count = gsy_int(t, "n", 1, 30), sevens = 0;
    for (int i = 0; i < count; i++) {
        char label[16];
        snprintf(label, sizeof label, "x%d", i);
        sevens += gsy_int(t, label, 0, 20) == 7;
    }
    GSY_CHECK(t, sevens < 2);
}

GSY_TEST(coin_loop) {
    int large = 0;
    while (gsy_int(t, "more", 0, 7))
        large += any_int(t, "x") > 1000;
    GSY_CHECK(t, large < 2);
}

static int64_t evaluate(gsy_case *t, int depth, bool *is_literal, bool *divided_by_zero) {
    int64_t operation = gsy_int(t, "op", 0, depth ? 2 : 0);
    *is_literal = operation == 0;
    if (*is_literal) return any_int(t, "x");
    bool literal;
    int64_t left = evaluate(t, depth - 1, &literal, divided_by_zero);
    int64_t right = evaluate(t, depth - 1, &literal, divided_by_zero);
    if (operation == 1) return left + right;
    gsy_assume(t, !literal || right);
    *divided_by_zero |= !right;
    return right ? left / right : 0;
}

GSY_TEST(plain_calculator) {
    bool is_literal, divided_by_zero = false;
    evaluate(t, 5, &is_literal, &divided_by_zero);
    GSY_CHECK(t, !divided_by_zero);
}

static heap *draw_heap(gsy_case *t, int64_t lowest, int64_t size, int empty, bool nested);

static heap *draw_node(gsy_case *t, int64_t lowest, int64_t size, int empty, bool nested) {
    heap *node = gsy_alloc(t, sizeof *node);
    node->key = gsy_int(t, "key", lowest, INT32_MAX);
    node->left = draw_heap(t, node->key, size / 2, empty, nested);
    node->right = draw_heap(t, node->key, size / 2, empty, nested);
    return node;
}

static heap *draw_heap(gsy_case *t, int64_t lowest, int64_t size, int empty, bool nested) {
    if (size == 0) return NULL;
    if (!nested)
        return gsy_int(t, "shape", 0, 3) == empty ? NULL
                                                  : draw_node(t, lowest, size, empty, nested);
    GSY_EACH (t, "node", 0, 1) {
        return draw_node(t, lowest, size, empty, nested);
    }
    return NULL;
}

static void check_heap(gsy_case *t, int empty, bool nested) {
    heap *root = draw_heap(t, 0, gsy_int(t, "size", 0, 20), empty, nested);
    GSY_CHECK(t, lists_in_order(root));
}

GSY_TEST(plain_heap) { check_heap(t, 0, false); }
GSY_TEST(plain_heap_empty_last) { check_heap(t, 3, false); }
GSY_TEST(optional_heap) { check_heap(t, 0, true); }

static int height_of_tree(gsy_case *t, int depth, bool *has_answer) {
    int height = 0;
    *has_answer |= gsy_int(t, "x", 0, 50) == 42;
    GSY_EACH (t, "children", 0, depth ? 3 : 0) {
        int below = 1 + height_of_tree(t, depth - 1, has_answer);
        if (below > height) height = below;
    }
    return height;
}

GSY_TEST(rose_tree) {
    bool has_answer = false;
    GSY_CHECK(t, height_of_tree(t, 5, &has_answer) < 1 || !has_answer);
}

/* ---- Lengths and indexes */

GSY_TEST(matrix) {
    size_t rows = gsy_uint(t, "rows", 1, 8), columns = gsy_uint(t, "columns", 1, 8);
    bool found = false;
    GSY_EACH (t, "matrix", rows, rows) {
        GSY_EACH (t, "row", columns, columns) {
            found |= gsy_int(t, "x", 0, 1000) > 990;
        }
    }
    GSY_CHECK(t, !found);
}

GSY_TEST(index_into_array) {
    int16_t items[200];
    size_t count = gsy_int_array(t, "items", items, sizeof *items, 1, 200, -1000, 1000);
    GSY_CHECK(t, items[gsy_uint(t, "at", 0, count - 1)] < 990);
}

GSY_TEST(three_cycle) {
    uint8_t next[30];
    size_t count = gsy_uint_array(t, "next", next, 1, 0, 30, 0, 12);
    for (size_t i = 0; i < count; i++)
        gsy_assume(t, next[i] < count);
    for (size_t i = 0; i < count; i++)
        GSY_CHECK(t, next[i] == i || next[next[next[i]]] != i);
}

/* ---- Values */

GSY_TEST(residue_7) { GSY_CHECK(t, gsy_int(t, "x", 0, INT32_MAX) % 7 != 3); }
GSY_TEST(residue_97) { GSY_CHECK(t, gsy_int(t, "x", 0, 1000000) % 97 != 53); }
GSY_TEST(residue_1000) { GSY_CHECK(t, gsy_uint(t, "x", 0, UINT64_MAX) % 1000 != 777); }
GSY_TEST(residue_above) {
    int64_t x = any_int(t, "x");
    GSY_CHECK(t, x < 100000 || x % 13 != 5);
}
GSY_TEST(multiple) {
    int64_t x = any_int(t, "x");
    GSY_CHECK(t, x == 0 || x % 37 != 0);
}
GSY_TEST(last_digits) { GSY_CHECK(t, gsy_int(t, "x", 0, INT32_MAX) % 100 < 90); }
GSY_TEST(bit_pattern) { GSY_CHECK(t, (any_int(t, "x") & 0x8f0) != 0x850); }
GSY_TEST(many_bits) { GSY_CHECK(t, __builtin_popcountll(gsy_uint(t, "x", 0, UINT64_MAX)) < 9); }
GSY_TEST(only_even) {
    int64_t x = any_int(t, "x");
    gsy_assume(t, x % 2 == 0);
    GSY_CHECK(t, x < 12345);
}
GSY_TEST(far_apart) {
    int64_t a = gsy_int(t, "a", 0, 100000), b = gsy_int(t, "b", 0, 100000);
    GSY_CHECK(t, b - a < 1000 || b - a > 1100);
}
GSY_TEST(ratio) {
    int64_t a = gsy_int(t, "a", 1, 1000), b = gsy_int(t, "b", 1, 1000);
    GSY_CHECK(t, a < 5 || b != 3 * a);
}
GSY_TEST(three_equal) {
    int64_t a = any_int(t, "a"), b = any_int(t, "b"), c = any_int(t, "c");
    GSY_CHECK(t, a != b || b != c || llabs(a) < 100);
}
GSY_TEST(equal_residues) {
    int64_t a = gsy_int(t, "a", 0, INT32_MAX), b = gsy_int(t, "b", 0, INT32_MAX);
    GSY_CHECK(t, a != b || a % 23 != 19);
}
GSY_TEST(lowest_signed) { GSY_CHECK(t, gsy_int(t, "x", INT64_MIN, INT64_MAX) > INT64_MIN + 1); }
GSY_TEST(highest_unsigned) { GSY_CHECK(t, gsy_uint(t, "x", 0, UINT64_MAX) < UINT64_MAX - 1); }

GSY_TEST(real_threshold) { GSY_CHECK(t, !(gsy_any_double(t, "x") > 1234.5)); }
GSY_TEST(real_fraction) {
    double x = gsy_double(t, "x", -1e6, 1e6);
    GSY_CHECK(t, x == trunc(x));
}
GSY_TEST(real_window) {
    float x = gsy_float(t, "x", 0, 10);
    GSY_CHECK(t, x < 3.1F || x > 3.4F);
}
GSY_TEST(real_nan) { GSY_CHECK(t, !isnan(gsy_any_double(t, "x"))); }

GSY_TEST(text_with_digit) { GSY_CHECK(t, !strpbrk(gsy_text(t, "s", 0, 100), "0123456789")); }
GSY_TEST(text_long) { GSY_CHECK(t, strlen(gsy_text_from(t, "s", "xyz", 0, 100)) < 4); }
GSY_TEST(text_not_ascii) {
    for (const char *at = gsy_text(t, "s", 0, 100); *at; at++)
        GSY_CHECK(t, !(*at & 0x80));
}
GSY_TEST(equal_texts) {
    const char *a = gsy_text_from(t, "a", "abcdefgh", 0, 40);
    const char *b = gsy_text_from(t, "b", "abcdefgh", 0, 40);
    GSY_CHECK(t, strlen(a) < 5 || strcmp(a, b) != 0);
}
GSY_TEST(bytes_with_marker) {
    size_t size;
    const uint8_t *bytes = gsy_bytes(t, "b", 0, 500, &size);
    GSY_CHECK(t, !memmem(bytes, size, "\xff\x01", 2));
}

/* ---- Machines */

GSY_MACHINE(bank, int64_t);
GSY_RULE(bank, deposit) { *self += gsy_int(t, "amount", 1, 100); }
GSY_RULE(bank, withdraw) { *self -= gsy_int(t, "amount", 1, 100); }
GSY_INVARIANT(bank, modest) { GSY_CHECK(t, *self < 250); }

struct nesting {
    int depth, entries;
};
GSY_MACHINE(brackets, struct nesting);
GSY_RULE(brackets, open) { self->depth++; }
GSY_RULE_IF(brackets, close, self->depth) { self->depth--; }
GSY_RULE(brackets, enter) { self->entries += self->depth > 0; }
GSY_RULE(brackets, finish) { GSY_CHECK(t, self->depth || self->entries < 2); }

struct term {
    int height;
    bool has_marker;
};
GSY_MACHINE(terms, gsy_pool *);
GSY_SETUP(terms) { *self = gsy_pool_new(t, "term"); }
GSY_RULE(terms, leaf) {
    struct term *term = gsy_alloc(t, sizeof *term);
    term->has_marker = gsy_int(t, "x", 0, 30) == 17;
    gsy_pool_add(*self, term);
}
GSY_RULE(terms, join) {
    const struct term *a = gsy_pool_pick(*self), *b = gsy_pool_pick(*self);
    struct term *term = gsy_alloc(t, sizeof *term);
    *term = (struct term){1 + (a->height > b->height ? a->height : b->height),
                          a->has_marker || b->has_marker};
    gsy_pool_add(*self, term);
}
GSY_RULE(terms, solve) {
    const struct term *term = gsy_pool_pick(*self);
    GSY_CHECK(t, term->height < 2 || !term->has_marker);
}

struct vector {
    int64_t items[100];
    size_t count;
};
GSY_MACHINE(vector, struct vector);
GSY_RULE(vector, append) { self->items[self->count++] = gsy_int(t, "x", 0, 1000); }
GSY_RULE_IF(vector, get, self->count) {
    GSY_CHECK(t, self->items[gsy_uint(t, "at", 0, self->count - 1)] < 995);
}

/* Ten particular steps in order, which a long case collects by chance. */
static void advance(gsy_case *t, int *stage, int64_t rarity) {
    int64_t a = gsy_int(t, "a", 0, 7), b = gsy_int(t, "b", 0, 7), c = gsy_int(t, "c", 0, rarity);
    *stage += a == *stage % 7 + 1 && b == 3 && c == rarity;
    GSY_CHECK(t, *stage < 10);
}
GSY_MACHINE(long_case, int, .max_steps = 5000);
GSY_RULE(long_case, step) { advance(t, self, 7); }
GSY_MACHINE(short_case, int, .max_steps = 600);
GSY_RULE(short_case, step) { advance(t, self, 0); }

int main(int argc, char **argv) { return gsy_main(argc, argv); }
