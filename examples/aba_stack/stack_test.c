/* Threads pop nodes and push them back. Afterwards each node must be in exactly one place.
 *
 * With stack.c this shrinks to two nodes and one preemption: one thread is about to finish a pop
 * while the other pops twice and pushes once. With counted_stack.c it passes. */
#include "stack.h"

#include <gainsay/gainsay.h>

#include <pthread.h>

enum { THREADS_MAX = 4, CALLS_MAX = 6, POP = 0 };

struct worker {
    pthread_t thread;
    stack *stack;
    size_t calls[CALLS_MAX], call_count;
    uint32_t popped[CALLS_MAX];
    size_t pop_count, push_count; /* it still holds the nodes from `push_count` on */
};

static void *work(void *argument) {
    struct worker *worker = argument;
    for (size_t i = 0; i < worker->call_count; i++) {
        if (worker->calls[i] == POP) {
            uint32_t node = stack_pop(worker->stack);
            if (node) worker->popped[worker->pop_count++] = node;
        } else if (worker->push_count < worker->pop_count) {
            stack_push(worker->stack, worker->popped[worker->push_count++]);
        }
    }
    return NULL;
}

GSY_TEST(no_node_is_lost_or_doubled, .scheduled = true) {
    stack shared = {0};
    uint32_t nodes = (uint32_t)gsy_uint(t, "nodes", 1, STACK_NODES);
    for (uint32_t node = 1; node <= nodes; node++)
        stack_push(&shared, node);

    /* Draw everything before any thread starts. */
    struct worker workers[THREADS_MAX] = {0};
    size_t count = 0;
    GSY_EACH (t, "threads", 2, THREADS_MAX) {
        struct worker *worker = &workers[count++];
        worker->stack = &shared;
        GSY_EACH (t, "calls", 1, CALLS_MAX) {
            worker->calls[worker->call_count++] = GSY_CHOICE(t, "call", "pop", "push");
        }
    }

    for (size_t i = 0; i < count; i++)
        pthread_create(&workers[i].thread, NULL, work, &workers[i]);
    for (size_t i = 0; i < count; i++)
        pthread_join(workers[i].thread, NULL);

    int places[STACK_NODES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t held = workers[i].push_count; held < workers[i].pop_count; held++)
            places[workers[i].popped[held]]++;
    for (uint32_t i = 0; i <= nodes; i++)
        places[stack_pop(&shared)]++;
    for (uint32_t node = 1; node <= nodes; node++)
        GSY_CHECK_EQ(t, places[node], 1);
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
