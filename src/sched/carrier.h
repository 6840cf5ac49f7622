/* What a scheduled thread runs on. A carrier is a real thread, made once and used again and again,
 * that lends its stack, its thread-locals and its pthread_t. Back ends differ only in how control
 * passes between carriers, so they give the same schedules. */
#ifndef GSY_CARRIER_H
#define GSY_CARRIER_H

#include "os/original.h"

#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>

typedef struct {
    pthread_t handle;
    size_t stack_size;
    void (*entry)(void *argument); /* never returns */
    void *argument;
    pid_t id;
    uint32_t ready, turn; /* see gsy_wake_carrier */

    void *stack_top;     /* scheduled threads' frames lie below */
    void *stack_pointer; /* while it is switched out; its registers lie above */

    void *thread_pointer; /* fibers.c */
    jmp_buf base;         /* real_threads.c */
    bool restart;
} gsy_carrier;

typedef struct {
    size_t number; /* below GSY_BACK_ENDS; carriers of different back ends do not mix */
    /* The real thread's function. Announces the carrier once it can be used. */
    void *(*carry)(void *carrier);
    /* Whatever it was doing, the carrier will call its entry when it next gets control. */
    void (*rewind)(gsy_carrier *carrier);
    /* Returns when control comes back to `from`. */
    void (*hand_over)(gsy_carrier *from, gsy_carrier *to);
} gsy_back_end;

extern const gsy_back_end gsy_real_thread_back_end;
const gsy_back_end *gsy_fiber_back_end(void); /* NULL where there are no fibers */

static inline uintptr_t gsy_bottom_of_stack(const gsy_carrier *carrier) {
    return (uintptr_t)carrier->handle - carrier->stack_size;
}

/* ---- carrier.c */

gsy_carrier *gsy_main_carrier(void); /* stands for the calling thread */

size_t gsy_slot_of_carrier(pthread_t handle); /* SIZE_MAX if it is none; 0 for the first thread */

/* From its own thread, which takes no signal from then on, unless it runs a scheduled one. */
void gsy_announce_carrier(gsy_carrier *carrier);

/* A real wait, on a word that one thread awaits. */
void gsy_wake_carrier(uint32_t *word);
void gsy_await_carrier(uint32_t *word);

/* The carrier of a slot, rewound. NULL if the system has no more threads to give. */
gsy_carrier *gsy_prepare_carrier(const gsy_back_end *back_end, size_t slot, size_t stack_size,
                                 void (*entry)(void *), void *argument);

/* Gives the calling carrier the thread-locals of a new thread. */
void gsy_refresh_thread_locals(void);

#endif
