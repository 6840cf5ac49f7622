/* Finds the functions that this library stands in for. */
#include "sched/carrier.h"

#include <dlfcn.h>
#include <unistd.h>

static void *look_up_original(const char *name) {
    void *found = NULL;
    if (__asan_report_error) {
        /* It must see every new thread, and clang links it into the program itself, where
         * RTLD_NEXT does not look. No snprintf here: it may still be starting up. */
        char interceptor[64] = "__interceptor_";
        for (size_t i = 0, end = sizeof "__interceptor_" - 1; name[i]; i++)
            interceptor[end + i] = name[i];
        found = dlsym(RTLD_DEFAULT, interceptor);
    }
    /* Before 2.36, dlsym gives the oldest version, and condition variables had another layout. */
    if (!found && name[0] == 'p') found = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
    return found ? found : dlsym(RTLD_NEXT, name);
}

gsy_any_function gsy_find_original(gsy_any_function *cache, const char *name) {
    gsy_any_function function = __atomic_load_n(cache, __ATOMIC_RELAXED);
    if (GSY_LIKELY(function)) return function;
    union {
        void *object;
        gsy_any_function function;
    } found = {look_up_original(name)};
    if (!found.object) {
        fprintf(stderr, "gainsay: cannot find %s; gainsay-sched needs a shared libc\n", name);
        _exit(2);
    }
    __atomic_store_n(cache, found.function, __ATOMIC_RELAXED);
    return found.function;
}
