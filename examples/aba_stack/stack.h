/* A lock-free stack of the nodes 1 to STACK_NODES. A zeroed one is empty. */
#ifndef STACK_H
#define STACK_H

#include <stdatomic.h>
#include <stdint.h>

enum { STACK_NODES = 8 };

typedef struct {
    _Atomic uint64_t top;
    _Atomic uint32_t below[STACK_NODES + 1];
} stack;

void stack_push(stack *s, uint32_t node);
uint32_t stack_pop(stack *s); /* 0 if it is empty */

#endif
