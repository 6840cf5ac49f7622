/* Jansson 2.14:   cc jansson.c -ljansson && ./a.out */
#include "confirm.h"

#include <jansson.h>

#include <signal.h>
#include <string.h>

enum { MOST_ALLOCATIONS = 20 };

static int until_failure;

static void *allocate(size_t size) { return --until_failure == 0 ? NULL : malloc(size); }

static json_t *object_with(const char *key, size_t size) {
    json_t *object = json_object();
    REQUIRE(json_object_setn_new(object, key, size, json_integer(0)) == 0);
    return object;
}

static bool update_cuts_keys(void) {
    json_t *object = json_object();
    REQUIRE(json_object_update(object, object_with("\0", 1)) == 0);
    return !json_object_getn(object, "\0", 1);
}

static bool copy_cuts_keys(void) {
    return !json_object_getn(json_copy(object_with("\0", 1)), "\0", 1);
}

static bool equal_cuts_keys(void) { return json_equal(object_with("\0", 1), object_with("", 0)); }

/* Whether `goes_wrong` does when one of its allocations fails. */
static bool with_each_failure(bool (*goes_wrong)(json_t *object), json_t *object) {
    REQUIRE(!goes_wrong(object));
    for (int i = 1; i <= MOST_ALLOCATIONS; i++) {
        until_failure = i;
        if (goes_wrong(object)) return true;
    }
    return false;
}

static bool copies_nothing(json_t *object) {
    json_t *copy = json_copy(object);
    return copy && json_object_size(copy) == 0;
}

static bool dumps_other_text(json_t *object) {
    const char *text = json_dumps(object, 0);
    return text && strcmp(text, "{\"aaaaaaaaaaaaa\": 0}") != 0;
}

static bool loads_another_number(json_t *number) {
    char text[32];
    snprintf(text, sizeof text, "[%" JSON_INTEGER_FORMAT "]", json_integer_value(number));
    json_t *array = json_loads(text, 0, NULL);
    return array && !json_equal(json_array_get(array, 0), number);
}

static bool copy_drops_members(void) {
    return with_each_failure(copies_nothing, object_with("a", 1));
}

static bool dumps_drops_a_quote(void) {
    return with_each_failure(dumps_other_text, object_with("aaaaaaaaaaaaa", 13));
}

static bool loads_drops_a_digit(void) {
    return with_each_failure(loads_another_number, json_integer(1000000000000000));
}

static bool loads_aborts(void) {
    return with_each_failure(loads_another_number, json_integer(100000000000000));
}

int main(void) {
    json_set_alloc_funcs(allocate, free);
    bool all = confirm("json_object_update cuts a key at NUL", update_cuts_keys, 0);
    all &= confirm("json_copy cuts a key at NUL", copy_cuts_keys, 0);
    all &= confirm("json_equal cuts a key at NUL", equal_cuts_keys, 0);
    all &= confirm("out of memory, json_copy drops a member", copy_drops_members, 0);
    all &= confirm("out of memory, json_dumps drops a quote", dumps_drops_a_quote, 0);
    all &= confirm("out of memory, json_loads drops a digit", loads_drops_a_digit, 0);
    all &= confirm("out of memory, json_loads aborts", loads_aborts, SIGABRT);
    return !all;
}
