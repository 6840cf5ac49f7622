/* The malloc family, which fails on request and counts its blocks. The memory is ASan's if that is
 * linked, and otherwise libc's. */
#include "core/fault.h"

#include <errno.h>
#include <execinfo.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define DECLARE_REAL(returned, name, parameters) \
    returned __libc_##name parameters;           \
    __attribute__((weak)) returned __interceptor_##name parameters
DECLARE_REAL(void *, malloc, (size_t size));
DECLARE_REAL(void *, calloc, (size_t count, size_t size));
DECLARE_REAL(void *, realloc, (void *memory, size_t size));
DECLARE_REAL(void *, memalign, (size_t alignment, size_t size));
DECLARE_REAL(void, free, (void *memory));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* ASan does its own counting. It must be reached by a tail call, since it forgives the blocks whose
 * caller is the dynamic linker. */
#define ALLOCATE(name, ...)                                   \
    (__interceptor_##name ? __interceptor_##name(__VA_ARGS__) \
                          : count_block(__libc_##name(__VA_ARGS__)))

/* A report skips the frames of the malloc family by name, so there must be no others. */
#define WITHIN_CALLER static inline __attribute__((always_inline))
#define STAND_IN __attribute__((visibility("default")))

enum { FOLLOWED_SLOTS = 1 << 12 };

static _Thread_local uint64_t ticket; /* 0 while allocations are not to fail */
static _Thread_local bool is_following;
static _Atomic int64_t block_balance;

/* A block whose slot is taken is not followed. */
static struct {
    bool on;
    _Atomic uint64_t serial;
    _Atomic(void *) blocks[FOLLOWED_SLOTS];
    struct {
        uint64_t serial;
        int frame_count;
        void *frames[GSY_BLOCK_FRAMES];
    } origins[FOLLOWED_SLOTS];
} followed;

gsy_allocations_ gsy_allocations_open_(gsy_case *t) {
    gsy_allocations_ scope = {ticket, false};
    ticket = gsy_allocation_ticket_(t);
    return scope;
}

void gsy_allocations_close_(const gsy_allocations_ *scope) { ticket = scope->outer; }

WITHIN_CALLER bool must_fail(const char *function) {
    if (!ticket || is_following || !gsy_allocation_fails_(ticket, function)) return false;
    errno = ENOMEM;
    return true;
}

WITHIN_CALLER size_t slot_of_block(const void *memory) {
    return gsy_mix((uintptr_t)memory) % FOLLOWED_SLOTS;
}

WITHIN_CALLER void *count_block(void *memory) {
    if (!memory) return NULL;
    atomic_fetch_add_explicit(&block_balance, 1, memory_order_relaxed);
    void *empty = NULL;
    size_t slot = slot_of_block(memory);
    if (followed.on && !is_following &&
        atomic_compare_exchange_strong(&followed.blocks[slot], &empty, memory)) {
        is_following = true;
        followed.origins[slot].serial = ++followed.serial;
        followed.origins[slot].frame_count =
            backtrace(followed.origins[slot].frames, GSY_BLOCK_FRAMES);
        is_following = false;
    }
    return memory;
}

WITHIN_CALLER void forget_block(void *memory) {
    if (!memory) return;
    atomic_fetch_sub_explicit(&block_balance, 1, memory_order_relaxed);
    if (followed.serial && followed.blocks[slot_of_block(memory)] == memory)
        followed.blocks[slot_of_block(memory)] = NULL;
}

WITHIN_CALLER void *resize_block(const char *function, void *memory, size_t size) {
    if ((size || !memory) && must_fail(function)) return NULL;
    if (__interceptor_realloc) return __interceptor_realloc(memory, size);
    void *moved = __libc_realloc(memory, size);
    if (moved || !size) forget_block(memory);
    return count_block(moved);
}

WITHIN_CALLER void *align_block(const char *function, size_t alignment, size_t size) {
    return must_fail(function) ? NULL : ALLOCATE(memalign, alignment, size);
}

WITHIN_CALLER char *copy_to_block(const char *function, const char *text, size_t length) {
    char *copy = must_fail(function) ? NULL : ALLOCATE(malloc, length + 1);
    if (copy) ((char *)memcpy(copy, text, length))[length] = 0;
    return copy;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

STAND_IN void *malloc(size_t size) { return must_fail("malloc") ? NULL : ALLOCATE(malloc, size); }

STAND_IN void *calloc(size_t count, size_t size) {
    return must_fail("calloc") ? NULL : ALLOCATE(calloc, count, size);
}

STAND_IN void *realloc(void *memory, size_t size) { return resize_block("realloc", memory, size); }

STAND_IN void *reallocarray(void *memory, size_t count, size_t size) {
    size_t total;
    if (!__builtin_mul_overflow(count, size, &total))
        return resize_block("reallocarray", memory, total);
    errno = ENOMEM;
    return NULL;
}

STAND_IN void *aligned_alloc(size_t alignment, size_t size) {
    return align_block("aligned_alloc", alignment, size);
}

STAND_IN void *memalign(size_t alignment, size_t size) {
    return align_block("memalign", alignment, size);
}

STAND_IN void *valloc(size_t size) { return align_block("valloc", (size_t)getpagesize(), size); }

STAND_IN int posix_memalign(void **memory, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
    void *block = align_block("posix_memalign", alignment, size);
    if (block) *memory = block;
    return block ? 0 : ENOMEM;
}

/* ASan's own versions of these two would not come through malloc. */
STAND_IN char *strdup(const char *text) { return copy_to_block("strdup", text, strlen(text)); }

STAND_IN char *strndup(const char *text, size_t size) {
    return copy_to_block("strndup", text, strnlen(text, size));
}

STAND_IN void free(void *memory) {
    if (!__interceptor_free) forget_block(memory);
    (__interceptor_free ? __interceptor_free : __libc_free)(memory);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static bool refuses_block(void) { return must_fail("malloc"); }

static int64_t balance_of_blocks(void) { return block_balance; }

static void follow_blocks(bool on) {
    for (size_t slot = 0; on && slot < FOLLOWED_SLOTS; slot++)
        atomic_store_explicit(&followed.blocks[slot], NULL, memory_order_relaxed);
    followed.on = on;
}

static size_t origin_of_oldest(uintptr_t frames[GSY_BLOCK_FRAMES]) {
    size_t count = 0;
    uint64_t oldest = UINT64_MAX;
    for (size_t slot = 0; slot < FOLLOWED_SLOTS; slot++) {
        if (!followed.blocks[slot] || followed.origins[slot].serial > oldest) continue;
        oldest = followed.origins[slot].serial;
        for (count = 0; count < (size_t)followed.origins[slot].frame_count; count++)
            frames[count] = (uintptr_t)followed.origins[slot].frames[count];
    }
    return count;
}

__attribute__((constructor)) static void attach_allocator(void) {
    static const gsy_heap_counter counter = {refuses_block, balance_of_blocks, follow_blocks,
                                             origin_of_oldest};
    gsy_count_heap_(&counter);
}
