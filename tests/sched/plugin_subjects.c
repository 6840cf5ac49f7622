/* Scheduled tests that load and unload plugins; plugins.c judges their verdicts. */
#include "plugin.h"

#include <gainsay/gainsay.h>

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_int done;

static void in_two_threads(void *(*one)(void *), void *(*other)(void *), void *argument) {
    pthread_t threads[2];
    done = 0;
    pthread_create(&threads[0], NULL, one, argument);
    pthread_create(&threads[1], NULL, other, argument);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}

static const plugin_calls *calls_of(void *handle) { return dlsym(handle, "plugin"); }

static int hand_over_in(const char *path, int flags) {
    void *handle = dlopen(path, RTLD_NOW | flags);
    int seen = calls_of(handle)->hand_over();
    dlclose(handle);
    return seen;
}

GSY_TEST(right_one_after_another, .scheduled = true) {
    GSY_CHECK(t, hand_over_in(IDLE_PLUGIN, 0) && hand_over_in(REAL_PLUGIN, 0));
}

GSY_TEST(right_bound_deeply, .scheduled = true) {
    GSY_CHECK(t, hand_over_in(REAL_PLUGIN, RTLD_DEEPBIND));
}

static void *load_and_read(void *unused) {
    void *handle = dlopen(REAL_PLUGIN, RTLD_LAZY);
    int read = calls_of(handle)->read_table();
    dlclose(handle);
    done += read;
    return unused;
}

GSY_TEST(right_loaded_by_both, .scheduled = true) {
    in_two_threads(load_and_read, load_and_read, NULL);
    GSY_CHECK_EQ(t, done, 2);
}

static void *call_libc(void *unused) {
    static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
    done += !getenv("NO_SUCH_VARIABLE");
    pthread_rwlock_rdlock(&lock);
    pthread_rwlock_unlock(&lock);
    return unused;
}

GSY_TEST(right_beside_a_constructor, .scheduled = true, .isolate = true) {
    in_two_threads(load_and_read, call_libc, NULL);
    GSY_CHECK_EQ(t, done, 2);
}

static void *take_forward(void *handle) { return calls_of(handle)->take_both(0), NULL; }
static void *take_backward(void *handle) { return calls_of(handle)->take_both(1), NULL; }

GSY_TEST(locks_out_of_order, .scheduled = true) {
    void *handle = dlopen(REAL_PLUGIN, RTLD_LAZY);
    GSY_CHECK(t, handle);
    in_two_threads(take_forward, take_backward, handle);
    dlclose(handle);
}

GSY_TEST(used_after_a_plugin_frees, .scheduled = true) {
    void *handle = dlopen(PLAIN_PLUGIN, RTLD_LAZY);
    void (*const *release)(void *) = dlsym(handle, "release_block");
    int *block = calloc(8, sizeof *block);
    GSY_CHECK(t, release && block);
    (*release)(block);
    done = block[7];
    dlclose(handle);
}

/* Plays gcc 12's, which does so only if a plugin's thread-locals lie at certain addresses. */
GSY_TEST(checker_crashes) {
    fputs("==1==LeakSanitizer has encountered a fatal error.\n", stderr);
    _Exit(1);
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
