#include "ring.h"

#include <stdlib.h>

/* One slot stays empty, so that a full ring differs from an empty one. */
struct ring {
    int head, tail, slots;
    int values[];
};

ring *ring_new(int capacity) {
    ring *queue = calloc(1, sizeof *queue + ((size_t)capacity + 1) * sizeof(int));
    if (queue) queue->slots = capacity + 1;
    return queue;
}

void ring_free(ring *queue) { free(queue); }

void ring_push(ring *queue, int value) {
    queue->values[queue->tail] = value;
    queue->tail = (queue->tail + 1) % queue->slots;
}

int ring_pop(ring *queue) {
    int value = queue->values[queue->head];
    queue->head = (queue->head + 1) % queue->slots;
    return value;
}

/* The bug: in C, the remainder of a negative number is negative. */
int ring_size(const ring *queue) { return (queue->tail - queue->head) % queue->slots; }
