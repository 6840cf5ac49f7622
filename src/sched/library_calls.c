/* A prebuilt library takes its own locks with no point, as GLib does when nobody contends. So each
 * call into one is a point: the slot through which instrumented code calls it is pointed at a
 * thunk.
 */
#include "os/imports.h"
#include "os/instruction.h"
#include "sched/order.h"

#include <dlfcn.h>

#ifdef __x86_64__

enum { THUNK_COUNT = 4096, THUNK_SIZE = 16, INSTRUMENTED_MODULES = 64 };

static struct {
    const void *functions[THUNK_COUNT];
    size_t count;
    uintptr_t instrumented[INSTRUMENTED_MODULES]; /* the biases of shared objects */
    size_t instrumented_count;
    gsy_module program, allocator;
} library_calls;

extern const char gsy_library_thunks[] __attribute__((visibility("hidden")));

/* Returns the function. */
__attribute__((used, visibility("hidden"))) const void *gsy_pass_library_call(size_t number,
                                                                              const void *site);

/* Any register that may hold an argument is kept. */
__asm__(".pushsection gsy_plumbing, \"ax\", @progbits\n"
        ".globl gsy_library_thunks\n"
        ".hidden gsy_library_thunks\n"
        ".type gsy_library_thunks, @function\n"
        ".p2align 4\n"
        "gsy_library_thunks:\n"
        "    .cfi_startproc\n"
        "    .set .Lgsy_thunk, 0\n"
        "    .rept 4096\n"
        "    endbr64; mov $.Lgsy_thunk, %r11d; jmp 1f; .p2align 4\n"
        "    .set .Lgsy_thunk, .Lgsy_thunk + 1\n"
        "    .endr\n"
        "1:  sub $200, %rsp; .cfi_adjust_cfa_offset 200\n"
        "    mov %rax, 128(%rsp); mov %rdi, 136(%rsp); mov %rsi, 144(%rsp); mov %rdx, 152(%rsp)\n"
        "    mov %rcx, 160(%rsp); mov %r8, 168(%rsp); mov %r9, 176(%rsp); mov %r10, 184(%rsp)\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    movups %xmm\\n, 16 * \\n(%rsp)\n"
        "    .endr\n"
        "    mov %r11, %rdi; mov 200(%rsp), %rsi; call gsy_pass_library_call; mov %rax, %r11\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    movups 16 * \\n(%rsp), %xmm\\n\n"
        "    .endr\n"
        "    mov 128(%rsp), %rax; mov 136(%rsp), %rdi; mov 144(%rsp), %rsi; mov 152(%rsp), %rdx\n"
        "    mov 160(%rsp), %rcx; mov 168(%rsp), %r8; mov 176(%rsp), %r9; mov 184(%rsp), %r10\n"
        "    add $200, %rsp; .cfi_adjust_cfa_offset -200\n"
        "    jmp *%r11\n"
        "    .cfi_endproc\n"
        ".size gsy_library_thunks, . - gsy_library_thunks\n"
        ".popsection");

/* What the call does is unknown, so it is never taken for a lap of a spin. */
const void *gsy_pass_library_call(size_t number, const void *site) {
    gsy_thread *self = gsy_in_engine ? NULL : gsy_self;
    if (self && self->view.last_site && gsy_this_run.result.threads > 1) {
        int saved_errno = errno;
        gsy_did_work(self);
        gsy_point(self, GSY_OP_LIBRARY_CALL, NULL, 0, site);
        errno = saved_errno;
    }
    if (self) self->view.is_in_library = self->view.last_site;
    return library_calls.functions[number];
}

bool gsy_is_library_thunk(const void *code) {
    return (uintptr_t)code - (uintptr_t)gsy_library_thunks < (uintptr_t)THUNK_COUNT * THUNK_SIZE;
}

static bool is_instrumented(uintptr_t bias) {
    for (size_t i = 0; i < library_calls.instrumented_count; i++)
        if (library_calls.instrumented[i] == bias) return true;
    return bias == library_calls.program.bias;
}

static void note_instrumented(const gsy_import *import, void *unused GSY_UNUSED_) {
    if (strcmp(import->name, "__tsan_init") == 0 &&
        library_calls.instrumented_count < INSTRUMENTED_MODULES)
        library_calls.instrumented[library_calls.instrumented_count++] = import->module_bias;
}

/* A plugin's own libraries need not be visible to the rest of the program. */
static const void *definition_for(const gsy_import *import) {
    const void *function = dlsym(RTLD_DEFAULT, import->name);
    gsy_module importer;
    if (function || !gsy_find_module(import->slot, NULL, &importer) || !*importer.path)
        return function;
    void *handle = dlopen(importer.path, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle) return NULL;
    function = dlsym(handle, import->name);
    dlclose(handle);
    return function;
}

/* A slot that leads elsewhere has been taken over by a host's stand-in. Vector functions have
 * wider arguments than a thunk keeps. */
static void catch_import(const gsy_import *import, void *only_module) {
    if (only_module && import->module_bias != ((const gsy_module *)only_module)->bias) return;
    if (!import->is_call || import->is_defined || !is_instrumented(import->module_bias) ||
        strncmp(import->name, "_ZGV", 4) == 0)
        return;
    const uint8_t *bound =
        *(const uint8_t *const *)import->slot; /* NOLINT(performance-no-int-to-ptr) */
    if (gsy_is_library_thunk(bound)) return;
    const void *function = definition_for(import);
    gsy_module module;
    if (!function || (bound != function && !gsy_binds_lazily(bound)) ||
        !gsy_find_module((uintptr_t)function, NULL, &module) || is_instrumented(module.bias) ||
        gsy_is_runtime_module(&module) || module.bias == library_calls.allocator.bias ||
        strstr(module.path, "libgainsay"))
        return;
    size_t number = 0;
    while (number < library_calls.count && library_calls.functions[number] != function)
        number++;
    if (number == THUNK_COUNT) return;
    library_calls.count += number == library_calls.count;
    library_calls.functions[number] = function;
    gsy_write_import(import->slot, import->is_sealed,
                     (uintptr_t)gsy_library_thunks + number * THUNK_SIZE);
}

static void catch_calls_from(gsy_module *only_module) {
    library_calls.instrumented_count = 0;
    gsy_visit_imports(note_instrumented, NULL);
    gsy_visit_imports(catch_import, only_module);
}

/* Those that come with it wait for their turn, since to open one would run its constructors. */
void gsy_catch_plugin_calls(gsy_module *plugin) {
    if (library_calls.program.end) catch_calls_from(plugin);
}

void gsy_catch_library_calls(void) {
    if (library_calls.program.end) return;
    gsy_find_module((uintptr_t)gsy_library_thunks, NULL, &library_calls.program);
    gsy_find_module((uintptr_t)dlsym(RTLD_NEXT, "malloc"), NULL, &library_calls.allocator);
    catch_calls_from(NULL);
}

#else

bool gsy_is_library_thunk(const void *code) { return !code; }
void gsy_catch_library_calls(void) {}
void gsy_catch_plugin_calls(gsy_module *plugin GSY_UNUSED_) {}

#endif
