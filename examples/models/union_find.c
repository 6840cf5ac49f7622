/* Union-find with path halving and union by size, against a model that gives each element the
 * number of its class. There is no bug, so this passes. */
#include <gainsay/model.h>

enum { MOST_ELEMENTS = 24 };

/* ---- The system */

typedef struct element {
    struct element *parent;
    int size;
} element;

static element *find_root(element *e) {
    for (; e->parent != e; e = e->parent)
        e->parent = e->parent->parent;
    return e;
}

/* Returns whether they were apart. */
static bool unite(element *a, element *b) {
    a = find_root(a);
    b = find_root(b);
    if (a == b) return false;
    element *larger = a->size < b->size ? b : a, *smaller = larger == a ? b : a;
    smaller->parent = larger;
    larger->size += smaller->size;
    return true;
}

/* ---- The model */

struct partition {
    gsy_ref count, refs[MOST_ELEMENTS], class_of[MOST_ELEMENTS + 1];
};

struct pair {
    gsy_ref a, b;
};

GSY_MODEL(union_find, struct partition, gsy_none);

GSY_COMMAND_IF(union_find, new, gsy_none, gsy_none, model->count < MOST_ELEMENTS, .refs = 1) {
    element *e = gsy_alloc(t, sizeof *e);
    *e = (element){e, 1};
    gsy_ref_bind(t, made, e);
}
GSY_UPDATE(union_find, new) { model->class_of[made] = model->refs[model->count++] = made; }

GSY_COMMAND(union_find, unite, struct pair, bool) {
    *result = unite(gsy_ref_real(t, args->a), gsy_ref_real(t, args->b));
}
GSY_GENERATE(union_find, unite) {
    args->a = gsy_ref_pick(t, "a", model->refs, model->count);
    args->b = gsy_ref_pick(t, "b", model->refs, model->count);
}
GSY_ENSURE(union_find, unite) {
    GSY_CHECK_EQ(t, *result, model->class_of[args->a] != model->class_of[args->b]);
}
GSY_UPDATE(union_find, unite) {
    gsy_ref old = model->class_of[args->b];
    for (gsy_ref ref = 1; ref <= model->count; ref++)
        if (model->class_of[ref] == old) model->class_of[ref] = model->class_of[args->a];
}

/* The root is a member of the class, and counts it. */
GSY_COMMAND(union_find, find, gsy_ref, element *) { *result = find_root(gsy_ref_real(t, *args)); }
GSY_GENERATE(union_find, find) { *args = gsy_ref_pick(t, "element", model->refs, model->count); }
GSY_ENSURE(union_find, find) {
    int members = 0, roots = 0;
    for (gsy_ref ref = 1; ref <= model->count; ref++) {
        if (model->class_of[ref] != model->class_of[*args]) continue;
        members++;
        roots += gsy_ref_real(t, ref) == *result;
    }
    GSY_CHECK_EQ(t, roots, 1);
    GSY_CHECK_EQ(t, (*result)->size, members);
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
