/* A layer adds something to the cases of any front, as the scheduler and faults do. It registers
 * itself from a constructor, so nothing below it knows its name. */
#ifndef GSY_LAYER_H
#define GSY_LAYER_H

#include "base/picture.h"
#include "case/case.h"

/* Of the process, besides the caller. Abandoned ones have their registers on their stacks. */
typedef enum { GSY_OTHERS_IDLE, GSY_OTHERS_ABANDONED, GSY_OTHERS_MAY_RUN } gsy_other_threads;

typedef struct gsy_order gsy_order;

/* What one of a front's threads waits for. */
typedef struct {
    bool (*holds)(const void *data);
    const void *data;
    bool gives_up;           /* if every other thread waits for good */
    uint64_t polling_points; /* after this many, so does one that polls; 0 for never */
} gsy_condition;

/* Any hook may be NULL. Each is called only for the tests that the layer applies to. */
typedef struct gsy_layer {
    const char *options; /* those of gsy_options that it claims, with blanks between */
    bool (*applies)(const gsy_test *test); /* NULL for all */
    bool controls_threads;
    void (*validate)(gsy_test *test);
    const gsy_order *(*order)(const gsy_test *test); /* of the search, if it has one of its own */
    void (*finish)(gsy_case *t);                     /* after the search, in the supervisor */

    void (*run)(gsy_case *t, gsy_body *body, void *data);  /* around the test's body */
    void (*begin_step)(gsy_case *t, const gsy_node *step); /* on one of a front's threads */
    void (*leave)(gsy_case *t, gsy_ending ending); /* before unwinding; it need not return */
    void (*set_unseen)(bool is_unseen);            /* see gsy_set_unseen */
    bool (*await)(const gsy_condition *condition); /* returns whether it holds */
    /* What a thread did before it released a token happens before what any does after acquiring it.
     * Tokens are small numbers. */
    void (*release)(uint32_t token);
    void (*acquire)(uint32_t token);
    bool (*is_locked)(void); /* whether some threads wait for one another's locks */
    void (*raise_deadlock)(pthread_t awaited);
    /* Between cases, visits what is not in use of the stacks of the threads that it keeps. */
    gsy_other_threads (*visit_idle_stacks)(void (*visit)(const void *memory, size_t size));
    /* The process is dying, perhaps in a signal handler. Returns where the code under test last
     * called the layer from, or NULL. */
    const void *(*halt)(void);
    /* The case is out of time, and the signal's handler returns to `caller`. If the layer may be
     * why, returns a reason for gsy_doubt. */
    const char *(*excuse)(const void *caller, bool was_blocked, uint64_t stalled_ns);

    void (*shrink)(gsy_shrinker *shrinker);
    uint64_t shrink_budget; /* of fruitless runs; layers are listed from the lowest */
    /* Like gsy_try, with many other decisions in place of the draft's. */
    bool (*try_decisions)(gsy_shrinker *shrinker);
    void (*write_note)(FILE *out, gsy_picture *picture, const char *note, size_t size);

    uint32_t slot; /* these two are set by gsy_add_layer */
    struct gsy_layer *next;
} gsy_layer;

void gsy_add_layer(gsy_layer *layer);
extern gsy_layer *gsy_layers;

static inline bool gsy_applies(const gsy_layer *layer, const gsy_test *test) {
    return !layer->applies || layer->applies(test);
}

/* Visits the layers of a test that have `hook`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `layer` is declared, and `hook` is a field */
#define GSY_EACH_LAYER(layer, test, hook)                                       \
    for (const gsy_layer *layer = gsy_layers; (layer); (layer) = (layer)->next) \
        if ((layer)->hook && gsy_applies(layer, test))
/* NOLINTEND(bugprone-macro-parentheses) */

bool gsy_has_controlled_threads(const gsy_test *test);
void gsy_run_layers(gsy_case *t, void *unused); /* and within them, the test's body */

/* Goes around users' code that only some runs of a case call, such as a printer. A layer counts
 * what a thread does to place its decisions, so it must not see that code. Leaving ends it too. */
void gsy_set_unseen(const gsy_case *t, bool is_unseen);

/* The layer's own memory in this case, zeroed at first. */
static inline void *gsy_layer_state(gsy_case *t, const gsy_layer *layer, size_t size) {
    if (!t->layer_states[layer->slot]) t->layer_states[layer->slot] = gsy_alloc(t, size);
    return t->layer_states[layer->slot];
}

/* For a front that runs its steps again within one case: forgets decisions and layers' states. */
void gsy_restart_layers(gsy_case *t);

/* Makes the case's first note, for `write_note`: `size` zeroed, aligned bytes that may change until
 * the case ends. */
void *gsy_layer_note(gsy_case *t, const gsy_layer *layer, size_t size);

#endif
