/* System V's shared memory and semaphores. None is the real system's, so keys and ids are the
 * node's own, and nothing can outlive a run. They last until their computer loses power. */
#ifndef GSY_PROGRAM_IPC_H
#define GSY_PROGRAM_IPC_H

#include "programs/computer.h"

#include <sys/ipc.h>

/* A segment, or a set of semaphores, begins with this. */
typedef struct gsy_ipc_object {
    struct gsy_ipc_object *next;
    int id;
    size_t size; /* in bytes or semaphores */
    struct ipc_perm rights;
    time_t changed;
} gsy_ipc_object;

/* ---- ipc.c */

time_t gsy_ipc_time(const gsy_computer *computer);

/* For shmget and semget: the id of what has the key, or an error; or GSY_IPC_IS_NEW if the caller
 * is to make one, and add it. */
#define GSY_IPC_IS_NEW LONG_MAX
long gsy_find_ipc_key(const gsy_task *task, const gsy_ipc_list *list, size_t size,
                      size_t most_objects);
long gsy_add_ipc_object(const gsy_task *task, gsy_ipc_list *list, gsy_ipc_object *object,
                        size_t size);

gsy_ipc_object *gsy_ipc_object_with(const gsy_ipc_list *list, int id); /* or NULL */
void gsy_remove_ipc_object(gsy_ipc_list *list, const gsy_ipc_object *object);
bool gsy_ipc_allows(const gsy_ipc_object *object, unsigned owners_rights);
long gsy_set_ipc_rights(const gsy_task *task, gsy_ipc_object *object, uintptr_t address);

/* ---- shared_memory.c, semaphores.c */

void gsy_forget_segments(gsy_computer *computer);
void gsy_undo_semaphores(const gsy_program *program); /* at its end */

#endif
