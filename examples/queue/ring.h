/* A bounded queue of integers. It has a planted bug. */
#ifndef RING_H
#define RING_H

typedef struct ring ring;

ring *ring_new(int capacity);
void ring_free(ring *queue);
void ring_push(ring *queue, int value);
int ring_pop(ring *queue);
int ring_size(const ring *queue);

#endif
