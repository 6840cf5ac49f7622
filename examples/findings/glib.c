/* GLib 2.74.6:   cc glib.c $(pkg-config --cflags --libs glib-2.0) && ./a.out */
#include "confirm.h"

#include <glib.h>

#include <malloc.h>
#include <signal.h>

static bool doubles_with_each_copy(void) {
    GArray *array = g_array_new(TRUE, FALSE, sizeof(int));
    for (int i = 0; i < 20; i++) {
        GArray *copy = g_array_copy(array);
        g_array_unref(array);
        array = copy;
    }
    REQUIRE(array->len == 0);
    return malloc_usable_size(array->data) > 1 << 20;
}

static bool dies_removing_nothing(void) {
    GArray *array = g_array_new(TRUE, FALSE, sizeof(int));
    g_free(g_array_steal(array, NULL));
    g_array_remove_range(array, 0, 0);
    return false;
}

int main(void) {
    bool all = confirm("an empty array takes megabytes after 20 copies", doubles_with_each_copy, 0);
    all &= confirm("g_array_remove_range crashes", dies_removing_nothing, SIGSEGV);
    return !all;
}
