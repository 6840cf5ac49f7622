/* Jansson's objects against a map, while allocations fail. Run it with --keep-going.
 * docs/findings.md lists what it finds in release 2.14. */
#include <gainsay/containers.h>
#include <gainsay/faults.h>

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    json_t *real;
    gsy_map map;
    gsy_list keys; /* in the order of their insertion */
} object, objects[2];

static object *pick(gsy_case *t, objects *all) { return *all + gsy_uint(t, "object", 0, 1); }

static gsy_item draw_key(gsy_case *t, const object *o) {
    gsy_item key = gsy_bytes_key(t, "key", &o->map, 0, 20);
    char *ascii = gsy_alloc(t, key.size + 1);
    for (size_t i = 0; i < key.size; i++)
        ascii[i] = (char)(key.bytes[i] & 0x7f); /* NUL too */
    return gsy_bytes_item(ascii, key.size);
}

static void walk(json_t *json, gsy_contents *real, bool with_values) {
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        gsy_item key = gsy_bytes_item(json_object_iter_key(at), json_object_iter_key_len(at));
        if (with_values) gsy_found_pair(real, key, json_integer_value(json_object_iter_value(at)));
        if (!with_values) gsy_found_item(real, key);
    }
}

/* Failures at one line are one bug, so this is a macro. */
#define CHECK_OBJECT(t, json, o)                           \
    GSY_CHECK_LIST (t, &(o)->keys, keys) {                 \
        GSY_CHECK_MAP_IN_ANY_ORDER (t, &(o)->map, members) \
            walk(json, members, true);                     \
        walk(json, keys, false);                           \
    }

static void release(void *json) { json_decref(json); }

GSY_MACHINE(jansson, objects, .max_steps = 40, .library = "jansson.h -ljansson");
GSY_SETUP(jansson) {
    for (object *o = *self; o < *self + 2; o++)
        gsy_defer(t, release, o->real = GSY_CALL(json_object));
}

GSY_RULE(jansson, set, .weight = 4) {
    object *o = pick(t, self);
    gsy_item key = draw_key(t, pick(t, self)); /* often one that the other object has */
    json_int_t value = gsy_int(t, "value", INT64_MIN, INT64_MAX);
    GSY_FAILING_ALLOCATIONS(t) {
        json_t *number = GSY_CALL(json_integer, value);
        int status = GSY_CALL(json_object_setn_new, o->real, key.bytes, key.size, number);
        if (!gsy_fault_fired(t)) GSY_CHECK_EQ(t, status, 0);
        if (status == 0 && gsy_map_put(&o->map, key, value)) gsy_list_append(&o->keys, key);
    }
}

GSY_RULE(jansson, delete) {
    object *o = pick(t, self);
    gsy_item key = draw_key(t, o);
    GSY_CHECK_EQ(t, GSY_CALL(json_object_deln, o->real, key.bytes, key.size),
                 -!gsy_map_remove(&o->map, key));
    gsy_list_remove(&o->keys, gsy_list_find(&o->keys, key));
}

GSY_RULE(jansson, update) {
    object *o = pick(t, self), *from = pick(t, self);
    GSY_CHECK_EQ(t, GSY_CALL(json_object_update, o->real, from->real), 0);
    gsy_list keys = from->keys;
    for (gsy_item key; (key = gsy_list_remove(&keys, 0)).kind;)
        if (gsy_map_put(&o->map, key, gsy_map_get(&from->map, key))) gsy_list_append(&o->keys, key);
}

GSY_RULE(jansson, equal, .weight = 3) {
    const object *a = pick(t, self), *b = pick(t, self);
    bool is_equal = !memcmp(&a->map, &b->map, sizeof(gsy_map));
    GSY_CHECK_EQ(t, GSY_CALL(json_equal, a->real, b->real), is_equal);
}

/* Under faults a call may give up. To return something wrong then is a bug of its own. */
GSY_RULE(jansson, copy) {
    const object *o = pick(t, self);
    json_t *real = o->real, *copy = NULL;
    GSY_FAILING_ALLOCATIONS(t) {
        copy = gsy_bool(t, "deep") ? GSY_CALL(json_deep_copy, real) : GSY_CALL(json_copy, real);
    }
    gsy_defer(t, release, copy);
    if (!gsy_fault_fired(t)) CHECK_OBJECT(t, copy, o);
    if (gsy_fault_fired(t) && copy) CHECK_OBJECT(t, copy, o);
}

GSY_RULE(jansson, round_trip, .weight = 2) {
    const object *o = pick(t, self);
    char *text = GSY_CALL(json_dumps, o->real, 0), *again;
    gsy_defer(t, free, text);
    GSY_FAILING_ALLOCATIONS(t) {
        gsy_defer(t, free, again = GSY_CALL(json_dumps, o->real, 0));
        if (again || !gsy_fault_fired(t)) GSY_CHECK_TEXT(t, again, text);
        if (strstr(text, "\\u0000")) return; /* the parser refuses such keys, and says so */
        json_t *loaded = GSY_CALL(json_loads, text, 0, NULL);
        gsy_defer(t, release, loaded);
        if (loaded || !gsy_fault_fired(t)) CHECK_OBJECT(t, loaded, o);
    }
}

GSY_INVARIANT(jansson, members) {
    for (const object *o = *self; o < *self + 2; o++) {
        CHECK_OBJECT(t, o->real, o);
        GSY_CHECK_EQ(t, GSY_CALL(json_object_size, o->real), gsy_map_size(&o->map));
    }
}

int main(int argc, char **argv) {
    json_object_seed(1); /* or each process hashes the keys in its own way */
    return gsy_main(argc, argv);
}
