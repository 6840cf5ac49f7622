/* The textbook stack, with the textbook bug. */
#include "stack.h"

void stack_push(stack *s, uint32_t node) {
    uint64_t top = s->top;
    do
        s->below[node] = (uint32_t)top;
    while (!atomic_compare_exchange_weak(&s->top, &top, node));
}

uint32_t stack_pop(stack *s) {
    uint64_t top = s->top;
    while (top) {
        uint32_t below = s->below[top];
        /* The bug: `top` may have been popped and pushed again, onto something else. */
        if (atomic_compare_exchange_weak(&s->top, &top, below)) break;
    }
    return (uint32_t)top;
}
