/* A thread's hold on a lock. */
#ifndef GSY_HOLD_H
#define GSY_HOLD_H

#include "base/base.h"

typedef struct {
    const void *lock, *site;
    uint32_t thread, depth;
    uint32_t next;       /* in its chain: an index plus one, or 0 */
    uint32_t real_depth; /* how often libc has it locked too; see real_locks.c */
    uint8_t kind;        /* a gsy_sync_kind */
    bool shared;
    bool recursive, robust, inconsistent; /* of a mutex */
} gsy_hold;

#endif
