/* The repair: the upper half of `top` counts changes, so a stale exchange always fails. */
#include "stack.h"

static uint64_t replace(uint64_t top, uint32_t node) { return ((top >> 32) + 1) << 32 | node; }

void stack_push(stack *s, uint32_t node) {
    uint64_t top = s->top;
    do
        s->below[node] = (uint32_t)top;
    while (!atomic_compare_exchange_weak(&s->top, &top, replace(top, node)));
}

uint32_t stack_pop(stack *s) {
    uint64_t top = s->top;
    while ((uint32_t)top) {
        uint32_t below = s->below[(uint32_t)top];
        if (atomic_compare_exchange_weak(&s->top, &top, replace(top, below))) break;
    }
    return (uint32_t)top;
}
