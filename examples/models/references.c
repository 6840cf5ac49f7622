/* Mutable cells, with one model for two planted bugs and for their repair:
 *
 *     references --bug write       writing 5 to 10 stores one more
 *     references --bug increment   an increment is a load and then a store
 *     references --bug none
 */
#include <gainsay/model.h>

#include <stdatomic.h>
#include <string.h>

enum { MOST_CELLS = 8 };

/* ---- The system */

static enum { BAD_WRITE, RACY_INCREMENT, NO_BUG } bug;

static void cell_write(atomic_int *cell, int value) {
    *cell = bug == BAD_WRITE && value >= 5 && value <= 10 ? value + 1 : value;
}

static void cell_increment(atomic_int *cell) {
    if (bug == RACY_INCREMENT)
        atomic_store(cell, atomic_load(cell) + 1);
    else
        atomic_fetch_add(cell, 1);
}

/* ---- The model */

struct cells {
    gsy_ref count, refs[MOST_CELLS];
    int values[MOST_CELLS + 1];
};

struct write {
    gsy_ref cell;
    int value;
};

GSY_MODEL(cells, struct cells, gsy_none, .threads = 3, .scheduled = true);

GSY_MODEL_DESCRIBE(cells) {
    for (gsy_ref i = 0; i < model->count; i++)
        fprintf(out, "#%u is %d\n", model->refs[i], model->values[model->refs[i]]);
}

GSY_COMMAND_IF(cells, create, gsy_none, gsy_none, model->count < MOST_CELLS, .refs = 1) {
    gsy_ref_bind(t, made, gsy_alloc(t, sizeof(atomic_int)));
}
GSY_UPDATE(cells, create) { model->refs[model->count++] = made; }

GSY_COMMAND(cells, write, struct write, gsy_none) {
    cell_write(gsy_ref_real(t, args->cell), args->value);
}
GSY_GENERATE(cells, write) {
    args->cell = gsy_ref_pick(t, "cell", model->refs, model->count);
    args->value = (int)gsy_int(t, "value", -100, 100);
}
GSY_UPDATE(cells, write) { model->values[args->cell] = args->value; }

GSY_COMMAND(cells, increment, gsy_ref, gsy_none) { cell_increment(gsy_ref_real(t, *args)); }
GSY_GENERATE(cells, increment) { *args = gsy_ref_pick(t, "cell", model->refs, model->count); }
GSY_UPDATE(cells, increment) { model->values[*args]++; }

GSY_COMMAND(cells, read, gsy_ref, int) {
    *result = atomic_load((atomic_int *)gsy_ref_real(t, *args));
}
GSY_GENERATE(cells, read) { *args = gsy_ref_pick(t, "cell", model->refs, model->count); }
GSY_ENSURE(cells, read) { GSY_CHECK_EQ(t, *result, model->values[*args]); }

static const char *choose_bug(const char *name, void *unused) {
    static const char *const names[] = {"write", "increment", "none"};
    (void)unused;
    for (bug = BAD_WRITE; bug <= NO_BUG; bug++)
        if (strcmp(name, names[bug]) == 0) return NULL;
    return "it is write, increment or none";
}

int main(int argc, char **argv) {
    gsy_flag("bug", "NAME", "write (the default), increment or none", choose_bug, NULL);
    return gsy_main(argc, argv);
}
