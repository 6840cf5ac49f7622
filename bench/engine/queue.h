/* The queue workload for gainsay. The file that includes it adds the teardown. */
#ifndef BENCH_ENGINE_QUEUE_H
#define BENCH_ENGINE_QUEUE_H

#include "ring.h"

#include <gainsay/gainsay.h>

struct world {
    ring queue;
    model list;
    uint64_t steps;
};

GSY_MACHINE(queue, struct world, .max_steps = 70);

GSY_RULE_IF(queue, push, model_size(&self->list) < RING_CAPACITY) {
    int32_t value = (int32_t)gsy_int(t, "value", INT32_MIN, INT32_MAX);
    ring_push(&self->queue, value);
    model_push(&self->list, value);
    self->steps++;
}
GSY_RULE_IF(queue, pop, model_size(&self->list) > 0) {
    GSY_CHECK_EQ(t, ring_pop(&self->queue), model_pop(&self->list));
    self->steps++;
}
GSY_RULE(queue, size) {
    GSY_CHECK_EQ(t, ring_size(&self->queue), model_size(&self->list));
    self->steps++;
}

#endif
