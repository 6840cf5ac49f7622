/* The slots through which each module calls the functions that it imports. */
#ifndef GSY_IMPORTS_H
#define GSY_IMPORTS_H

#include "base/base.h"

typedef struct {
    const char *name;
    uintptr_t slot, module_bias;
    size_t size;     /* of what it names, if the module defines that */
    bool is_call;    /* it serves calls alone, and not the taking of an address */
    bool is_sealed;  /* the loader has made its page read-only */
    bool is_defined; /* by the module itself */
} gsy_import;

void gsy_visit_imports(void (*visit)(const gsy_import *import, void *data), void *data);

void gsy_write_import(uintptr_t slot, bool is_sealed, uintptr_t function);

#endif
