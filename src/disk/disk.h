/* The layer of the disk. Its files are real, so locks, `stat` and every error are the kernel's. The
 * calls that change them are watched, and repeated on a volume in memory, which knows what is
 * durable. After a power loss the real files are made to follow the volume.
 *
 * A watched call may come from any thread, and from inside malloc. So whatever serves one holds the
 * disk's lock, takes its memory from the disk's own heap, and never leaves the case. */
#ifndef GSY_DISK_PRIVATE_H
#define GSY_DISK_PRIVATE_H

#include "case/note.h"
#include "case/step.h"
#include "disk/mirror.h"
#include "faults/faults.h"

#include <gainsay/disk.h>

#define GSY_DISK_FILE_LIMIT (UINT64_C(1) << 36)

typedef enum { GSY_RUNNING, GSY_POWER_IS_OFF, GSY_PROCESS_IS_DEAD } gsy_disk_condition;

enum { GSY_OPEN_BLOCK_LIMIT = 64, GSY_DISK_REASON_SIZE = 640 };

/* All zeros, unless a case has a disk. */
typedef struct {
    gsy_case *t;
    gsy_heap heap;
    gsy_volume volume;
    gsy_mirror mirror;

    gsy_disk_condition condition;
    uint32_t stopped_in_step;
    bool is_abandoned; /* the step in which it stopped has been */
    bool has_old_descriptors, has_met_faults, has_changed; /* the last, apart from setup */
    int special_flags; /* those of O_APPEND, O_DIRECT, O_DSYNC and O_PATH that anything has had */

    gsy_disk_block_ blocks[GSY_OPEN_BLOCK_LIMIT];
    size_t block_count;
    gsy_step_number step;   /* as a thread that may ask for it last did */
    uint32_t changes[2];    /* in that step, by the case's thread and by the others */
    const gsy_file *filled; /* its last write was cut short for lack of space */

    struct gsy_disk_mapping *mappings;
    int protector;       /* dropped.c's descriptor, or an error; 0 until it is needed */
    char *old_directory; /* that the case has left, or NULL */
    char misuse[GSY_DISK_REASON_SIZE], doubt[GSY_DISK_REASON_SIZE];
} gsy_disk_state;

extern gsy_disk_state gsy_the_disk;

/* ---- layer.c */

extern gsy_layer gsy_disk_layer;

/* What posix/ does for the layer. The first returns NULL, or why some calls would be missed. */
typedef struct {
    const char *(*prepare)(void);
    void (*watch)(bool changes, bool reads);
} gsy_disk_watcher;
extern const gsy_disk_watcher *gsy_watcher_of_disk;

/* Calls are taken on the stack of their thread, which may be of the least size. So what runs under
 * this lock keeps its large buffers static. */
void gsy_lock_disk(void); /* and enters the engine */
void gsy_unlock_disk(void);
bool gsy_maps_disk_in(const char *start, size_t size); /* without the lock */

/* The case proves nothing, and the run is inconclusive; or it is a misuse. Both wait for the next
 * call of gsy_check_disk, which also gives the case a disk, or for the case's end. */
void gsy_doubt_disk(const char *format, ...) GSY_PRINTF_(1, 2);
void gsy_misuse_disk(const char *format, ...) GSY_PRINTF_(1, 2);
void gsy_check_disk(gsy_case *t);

/* ---- memory.c: zeroed, and until the disk goes */

void *gsy_disk_memory(gsy_case *unused, size_t size);
void gsy_reset_disk_memory(void);

/* ---- blocks.c */

void gsy_begin_change(void); /* sets the origin of the volume's next change */
bool gsy_may_meet_disk_faults(void);
void gsy_risk_power(void);                        /* a point at which it may go */
void gsy_stop_disk(gsy_disk_condition condition); /* after gsy_collect_stores */
void gsy_follow_disk_step(void);                  /* on the case's thread */
bool gsy_is_in_stop_block(void);

/* Returns the one of these faults that fires at a call on the entry's file, or 0. */
unsigned gsy_risk_faults(unsigned faults, const char *call, const gsy_entry *entry);
long gsy_error_of_fault(unsigned fault); /* negated */

/* ---- trace.c */

/* Adds a line to the trace. If it is for a change, that gets its mark later. */
const gsy_entry *gsy_shown_entry(const gsy_file *file); /* only for these functions */
void gsy_trace_disk(gsy_disk_mark mark, const char *call, const gsy_entry *entry,
                    const char *format, ...) GSY_PRINTF_(4, 5);
void gsy_trace_disk_event(gsy_disk_mark mark, const char *line);
void gsy_trace_renaming(const char *call, const gsy_entry *from, const gsy_entry *to);
void gsy_mark_change(const gsy_change *change, gsy_disk_mark mark, const char *detail);

/* ---- fates.c, restart.c, shrink.c, verify.c */

extern const gsy_decision_kind gsy_loss_decisions;

/* As the step of a planned loss: decide them all as a search would, with the outcome for a seed. */
#define GSY_ANY_LOSS UINT32_MAX

extern const char gsy_missing_restart[], gsy_no_restart[]; /* a misuse, and a need */

void gsy_decide_losses(gsy_power_loss *loss);
bool gsy_is_old_descriptor(int descriptor);
void gsy_shrink_losses(gsy_shrinker *s);
void gsy_verify_and_remove_folder(void);

#endif
