/* Creating, joining, cancelling and ending threads, and their thread-specific values. */
#include "posix/scheduled.h"

#include <dlfcn.h>
#include <sched.h>

const char gsy_threads_linked;

GSY_STAND_IN int pthread_create(pthread_t *handle, const pthread_attr_t *attributes,
                                void *(*function)(void *), void *argument) {
    gsy_thread *self = gsy_scheduled_caller();
    if (self) {
        self->call = "pthread_create";
        return gsy_create_thread(self, handle, attributes, function, NULL, argument, GSY_CALLER);
    }
    if (!gsy_is_allocator(GSY_CALLER)) gsy_note_free_thread();
    return GSY_ORIGINAL(pthread_create)(handle, attributes, function, argument);
}

/* At exit, a library may join a thread that a case has left behind. */
GSY_STAND_IN int pthread_join(pthread_t handle, void **result) {
    gsy_thread *self = gsy_scheduled_caller();
    if (self) {
        self->call = "pthread_join";
        return gsy_join_thread(self, handle, result, GSY_NEVER, GSY_CALLER);
    }
    size_t slot = gsy_slot_of_carrier(handle);
    if (!slot || slot == SIZE_MAX) return GSY_ORIGINAL(pthread_join)(handle, result);
    if (result) *result = NULL;
    return 0;
}

GSY_SCHEDULED(int, pthread_tryjoin_np, (pthread_t handle, void **result), (handle, result),
              gsy_try_join(self, handle, result, site))
GSY_SCHEDULED(int, pthread_timedjoin_np,
              (pthread_t handle, void **result, const struct timespec *time),
              (handle, result, time),
              gsy_join_thread(self, handle, result, gsy_deadline_if_any(CLOCK_REALTIME, time),
                              site))
GSY_SCHEDULED_IF(gsy_is_wait_clock(clock), int, pthread_clockjoin_np,
                 (pthread_t handle, void **result, clockid_t clock, const struct timespec *time),
                 (handle, result, clock, time),
                 gsy_join_thread(self, handle, result, gsy_deadline_if_any(clock, time), site))
GSY_SCHEDULED_IF(gsy_thread_of(handle), int, pthread_detach, (pthread_t handle), (handle),
                 gsy_detach_thread(self, gsy_thread_of(handle), site))
GSY_SCHEDULED_IF(gsy_thread_of(handle), int, pthread_cancel, (pthread_t handle), (handle),
                 gsy_cancel_thread(self, gsy_thread_of(handle), site))
GSY_SCHEDULED_VOID(pthread_testcancel, (void), (), gsy_offer_to_cancel(self, site))
GSY_SCHEDULED(int, pthread_setcancelstate, (int state, int *before), (state, before),
              gsy_set_cancel_state(self, state, before))
GSY_SCHEDULED(int, pthread_setcanceltype, (int type, int *before), (type, before),
              gsy_set_cancel_type(self, type, before))
GSY_SCHEDULED_IF(!gsy_is_allocator(site), int, sched_yield, (void), (), gsy_yield(self, site))

GSY_STAND_IN void pthread_exit(void *result) {
    if (gsy_scheduled_caller()) gsy_begin_exit(gsy_self, result);
    GSY_ORIGINAL(pthread_exit)(result);
    __builtin_unreachable();
}

GSY_SCHEDULED_IF(gsy_thread_of(handle), int, pthread_getattr_np,
                 (pthread_t handle, pthread_attr_t *attributes), (handle, attributes),
                 gsy_get_attributes(gsy_thread_of(handle), attributes))
GSY_SCHEDULED_IF(gsy_thread_of(handle), int, pthread_setname_np,
                 (pthread_t handle, const char *name), (handle, name),
                 gsy_set_thread_name(gsy_thread_of(handle), name))
GSY_SCHEDULED_IF(gsy_thread_of(handle), int, pthread_getname_np,
                 (pthread_t handle, char *name, size_t size), (handle, name, size),
                 gsy_get_thread_name(gsy_thread_of(handle), name, size))

GSY_STAND_IN int pthread_setattr_default_np(const pthread_attr_t *attributes) {
    gsy_forget_default_attributes();
    return GSY_ORIGINAL(pthread_setattr_default_np)(attributes);
}

GSY_SCHEDULED(int, pthread_setschedparam,
              (pthread_t handle, int policy, const struct sched_param *parameters),
              (handle, policy, parameters),
              (gsy_carriers_differ = true,
               GSY_ORIGINAL(pthread_setschedparam)(handle, policy, parameters)))
GSY_SCHEDULED(int, pthread_setschedprio, (pthread_t handle, int priority), (handle, priority),
              (gsy_carriers_differ = true, GSY_ORIGINAL(pthread_setschedprio)(handle, priority)))
GSY_SCHEDULED(int, pthread_setaffinity_np,
              (pthread_t handle, size_t size, const cpu_set_t *processors),
              (handle, size, processors),
              (gsy_carriers_differ = true,
               GSY_ORIGINAL(pthread_setaffinity_np)(handle, size, processors)))

GSY_STAND_IN int pthread_key_create(pthread_key_t *key, gsy_destructor *destroy) {
    int error = GSY_ORIGINAL(pthread_key_create)(key, destroy);
    if (!error) gsy_all_runs.key_destructors[*key] = destroy;
    return error;
}

GSY_STAND_IN int pthread_setspecific(pthread_key_t key, const void *value) {
    int error = GSY_ORIGINAL(pthread_setspecific)(key, value);
    if (!error && gsy_scheduled_caller() && !gsy_is_allocator(GSY_CALLER))
        gsy_note_specific(gsy_self, key);
    return error;
}

GSY_SCHEDULED_IF(self->number, int, __cxa_thread_atexit_impl,
                 (gsy_destructor * destroy, void *object, void *module), (destroy, object, module),
                 gsy_destroy_at_end(self, destroy, object))

static size_t hash_alone(const void *bytes, size_t size, size_t seed) {
    return gsy_hash_bytes(seed, bytes, size);
}

/* libstdc++ hashes a thread's id with this, as in std::barrier. The id is an address, and a
 * schedule must not depend on one. Where that library is static, this may be the only definition.
 */
__attribute__((weak)) GSY_STAND_IN size_t gsy_hash_for_cpp(const void *bytes, size_t size,
                                                           size_t seed) {
    static __typeof__(gsy_hash_for_cpp) *original;
    pthread_t handle;
    size_t slot = size == sizeof handle
                      ? gsy_slot_of_carrier(*(pthread_t *)memcpy(&handle, bytes, size))
                      : SIZE_MAX;
    /* A table of any usual size gives the first threads places of their own. */
    enum { ALL_TABLE_SIZES = 1024 * 9 * 5 * 7 * 11 * 13, RANDOM_BITS = 38 };
    if (slot != SIZE_MAX)
        return (gsy_hash(seed, slot) >> (64 - RANDOM_BITS)) * ALL_TABLE_SIZES + slot;
    if (!original) {
        void *found = dlsym(RTLD_NEXT, "_ZSt11_Hash_bytesPKvmm");
        memcpy(&original, &found, sizeof found);
        if (!found) original = hash_alone;
    }
    return original(bytes, size, seed);
}
