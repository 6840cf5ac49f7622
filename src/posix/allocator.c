/* What all other code allocates, frees and maps: libc, the C++ runtime with its new and delete, and
 * libraries without the flags. The program, a library or a sanitizer may define these functions, so
 * they are not defined here. The slots through which each module calls them are rewritten. */
#include "os/imports.h"
#include "posix/scheduled.h"

#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

const char gsy_allocator_linked;

// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizers'
__attribute__((weak)) int __sanitizer_install_malloc_and_free_hooks(void (*)(void *, size_t),
                                                                    void (*)(const void *));
extern const char gsy_operator_new[] __asm__("_Znwm") __attribute__((weak));

/* foreign.c must take each for a stand-in. */
#define FOLLOWER static __attribute__((section("gsy_stand_ins")))

static struct {
    void *(*malloc)(size_t), *(*calloc)(size_t, size_t), *(*realloc)(void *, size_t);
    void *(*aligned_alloc)(size_t, size_t), *(*memalign)(size_t, size_t), *(*valloc)(size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    void (*free)(void *);
    void *(*mmap)(void *, size_t, int, int, int, off_t);
    void *(*mremap)(void *, size_t, size_t, int, ...);
    int (*munmap)(void *, size_t);
} followed;

static bool is_in_operator_new(const void *site) {
    enum { OPERATOR_SIZE = 128 };
    return (uintptr_t)site - (uintptr_t)gsy_operator_new < OPERATOR_SIZE;
}

FOLLOWER void *follow_malloc(size_t size) {
    if (!gsy_self) return followed.malloc(size);
    bool may_reuse = !gsy_in_engine && is_in_operator_new(GSY_CALLER);
    gsy_block_request request = {size, may_reuse ? GSY_ANY_ALIGNMENT : 0};
    void *memory;
    if (!gsy_reuse_block(&request, &memory))
        memory = gsy_note_block(followed.malloc(request.size), request);
    return gsy_hand_out_block(memory, GSY_CALLER);
}

FOLLOWER void *follow_calloc(size_t count, size_t size) {
    if (!gsy_self) return followed.calloc(count, size);
    return gsy_hand_out_block(
        gsy_note_block(followed.calloc(count, size), (gsy_block_request){count * size, 0}),
        GSY_CALLER);
}

FOLLOWER void *follow_realloc(void *memory, size_t size) {
    if (!gsy_self) return followed.realloc(memory, size);
    if (!gsy_in_engine) gsy_reach_free(memory, NULL);
    gsy_drop_block(memory);
    return gsy_hand_out_block(
        gsy_note_block(followed.realloc(memory, size), (gsy_block_request){size, 0}), GSY_CALLER);
}

static void *follow_aligned(void *(*allocate)(size_t, size_t), size_t alignment, size_t size) {
    if (!gsy_self) return allocate(alignment, size);
    gsy_block_request request = {size, gsy_in_engine ? 0 : alignment};
    void *memory;
    if (gsy_reuse_block(&request, &memory)) return memory;
    return gsy_note_block(allocate(alignment, request.size), request);
}

FOLLOWER void *follow_aligned_alloc(size_t alignment, size_t size) {
    return gsy_hand_out_block(follow_aligned(followed.aligned_alloc, alignment, size), GSY_CALLER);
}

FOLLOWER void *follow_memalign(size_t alignment, size_t size) {
    return gsy_hand_out_block(follow_aligned(followed.memalign, alignment, size), GSY_CALLER);
}

static void *align_as_posix(size_t alignment, size_t size) {
    void *memory;
    return followed.posix_memalign(&memory, alignment, size) ? NULL : memory;
}

FOLLOWER int follow_posix_memalign(void **memory, size_t alignment, size_t size) {
    if (!gsy_self || !size || alignment < sizeof(void *) || alignment & (alignment - 1))
        return followed.posix_memalign(memory, alignment, size);
    void *block = follow_aligned(align_as_posix, alignment, size);
    if (block) *memory = gsy_hand_out_block(block, GSY_CALLER);
    return block ? 0 : ENOMEM;
}

FOLLOWER void *follow_valloc(size_t size) {
    if (!gsy_self) return followed.valloc(size);
    return gsy_note_block(followed.valloc(size), (gsy_block_request){size, 0});
}

/* C++'s delete ends by jumping here. Other code may hold a lock that the scheduler cannot see, so
 * it must meet no point. */
FOLLOWER void follow_free(void *memory) {
    gsy_thread *self = gsy_scheduled_caller();
    if (!self || !gsy_size_of_block((uintptr_t)memory)) {
        gsy_drop_block(memory);
        followed.free(memory);
        return;
    }
    gsy_reach_free(memory, gsy_is_instrumented_call(self, GSY_CALLER) ? GSY_CALLER : NULL);
    gsy_free_block(memory, followed.free);
}

static void *renew_mapping(void *memory, size_t size) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): libc's constant
    if (gsy_self && memory != MAP_FAILED) gsy_forget_memory(memory, size);
    return memory;
}

FOLLOWER void *follow_mmap(void *hint, size_t size, int protection, int flags, int fd,
                           off_t offset) {
    return renew_mapping(followed.mmap(hint, size, protection, flags, fd, offset), size);
}

FOLLOWER void *follow_mremap(void *memory, size_t old_size, size_t size, int flags, void *wanted) {
    return renew_mapping(followed.mremap(memory, old_size, size, flags, wanted), size);
}

FOLLOWER int follow_munmap(void *memory, size_t size) {
    int result = followed.munmap(memory, size);
    if (result == 0) renew_mapping(memory, size);
    return result;
}

/* ---- Rewriting the slots */

typedef struct {
    const char *name;
    gsy_any_function follower;
    void *original; /* a member of `followed` */
} followed_function;

#define FOLLOWED(name, member) \
    { #name, (gsy_any_function)follow_##member, (void *)&followed.member }

static const followed_function mapping_functions[] = {FOLLOWED(mmap, mmap),
                                                      FOLLOWED(mmap64, mmap),
                                                      FOLLOWED(mremap, mremap),
                                                      FOLLOWED(munmap, munmap),
                                                      {0}};

static const followed_function heap_functions[] = {FOLLOWED(malloc, malloc),
                                                   FOLLOWED(calloc, calloc),
                                                   FOLLOWED(realloc, realloc),
                                                   FOLLOWED(aligned_alloc, aligned_alloc),
                                                   FOLLOWED(memalign, memalign),
                                                   FOLLOWED(posix_memalign, posix_memalign),
                                                   FOLLOWED(valloc, valloc),
                                                   FOLLOWED(free, free),
                                                   {0}};

/* A program that is not position-independent may lend a function the address of its own stub. */
static void *definition_of(const char *name) {
    void *first = dlsym(RTLD_DEFAULT, name), *next = dlsym(RTLD_NEXT, name);
    const Elf64_Sym *symbol = NULL;
    if (first != next) dladdr1(first, &(Dl_info){0}, (void **)&symbol, RTLD_DL_SYMENT);
    return symbol && symbol->st_shndx == SHN_UNDEF ? next : first;
}

/* A slot that is not for calls may be a variable, which has been set to something else. */
static void follow_import(const gsy_import *import, void *list) {
    for (const followed_function *function = list; function->name; function++) {
        if (*import->name != *function->name || strcmp(import->name, function->name) != 0) continue;
        const void *slot = (const void *)import->slot; // NOLINT(performance-no-int-to-ptr): ELF's
        if (memcmp(slot, &function->follower, sizeof(void *)) == 0) continue;
        if (import->is_call || memcmp(slot, function->original, sizeof(void *)) == 0)
            gsy_write_import(import->slot, import->is_sealed, (uintptr_t)function->follower);
    }
}

static void follow_functions(const followed_function *list) {
    size_t count = 0;
    while (list[count].name)
        count++;
    while (count--) { /* so that mmap has the last word on mmap64 */
        void *original = definition_of(list[count].name);
        if (!original) return; /* libc is not shared */
        memcpy(list[count].original, &original, sizeof original);
    }
    gsy_visit_imports(follow_import, (void *)list);
}

void gsy_follow_later_allocations(void) {
    if (followed.mmap) gsy_visit_imports(follow_import, (void *)mapping_functions);
    if (followed.malloc) gsy_visit_imports(follow_import, (void *)heap_functions);
}

/* malloc.c calls this too. */
void gsy_note_direct_block(void *memory, size_t size) {
    gsy_note_block(memory, (gsy_block_request){size, 0});
}

static uintptr_t module_defining(const char *name) {
    gsy_module module;
    return gsy_find_module((uintptr_t)definition_of(name), NULL, &module) ? module.start : 0;
}

__attribute__((constructor)) static void follow_allocator(void) {
    follow_functions(mapping_functions);
    if (__asan_report_error) {
        __sanitizer_install_malloc_and_free_hooks(gsy_note_direct_block, gsy_drop_block);
        return;
    }
    gsy_allocator_tells_sizes = module_defining("malloc") == module_defining("malloc_usable_size");
    follow_functions(heap_functions);
}
