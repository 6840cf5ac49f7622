/* The back end that works everywhere: carriers really run, and wake one another in turn. */
#include "os/trap.h"
#include "sched/carrier.h"

static void *carry_real_thread(void *argument) {
    gsy_carrier *carrier = argument;
    carrier->stack_top = __builtin_frame_address(0);
    gsy_announce_carrier(carrier);
    gsy_await_carrier(&carrier->turn);
    gsy_join_trap();
    _setjmp(carrier->base);
    carrier->restart = false;
    carrier->entry(carrier->argument);
    return NULL;
}

static void rewind_real_thread(gsy_carrier *carrier) { carrier->restart = true; }

static __attribute__((noinline)) void note_end_of_stack(gsy_carrier *carrier) {
    carrier->stack_pointer = __builtin_frame_address(0);
}

static void hand_over_real_thread(gsy_carrier *from, gsy_carrier *to) {
    __builtin_unwind_init(); /* puts the callers' registers on the stack */
    note_end_of_stack(from);
    gsy_wake_carrier(&to->turn);
    gsy_await_carrier(&from->turn);
    if (from->restart) _longjmp(from->base, 1);
}

const gsy_back_end gsy_real_thread_back_end = {0, carry_real_thread, rewind_real_thread,
                                               hand_over_real_thread};
