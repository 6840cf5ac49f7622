/* Where a call leads, and whether that is the language's runtime. */
#include "sched/callees.h"

#include "os/elf_file.h"
#include "os/imports.h"
#include "sched/order.h"

#include <dlfcn.h>
#include <fnmatch.h>

typedef struct {
    GSY_KEYED; /* by its slot */
    const uint8_t *function;
} imported_function;

static GSY_TABLE(imported_function) imported_functions = {
    .table = {.allocate = gsy_map_table, .release = gsy_unmap_table}};

bool gsy_is_runtime_code(const void *code) {
    gsy_module module;
    return gsy_find_module((uintptr_t)code, NULL, &module) &&
           (gsy_is_runtime_module(&module) || strstr(module.path, "libgainsay"));
}

/* The C++ runtime counts references to exceptions and, in libc++, to shared objects, and its
 * setters of defaults release. The loader's lock orders a plugin's constructors and destructors
 * with its other users. */
gsy_callee_kind gsy_kind_of_runtime_function(const char *name) {
    static const struct {
        const char *pattern;
        gsy_callee_kind kind;
    } special[] = {{"abort", GSY_CALLEE_ENDLESS},
                   {"__ubsan_*_abort", GSY_CALLEE_ENDLESS},
                   {"__assert_fail", GSY_CALLEE_ENDLESS},
                   {"__stack_chk_fail", GSY_CALLEE_ENDLESS},
                   {"_Unwind_Resume", GSY_CALLEE_ENDLESS},
                   {"__cxa_throw", GSY_CALLEE_ENDLESS},
                   {"_ZSt*__throw_*", GSY_CALLEE_ENDLESS},
                   {"dl*open", GSY_CALLEE_FOREIGN},
                   {"dlclose", GSY_CALLEE_FOREIGN},
                   {"_Z*set_default_resource*", GSY_CALLEE_FOREIGN},
                   {"_ZSt*set_new_handler*", GSY_CALLEE_FOREIGN},
                   {"_ZSt*set_terminate*", GSY_CALLEE_FOREIGN},
                   {"_Z*exception*", GSY_CALLEE_FOREIGN},
                   {"__cxa_*exception*", GSY_CALLEE_FOREIGN},
                   {"__cxa_end_catch", GSY_CALLEE_FOREIGN},
                   {"_Z*shared*_count*", GSY_CALLEE_FOREIGN}};
    for (size_t i = 0; name && i < GSY_COUNT(special); i++)
        if (fnmatch(special[i].pattern, name, 0) == 0) return special[i].kind;
    return GSY_CALLEE_HARMLESS;
}

typedef struct {
    uintptr_t offset;
    gsy_callee_kind kind;
} sought_function;

static void classify_runtime_symbol(const gsy_elf_symbol *symbol, void *data) {
    sought_function *sought = data;
    if (symbol->offset == sought->offset && sought->kind == GSY_CALLEE_HARMLESS)
        sought->kind = gsy_kind_of_runtime_function(symbol->name);
}

/* Not by dladdr: a thread that is switched out may hold the loader's lock. */
gsy_callee_kind gsy_kind_of_shared_runtime_function(const void *function) {
    gsy_module module;
    gsy_find_module((uintptr_t)function, NULL, &module);
    sought_function sought = {(uintptr_t)function - module.bias, GSY_CALLEE_HARMLESS};
    gsy_visit_symbols_in(module.path, classify_runtime_symbol, &sought);
    return sought.kind;
}

const gsy_code *gsy_code_in_program(const void *function) {
    gsy_module module;
    if (!gsy_find_module((uintptr_t)function, NULL, &module) || *module.path) return NULL;
    return gsy_find_code((uintptr_t)function, NULL);
}

/* gainsay and a sanitizer's runtime may be linked into the program. */
bool gsy_is_linked_runtime(const gsy_code *code) {
    return code->is_engine || (code->is_runtime && !code->is_allocator) ||
           (code->is_allocator && __asan_report_error);
}

static void index_import(const gsy_import *import, void *unused GSY_UNUSED_) {
    if (import->is_call && !GSY_TABLE_FIND(&imported_functions, import->slot))
        GSY_TABLE_ADD(&imported_functions, import->slot)->function =
            dlsym(RTLD_DEFAULT, import->name);
}

void gsy_index_imports(void) { gsy_visit_imports(index_import, NULL); }
void gsy_forget_imports(void) { GSY_TABLE_CLEAR(&imported_functions); }

static const uint8_t *function_for_slot(const uint8_t *slot) {
    if (!GSY_TABLE_FIND(&imported_functions, (uintptr_t)slot)) gsy_index_imports();
    const uint8_t *function = GSY_TABLE_ADD(&imported_functions, (uintptr_t)slot)->function;
    return gsy_is_code(function, &(gsy_code_span){0}) ? function : NULL;
}

const uint8_t *gsy_callee_of(const gsy_instruction *call) {
    if (!call->is_through_slot || !call->target) return call->target;
    const uint8_t *function;
    if (!gsy_find_module((uintptr_t)call->target, NULL, &(gsy_module){0})) return NULL;
    memcpy(&function, call->target, sizeof function);
    if (!gsy_is_code(function, &(gsy_code_span){0})) return NULL;
    return gsy_binds_lazily(function) ? function_for_slot(call->target) : function;
}
