/* The malloc family, which fails on request and follows its blocks. The memory is ASan's if that is
 * linked, and otherwise libc's. */
#include "faults/faults.h"
#include "leaks/blocks.h"
#include "posix/stand_in.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DECLARE_REAL(returned, name, parameters) \
    returned __libc_##name parameters;           \
    __attribute__((weak)) returned __interceptor_##name parameters
DECLARE_REAL(void *, malloc, (size_t size));
DECLARE_REAL(void *, calloc, (size_t count, size_t size));
DECLARE_REAL(void *, realloc, (void *memory, size_t size));
DECLARE_REAL(void *, memalign, (size_t alignment, size_t size));
DECLARE_REAL(void, free, (void *memory));

/* ASan finds its own leaks. It must be reached by a tail call, since it forgives the blocks whose
 * caller is the dynamic linker. */
#define ALLOCATE(name, size, ...)                                  \
    (__interceptor_##name ? __interceptor_##name(__VA_ARGS__ size) \
                          : follow_block(__libc_##name(__VA_ARGS__ padded_size(size)), size))

/* A report skips the frames of the malloc family by name, so there must be no others. */
#define WITHIN_CALLER static inline __attribute__((always_inline))

/* The scheduler's, if it is linked. It cannot see the calls that the program makes directly. */
__attribute__((weak)) void gsy_note_direct_block(void *memory, size_t size);
__attribute__((weak)) void gsy_drop_block(const void *memory);

static _Thread_local uint64_t ticket; /* 0 while allocations are not to fail */

gsy_allocations_ gsy_allocations_open_(gsy_case *t) {
    gsy_allocations_ scope = {ticket, false};
    ticket = gsy_allocation_ticket_(t);
    return scope;
}

void gsy_allocations_close_(const gsy_allocations_ *scope) { ticket = scope->outer; }

WITHIN_CALLER bool must_fail(const char *function) {
    if (!ticket || gsy_in_engine || !gsy_allocation_fails_(ticket, function)) return false;
    errno = ENOMEM;
    return true;
}

/* glibc points to a free chunk at the last word of the block before it, which must therefore be
 * unused, or that block would seem reachable. This also makes room for a pointer to its end. */
WITHIN_CALLER size_t padded_size(size_t size) {
    return size < SIZE_MAX / 2 ? size + sizeof(void *) + 1 : size;
}

WITHIN_CALLER void *follow_block(void *memory, size_t size) {
    if (memory && gsy_follows_blocks) gsy_follow_block(memory, size, __builtin_return_address(0));
    if (gsy_note_direct_block) gsy_note_direct_block(memory, size);
    return memory;
}

/* Pointers that were left in freed memory would hide leaks. Larger blocks go back to the system. */
WITHIN_CALLER void release_block(void *memory) {
    enum { LARGEST_WIPED = 1 << 20 };
    if (gsy_drop_block) gsy_drop_block(memory);
    size_t size = memory && gsy_follows_blocks ? gsy_forget_block(memory) : 0;
    if (size && size <= LARGEST_WIPED) explicit_bzero(memory, size);
    /* Workers inherit this heap. libc's note of a free block, in its first words, is left alone. */
    size_t kept = 2 * sizeof(void *), room = gsy_follows_blocks ? 0 : malloc_usable_size(memory);
    if (memory && room > kept && room <= LARGEST_WIPED)
        explicit_bzero((char *)memory + kept, room - kept);
    __libc_free(memory);
}

WITHIN_CALLER void *resize_block(const char *function, void *memory, size_t size) {
    if ((size || !memory) && must_fail(function)) return NULL;
    if (__interceptor_realloc) return __interceptor_realloc(memory, size);
    if (memory && !size) {
        release_block(memory);
        return NULL;
    }
    if (gsy_drop_block) gsy_drop_block(memory);
    size_t old_size = memory && gsy_follows_blocks ? gsy_forget_block(memory) : 0;
    void *moved = __libc_realloc(memory, padded_size(size));
    if (!moved && old_size) follow_block(memory, old_size);
    return follow_block(moved, size);
}

WITHIN_CALLER void *align_block(const char *function, size_t alignment, size_t size) {
    return must_fail(function) ? NULL : ALLOCATE(memalign, size, alignment, );
}

WITHIN_CALLER char *copy_to_block(const char *function, const char *text, size_t length) {
    char *copy = must_fail(function) ? NULL : ALLOCATE(malloc, length + 1, );
    if (copy) ((char *)memcpy(copy, text, length))[length] = 0;
    return copy;
}

GSY_STAND_IN void *malloc(size_t size) {
    return must_fail("malloc") ? NULL : ALLOCATE(malloc, size, );
}

GSY_STAND_IN void *calloc(size_t count, size_t size) {
    size_t total;
    if (must_fail("calloc")) return NULL;
    if (__interceptor_calloc) return __interceptor_calloc(count, size);
    if (__builtin_mul_overflow(count, size, &total)) total = SIZE_MAX;
    return follow_block(__libc_calloc(1, padded_size(total)), total);
}

GSY_STAND_IN void *realloc(void *memory, size_t size) {
    return resize_block("realloc", memory, size);
}

GSY_STAND_IN void *reallocarray(void *memory, size_t count, size_t size) {
    size_t total;
    if (!__builtin_mul_overflow(count, size, &total))
        return resize_block("reallocarray", memory, total);
    errno = ENOMEM;
    return NULL;
}

GSY_STAND_IN void *aligned_alloc(size_t alignment, size_t size) {
    return align_block("aligned_alloc", alignment, size);
}

GSY_STAND_IN void *memalign(size_t alignment, size_t size) {
    return align_block("memalign", alignment, size);
}

GSY_STAND_IN void *valloc(size_t size) {
    return align_block("valloc", (size_t)getpagesize(), size);
}

GSY_STAND_IN void *pvalloc(size_t size) {
    size_t page = (size_t)getpagesize();
    return align_block("pvalloc", page,
                       size < SIZE_MAX / 2 ? (GSY_MAX(size, 1) + page - 1) / page * page : size);
}

GSY_STAND_IN int posix_memalign(void **memory, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
    void *block = align_block("posix_memalign", alignment, size);
    if (block) *memory = block;
    return block ? 0 : ENOMEM;
}

/* ASan's own versions of these two would not come through malloc. */
GSY_STAND_IN char *strdup(const char *text) { return copy_to_block("strdup", text, strlen(text)); }

GSY_STAND_IN char *strndup(const char *text, size_t size) {
    return copy_to_block("strndup", text, strnlen(text, size));
}

GSY_STAND_IN void free(void *memory) {
    if (__interceptor_free)
        __interceptor_free(memory);
    else
        release_block(memory);
}

static bool refuses_block(void) { return must_fail("malloc"); }

__attribute__((constructor)) static void attach_allocator(void) {
    static const gsy_heap_counter counter = {
        refuses_block,          gsy_attribute_block,   gsy_start_following, gsy_stop_following,
        gsy_followed_count,     gsy_keep_block_frames, gsy_begin_blocks,    gsy_forgive_blocks,
        gsy_ignore_pointers_in, gsy_find_lost_block};
    gsy_count_heap_(&counter);
}
