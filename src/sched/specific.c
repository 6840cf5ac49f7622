/* Thread-specific values and C++ thread_local objects. libc keeps the values, on the carrier. A
 * carrier never ends, so clearing them and calling destructors is done here. */
#include "sched/thread.h"

#include <limits.h>
#include <string.h>

typedef void gsy_destructor(void *);

/* A key that a thread has set or, if `destroy` is not NULL, one of its thread_local objects. */
typedef struct {
    const gsy_carrier *carrier;
    pthread_key_t key;
    gsy_destructor *destroy;
    void *object;
} specific_entry;

static gsy_destructor *key_destructors[PTHREAD_KEYS_MAX];
static specific_entry *specifics;
static size_t specific_count, specific_capacity;

static void add_specific(specific_entry entry) {
    GSY_RESERVE(specifics, specific_capacity, specific_count + 1);
    specifics[specific_count++] = entry;
}

/* Removes the carrier's latest entry of one sort. */
static bool take_specific(const gsy_carrier *carrier, bool object, specific_entry *entry) {
    for (size_t i = specific_count; i-- > 0;) {
        if (specifics[i].carrier != carrier || (specifics[i].destroy != NULL) != object) continue;
        *entry = specifics[i];
        memmove(&specifics[i], &specifics[i + 1], (--specific_count - i) * sizeof *entry);
        return true;
    }
    return false;
}

void gsy_clear_specifics(const gsy_thread *self) {
    specific_entry entry;
    while (take_specific(self->carrier, true, &entry))
        continue;
    while (take_specific(self->carrier, false, &entry))
        GSY_ORIGINAL(pthread_setspecific)(entry.key, NULL);
}

/* Returns whether any destructor ran, in which case it may have set a key again. */
static bool run_key_destructors(const gsy_thread *self) {
    pthread_key_t keys[PTHREAD_KEYS_MAX];
    size_t count = 0;
    specific_entry entry;
    while (count < GSY_COUNT(keys) && take_specific(self->carrier, false, &entry))
        keys[count++] = entry.key;
    bool ran = false;
    while (count-- > 0) {
        void *value = pthread_getspecific(keys[count]);
        if (!value) continue;
        GSY_ORIGINAL(pthread_setspecific)(keys[count], NULL);
        gsy_destructor *destroy = key_destructors[keys[count]];
        if (destroy) destroy(value);
        ran |= destroy != NULL;
    }
    return ran;
}

void gsy_run_destructors(const gsy_thread *self) {
    if (!specific_count) return;
    specific_entry entry;
    while (take_specific(self->carrier, true, &entry))
        entry.destroy(entry.object);
    for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS; round++)
        if (!run_key_destructors(self)) break;
}

GSY_STAND_IN int pthread_key_create(pthread_key_t *key, gsy_destructor *destroy) {
    int error = GSY_ORIGINAL(pthread_key_create)(key, destroy);
    if (!error) key_destructors[*key] = destroy;
    return error;
}

GSY_STAND_IN int pthread_setspecific(pthread_key_t key, const void *value) {
    int error = GSY_ORIGINAL(pthread_setspecific)(key, value);
    if (error || !gsy_caller_at(GSY_CALLER) || gsy_self->number == 0) return error;
    for (size_t i = 0; i < specific_count; i++)
        if (specifics[i].carrier == gsy_self->carrier && !specifics[i].destroy &&
            specifics[i].key == key)
            return 0;
    add_specific((specific_entry){.carrier = gsy_self->carrier, .key = key});
    return 0;
}

GSY_STAND_IN int __cxa_thread_atexit_impl(gsy_destructor *destroy, void *object, void *module);

int __cxa_thread_atexit_impl(gsy_destructor *destroy, void *object, void *module) {
    if (!gsy_self || gsy_self->number == 0)
        return GSY_ORIGINAL(__cxa_thread_atexit_impl)(destroy, object, module);
    add_specific(
        (specific_entry){.carrier = gsy_self->carrier, .destroy = destroy, .object = object});
    return 0;
}
