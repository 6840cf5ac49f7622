/* The back end that works everywhere: carriers really run, and wake one another in turn. */
#include "sched/carrier.h"

#include <errno.h>

static void await_turn(gsy_carrier *carrier) {
    while (GSY_ORIGINAL(sem_wait)(&carrier->turn) != 0)
        continue;
}

static void *carry_real_thread(void *argument) {
    gsy_carrier *carrier = argument;
    GSY_ORIGINAL(sem_post)(&carrier->ready);
    await_turn(carrier);
    _setjmp(carrier->base);
    carrier->restart = false;
    carrier->entry(carrier->argument);
    return NULL;
}

static void rewind_real_thread(gsy_carrier *carrier) { carrier->restart = true; }

static void hand_over_real_thread(gsy_carrier *from, gsy_carrier *to) {
    int error = errno;
    GSY_ORIGINAL(sem_post)(&to->turn);
    await_turn(from);
    if (from->restart) _longjmp(from->base, 1);
    errno = error;
}

const gsy_back_end gsy_real_thread_back_end = {0, carry_real_thread, rewind_real_thread,
                                               hand_over_real_thread};
