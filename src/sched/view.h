/* What a thread knows of memory, and where it stands in its code. See order.h. */
#ifndef GSY_VIEW_H
#define GSY_VIEW_H

#include "sched/vector.h"

enum { GSY_REMEMBERED_CALLS = 64 };

typedef struct {
    gsy_vector known;
    gsy_vector fenced;       /* as it was at the latest release fence */
    gsy_vector unclaimed;    /* what relaxed loads have read, for an acquire fence */
    uint32_t lane, born;     /* the latter is a time */
    uint32_t unread_release; /* the time of its latest, until another thread reads it */
    uint32_t acquire_fence;  /* the time of its latest */
    uint32_t events;         /* so far */
    uint32_t fog;            /* the run's, when it came to its point */
    uint32_t ignored_reads, ignored_writes; /* depths of annotations */
    bool is_member;                         /* of a front's team */
    uint64_t weak_marks, weak_failures;     /* a bit for each depth of calls; see compares.h */

    /* foreign.c */
    const void *last_site; /* NULL in the engine's code */
    uint32_t announced;    /* bytes that it is about to store */
    uint32_t hidden_load;  /* the time of its latest that no hook announced */
    bool has_announced_load;
    bool is_hidden; /* a fog comes before each of its points */
    uint32_t depth;
    uintptr_t frame_start, frame_end; /* of its innermost function, roughly */
    bool is_in_library;               /* it has gone on into one from its latest point */
} gsy_view;

typedef struct {
    const void *caller, *site_before;
    uintptr_t frame_end_before;
} gsy_open_call;

#endif
