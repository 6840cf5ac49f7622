/* What foreign.c asks about the functions that code calls. */
#ifndef GSY_CALLEES_H
#define GSY_CALLEES_H

#include "os/code.h"
#include "os/instruction.h"

typedef enum {
    GSY_CALLEE_UNKNOWN,
    GSY_CALLEE_HARMLESS,
    GSY_CALLEE_LOADING, /* and otherwise harmless */
    GSY_CALLEE_ENDLESS, /* it does not return, so what follows its call is no path */
    GSY_CALLEE_FOREIGN,
    GSY_CALLEE_ASSEMBLY,     /* foreign too: a static function with a locked instruction */
    GSY_CALLEE_INSTRUMENTED, /* it calls a hook before it does anything else */
    GSY_CALLEE_HOOK,
    GSY_CALLEE_EXIT_HOOK,
} gsy_callee_kind;

const uint8_t *gsy_callee_of(const gsy_instruction *call); /* NULL if it cannot be known */
void gsy_forget_imports(void);

bool gsy_is_runtime_code(const void *code); /* in a shared object */
gsy_callee_kind gsy_kind_of_shared_runtime_function(const void *function);

const gsy_code *gsy_code_in_program(const void *function); /* NULL if it is in a shared object */
bool gsy_is_linked_runtime(const gsy_code *code);
gsy_callee_kind gsy_kind_of_runtime_function(const char *name);

#endif
