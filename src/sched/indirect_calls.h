/* The calls through pointers that a thread has made since its latest hook. */
#ifndef GSY_INDIRECT_CALLS_H
#define GSY_INDIRECT_CALLS_H

#include "base/base.h"

enum { GSY_KEPT_INDIRECT_CALLS = 16 };

typedef struct {
    const void *target, *site;
} gsy_indirect_call;

typedef struct {
    size_t size; /* that all of them would take, in bytes */
    gsy_indirect_call ring[GSY_KEPT_INDIRECT_CALLS];
} gsy_indirect_call_list;

extern _Thread_local gsy_indirect_call_list gsy_indirect_calls
    __attribute__((tls_model("initial-exec")));

#endif
