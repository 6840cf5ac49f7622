/* Jansson's objects against a list of members, while allocations fail. Run it with --keep-going.
 * docs/findings.md lists what it finds in release 2.14. */
#include <gainsay/faults.h>

#include <jansson.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_MEMBERS = 24, LONGEST_KEY = 20 };

/* A key may hold NUL bytes. The model, and so the trace, writes each as `0`. */
typedef struct {
    const char *key;
    json_int_t value;
} member;

/* A real object and its model: the members in the order of their insertion. */
typedef struct {
    json_t *real;
    member members[MOST_MEMBERS];
    size_t count;
} object;

struct world {
    gsy_pool *objects;
};

static const char *draw_key(gsy_case *t) { return gsy_text_from(t, "key", "ab0", 0, LONGEST_KEY); }

static const char *bytes_of(gsy_case *t, const char *key) {
    char *bytes = gsy_alloc(t, strlen(key) + 1);
    for (size_t i = 0; key[i]; i++)
        if (key[i] != '0') bytes[i] = key[i];
    return bytes;
}

/* Returns the count of members if none has that key. */
static size_t model_find(const object *o, const char *key) {
    size_t i = 0;
    while (i < o->count && strcmp(o->members[i].key, key) != 0)
        i++;
    return i;
}

static void model_set(object *o, member m) {
    size_t i = model_find(o, m.key);
    o->members[i] = m;
    o->count += i == o->count;
}

static object *adopt(gsy_case *t, struct world *self, json_t *real) {
    object *o = gsy_alloc(t, sizeof *o);
    o->real = real;
    gsy_pool_add(self->objects, o);
    return o;
}

static bool matches(gsy_case *t, json_t *real, const object *o) {
    void *at = json_object_iter(real);
    for (const member *m = o->members; m < o->members + o->count; m++) {
        if (!at || json_object_iter_key_len(at) != strlen(m->key) ||
            memcmp(json_object_iter_key(at), bytes_of(t, m->key), strlen(m->key)) != 0 ||
            json_integer_value(json_object_iter_value(at)) != m->value)
            return false;
        at = json_object_iter_next(real, at);
    }
    return !at && json_object_size(real) == o->count;
}

static void release_value(void *value) { json_decref(value); }

GSY_MACHINE(jansson, struct world, .max_steps = 40);

GSY_SETUP(jansson) {
    self->objects = gsy_pool_new(t, "object");
    adopt(t, self, json_object());
}

GSY_TEARDOWN(jansson) {
    for (size_t i = 0; i < gsy_pool_size(self->objects); i++)
        json_decref(((object *)gsy_pool_at(self->objects, i))->real);
}

GSY_RULE_IF(jansson, create, gsy_pool_size(self->objects) < 3) { adopt(t, self, json_object()); }

GSY_RULE(jansson, set, .weight = 4) {
    object *o = gsy_pool_pick(self->objects);
    gsy_assume(t, o->count < MOST_MEMBERS);
    member m = {.key = draw_key(t)};
    m.value = gsy_int(t, "value", INT64_MIN, INT64_MAX);
    int status = 0;
    GSY_FAILING_ALLOCATIONS(t) {
        status =
            json_object_setn_new(o->real, bytes_of(t, m.key), strlen(m.key), json_integer(m.value));
    }
    GSY_CHECK(t, status == 0 || gsy_fault_fired(t));
    if (status == 0) model_set(o, m);
}

GSY_RULE(jansson, delete) {
    object *o = gsy_pool_pick(self->objects);
    const char *key = draw_key(t);
    size_t i = model_find(o, key);
    GSY_CHECK_EQ(t, json_object_deln(o->real, bytes_of(t, key), strlen(key)), -(i == o->count));
    if (i < o->count)
        memmove(&o->members[i], &o->members[i + 1], (--o->count - i) * sizeof(member));
}

GSY_RULE(jansson, update) {
    object *o = gsy_pool_pick(self->objects);
    const object *other = gsy_pool_pick(self->objects);
    gsy_assume(t, o->count + other->count <= MOST_MEMBERS);
    GSY_CHECK_EQ(t, json_object_update(o->real, other->real), 0);
    for (size_t i = 0; i < other->count; i++)
        model_set(o, other->members[i]);
    GSY_CHECK(t, matches(t, o->real, o));
}

GSY_RULE(jansson, equal) {
    const object *a = gsy_pool_pick(self->objects);
    const object *b = gsy_pool_pick(self->objects);
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        size_t j = model_find(b, a->members[i].key);
        same = j < b->count && b->members[j].value == a->members[i].value;
    }
    GSY_CHECK_EQ(t, json_equal(a->real, b->real), same);
}

/* Under faults, each of the next three may give up, but must not return something wrong. Failures
 * at one line are one bug, so a result that a fault spoilt has a check of its own. */
GSY_RULE(jansson, copy) {
    const object *o = gsy_pool_pick(self->objects);
    bool deep = gsy_bool(t, "deep");
    json_t *copy = NULL;
    GSY_FAILING_ALLOCATIONS(t) { copy = deep ? json_deep_copy(o->real) : json_copy(o->real); }
    gsy_defer(t, release_value, copy);
    if (gsy_fault_fired(t))
        GSY_CHECK(t, !copy || matches(t, copy, o));
    else
        GSY_CHECK(t, copy && matches(t, copy, o));
}

static char *dump(gsy_case *t, const object *o) {
    char *text = json_dumps(o->real, 0);
    gsy_defer(t, free, text);
    return text;
}

GSY_RULE(jansson, dump) {
    const object *o = gsy_pool_pick(self->objects);
    char *text = NULL;
    GSY_FAILING_ALLOCATIONS(t) { text = dump(t, o); }
    if (text || !gsy_fault_fired(t)) GSY_CHECK_TEXT(t, text, dump(t, o));
}

GSY_RULE(jansson, load) {
    const object *o = gsy_pool_pick(self->objects);
    const char *text = dump(t, o);
    gsy_assume(t, !strstr(text, "\\u0000")); /* the parser refuses such keys, and says so */
    gsy_note(t, "%s", text);
    json_t *loaded = NULL;
    GSY_FAILING_ALLOCATIONS(t) { loaded = json_loads(text, 0, NULL); }
    gsy_defer(t, release_value, loaded);
    GSY_CHECK(t, loaded ? matches(t, loaded, o) : gsy_fault_fired(t));
}

GSY_INVARIANT(jansson, members) {
    for (size_t i = 0; i < gsy_pool_size(self->objects); i++) {
        const object *o = gsy_pool_at(self->objects, i);
        GSY_CHECK(t, matches(t, o->real, o));
    }
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
