/* Fifteen shrinking challenges, written as a user would. The first thirteen follow the public
 * collection jlink/shrinking-challenge. docs/performance.md has the results. */
#include "heap.h"

#include <gainsay/gainsay.h>

#include <stdlib.h>

enum { LONGEST = 100 };

static int32_t any_int(gsy_case *t) { return (int32_t)gsy_int(t, "x", INT32_MIN, INT32_MAX); }

static int draw_list(gsy_case *t, int32_t *items, size_t max) {
    int count = 0;
    GSY_EACH (t, "list", 0, max) {
        items[count++] = any_int(t);
    }
    return count;
}

static int count_distinct(const int32_t *items, int count) {
    int distinct = 0;
    for (int i = 0, j; i < count; i++) {
        for (j = 0; items[j] != items[i];)
            j++;
        distinct += j == i;
    }
    return distinct;
}

GSY_TEST(reverse) {
    int32_t items[LONGEST];
    int count = draw_list(t, items, LONGEST);
    for (int i = 0; i < count; i++)
        GSY_CHECK_EQ(t, items[i], items[count - 1 - i]);
}

GSY_TEST(lengthlist) {
    size_t count = gsy_uint(t, "n", 1, 100);
    int64_t largest = 0;
    GSY_EACH (t, "list", count, count) {
        int64_t value = gsy_int(t, "x", 0, 1000);
        if (value > largest) largest = value;
    }
    GSY_CHECK(t, largest < 900);
}

GSY_TEST(bound5) {
    uint16_t total = 0;
    for (int i = 0; i < 5; i++) {
        uint16_t sum = 0;
        GSY_EACH (t, "list", 0, 10) {
            sum += (uint16_t)gsy_int(t, "x", INT16_MIN, INT16_MAX);
        }
        gsy_assume(t, (int16_t)sum < 256);
        total += sum;
    }
    GSY_CHECK(t, (int16_t)total < 5 * 256);
}

GSY_TEST(large_union) {
    int32_t items[20 * 20];
    int count = 0;
    GSY_EACH (t, "lists", 0, 20) {
        count += draw_list(t, items + count, 20);
    }
    GSY_CHECK(t, count_distinct(items, count) < 5);
}

typedef struct {
    int64_t value;
    bool is_literal, divided_by_zero;
} expression;

static expression draw_expression(gsy_case *t) {
    GSY_GROUP(t, "e");
    size_t operation = GSY_CHOICE(t, "op", "int", "+", "/");
    if (operation == 0) return (expression){any_int(t), true, false};
    expression left = draw_expression(t), right = draw_expression(t);
    bool broken = left.divided_by_zero || right.divided_by_zero;
    if (operation == 1) return (expression){left.value + right.value, false, broken};
    gsy_assume(t, !right.is_literal || right.value);
    return (expression){right.value ? left.value / right.value : 0, false, broken || !right.value};
}

GSY_TEST(calculator) { GSY_CHECK(t, !draw_expression(t).divided_by_zero); }

static void check_difference(gsy_case *t, int64_t least, int64_t most) {
    int64_t a = gsy_int(t, "a", 1, INT32_MAX), b = gsy_int(t, "b", 1, INT32_MAX);
    GSY_CHECK(t, a < 10 || llabs(a - b) < least || llabs(a - b) > most);
}

GSY_TEST(difference_zero) { check_difference(t, 0, 0); }
GSY_TEST(difference_small) { check_difference(t, 1, 4); }
GSY_TEST(difference_one) { check_difference(t, 1, 1); }

GSY_TEST(distinct) {
    int32_t items[LONGEST];
    GSY_CHECK(t, count_distinct(items, draw_list(t, items, LONGEST)) < 3);
}

GSY_TEST(nested_lists) {
    int32_t items[20];
    int total = 0;
    GSY_EACH (t, "lists", 0, 20) {
        total += draw_list(t, items, 20);
    }
    GSY_CHECK(t, total <= 10);
}

GSY_TEST(deletion) {
    int32_t items[LONGEST];
    int count = draw_list(t, items, LONGEST), index = (int)gsy_int(t, "index", 0, 10);
    gsy_assume(t, index < count);
    for (int i = 0; i < count; i++)
        GSY_CHECK(t, i == index || items[i] != items[index]);
}

GSY_TEST(coupling) {
    int items[LONGEST], count = 0;
    GSY_EACH (t, "list", 0, LONGEST) {
        items[count++] = (int)gsy_int(t, "x", 0, 10);
    }
    for (int i = 0; i < count; i++)
        gsy_assume(t, items[i] < count);
    for (int i = 0; i < count; i++)
        GSY_CHECK(t, items[i] == i || items[items[i]] != i);
}

static heap *draw_heap(gsy_case *t, int64_t lowest, int64_t size) {
    GSY_GROUP(t, "heap");
    if (size == 0 || gsy_int(t, "full", 0, 3) == 0) return NULL;
    heap *node = gsy_alloc(t, sizeof *node);
    node->key = gsy_int(t, "key", lowest, INT32_MAX);
    node->left = draw_heap(t, node->key, size / 2);
    node->right = draw_heap(t, node->key, size / 2);
    return node;
}

GSY_TEST(binheap) { GSY_CHECK(t, lists_in_order(draw_heap(t, 0, gsy_int(t, "size", 0, 20)))); }

struct ring {
    int slots[17], head, tail;
    int model[LONGEST], first, last;
};

GSY_MACHINE(ring, struct ring, .max_steps = LONGEST);

GSY_RULE_IF(ring, push, self->last - self->first < 16) {
    self->slots[self->tail] = self->model[self->last++] = any_int(t);
    self->tail = (self->tail + 1) % 17;
}
GSY_RULE_IF(ring, pop, self->last > self->first) {
    GSY_CHECK_EQ(t, self->slots[self->head], self->model[self->first++]);
    self->head = (self->head + 1) % 17;
}
GSY_RULE(ring, size) { GSY_CHECK_EQ(t, abs(self->tail - self->head), self->last - self->first); }

struct file {
    bool is_open;
    int32_t stored, expected;
};
struct files {
    struct file slots[LONGEST];
    gsy_pool *open;
};

GSY_MACHINE(handles, struct files, .max_steps = LONGEST);

GSY_SETUP(handles) { self->open = gsy_pool_new(t, "file"); }
GSY_RULE(handles, open) {
    struct file *file = self->slots;
    while (file->is_open)
        file++;
    file->is_open = true;
    file->expected = 0;
    gsy_pool_add(self->open, file);
}
GSY_RULE(handles, write) {
    struct file *file = gsy_pool_pick(self->open);
    file->stored = file->expected = any_int(t);
}
GSY_RULE(handles, close) { ((struct file *)gsy_pool_take(self->open))->is_open = false; }
GSY_RULE(handles, read) {
    const struct file *file = gsy_pool_pick(self->open);
    GSY_CHECK_EQ(t, file->stored, file->expected);
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
