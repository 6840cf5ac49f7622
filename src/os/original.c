#include "os/original.h"

#include <dlfcn.h>
#include <unistd.h>

static bool has_name_prefix(const char *name, const char *prefix) {
    while (*prefix && *name == *prefix)
        name++, prefix++;
    return !*prefix;
}

/* AddressSanitizer must see threads come and go. clang links it into the program itself, where
 * RTLD_NEXT does not look. */
static void *look_up_interceptor(const char *name) {
    static const char *const interceptors[] = {
        "__interceptor_pthread_create", "__interceptor_pthread_join",
        "__interceptor_pthread_detach", "__interceptor_pthread_exit"};
    for (size_t i = 0; __asan_report_error && i < GSY_COUNT(interceptors); i++)
        if (has_name_prefix(name, interceptors[i] + sizeof "__interceptor_" - 1))
            return dlsym(RTLD_DEFAULT, interceptors[i]);
    return NULL;
}

/* A sanitizer that is starting up may be the caller. It is not ready for libc's string functions,
 * nor for the malloc that a failed look-up makes. */
static void *look_up_original(const char *name) {
    void *found = look_up_interceptor(name);
#ifdef __GLIBC__
    /* Before 2.36, dlsym gives the oldest version, in which these had another layout. */
    if (has_name_prefix(name, "pthread_cond_")) found = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
#endif
    return found ? found : dlsym(RTLD_NEXT, name);
}

static gsy_any_function try_to_find_original(gsy_original *original) {
    union {
        void *object;
        gsy_any_function function;
    } found = {look_up_original(original->name)};
    __atomic_store_n(&original->function, found.function, __ATOMIC_RELAXED);
    return found.function;
}

gsy_any_function gsy_find_original(gsy_original *original) {
    gsy_any_function function = __atomic_load_n(&original->function, __ATOMIC_RELAXED);
    if (GSY_LIKELY(function) || (function = try_to_find_original(original))) return function;
    fprintf(stderr, "gainsay: cannot find %s; gainsay-sched needs a shared libc\n", original->name);
    _exit(2);
}

void gsy_find_originals(gsy_original *start, const gsy_original *end) {
    for (; start < end; start++)
        if (!__atomic_load_n(&start->function, __ATOMIC_RELAXED)) try_to_find_original(start);
}
