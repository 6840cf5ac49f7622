/* Several circular buffers, held by reference. Their size goes negative once the input index has
 * wrapped around. */
#include <gainsay/model.h>

#include <string.h>

enum { MOST_BUFFERS = 4, LARGEST = 16 };

/* ---- The system */

typedef struct {
    int slots, in, out, items[LARGEST + 1];
} buffer;

static void buffer_put(buffer *b, int item) {
    b->items[b->in] = item;
    b->in = (b->in + 1) % b->slots;
}

static int buffer_get(buffer *b) {
    int item = b->items[b->out];
    b->out = (b->out + 1) % b->slots;
    return item;
}

static int buffer_size(const buffer *b) { return (b->in - b->out) % b->slots; }

/* ---- The model */

struct buffers {
    size_t count;
    gsy_ref refs[MOST_BUFFERS];
    struct contents {
        int capacity, size, items[LARGEST];
    } of[MOST_BUFFERS + 1];
};

static gsy_ref any_buffer(gsy_case *t, const struct buffers *model) {
    return gsy_ref_pick(t, "buffer", model->refs, model->count);
}

GSY_MODEL(buffers, struct buffers, gsy_none);

GSY_MODEL_DESCRIBE(buffers) {
    for (gsy_ref ref = 1; ref <= model->count; ref++)
        fprintf(out, "#%u holds %d of %d\n", ref, model->of[ref].size, model->of[ref].capacity);
}

GSY_COMMAND_IF(buffers, new, int, gsy_none, model->count < MOST_BUFFERS, .refs = 1) {
    buffer *b = gsy_alloc(t, sizeof *b);
    b->slots = *args + 1;
    gsy_ref_bind(t, made, b);
}
GSY_GENERATE(buffers, new) { *args = (int)gsy_int(t, "capacity", 1, LARGEST); }
GSY_UPDATE(buffers, new) {
    model->refs[model->count++] = made;
    model->of[made].capacity = *args;
}

struct put {
    gsy_ref buffer;
    int item;
};

GSY_COMMAND(buffers, put, struct put, gsy_none) {
    buffer_put(gsy_ref_real(t, args->buffer), args->item);
}
GSY_GENERATE(buffers, put) {
    args->buffer = any_buffer(t, model);
    args->item = (int)gsy_int(t, "item", -1000, 1000);
}
GSY_REQUIRE(buffers, put) {
    return model->of[args->buffer].size < model->of[args->buffer].capacity;
}
GSY_UPDATE(buffers, put) {
    struct contents *contents = &model->of[args->buffer];
    contents->items[contents->size++] = args->item;
}

GSY_COMMAND(buffers, get, gsy_ref, int) { *result = buffer_get(gsy_ref_real(t, *args)); }
GSY_GENERATE(buffers, get) { *args = any_buffer(t, model); }
GSY_REQUIRE(buffers, get) { return model->of[*args].size > 0; }
GSY_ENSURE(buffers, get) { GSY_CHECK_EQ(t, *result, model->of[*args].items[0]); }
GSY_UPDATE(buffers, get) {
    struct contents *contents = &model->of[*args];
    memmove(contents->items, contents->items + 1, (size_t)--contents->size * sizeof(int));
}

GSY_COMMAND(buffers, size, gsy_ref, int) { *result = buffer_size(gsy_ref_real(t, *args)); }
GSY_GENERATE(buffers, size) { *args = any_buffer(t, model); }
GSY_ENSURE(buffers, size) { GSY_CHECK_EQ(t, *result, model->of[*args].size); }

int main(int argc, char **argv) { return gsy_main(argc, argv); }
