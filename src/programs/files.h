/* A computer's files. Its disk is a mirror of its node's volume. Beside that it has a folder for
 * temporary files, which a power loss empties. All else is the real system's, and only for reading.
 */
#ifndef GSY_PROGRAM_FILES_H
#define GSY_PROGRAM_FILES_H

#include "programs/pollable.h"

enum { GSY_LOCAL_PATH_SIZE = PATH_MAX + 64 };

typedef struct {
    char text[PATH_MAX];             /* for the thread to use */
    char local[GSY_LOCAL_PATH_SIZE]; /* by which the simulator reaches the same */
    bool is_changed;                 /* from what the thread gave */
} gsy_program_path;

/* ---- paths.c */

/* Takes the call's arguments with these indexes; with -1, the folder is the working one. */
long gsy_translate_path(gsy_task *task, int folder_index, int index, gsy_program_path *path);
void gsy_resolve_path(gsy_task *task, int folder, gsy_program_path *path); /* from its `text` */
void gsy_substitute_path(const gsy_task *task, const gsy_program_path *path, int slot,
                         gsy_argument *argument);
size_t gsy_show_path(const gsy_computer *computer, char *real); /* as the program knows it */

/* Where the node keeps what it has added to this real folder; false if it can add nothing. */
bool gsy_find_own_part(const gsy_computer *computer, const char *folder, char own[PATH_MAX]);

bool gsy_is_inside(const gsy_computer *computer, const char *local);
void gsy_require_inside(const gsy_task *task, const gsy_program_path *path); /* to change it */

/* ---- system_files.c */

/* Writes the path of what stands for this one, if anything does. A path in /proc may be `about` a
 * thread, which is otherwise the one that asks. */
bool gsy_find_system_file(const gsy_task *about, char path[PATH_MAX]);

/* ---- listings.c */

long gsy_list_folder(gsy_task *task);

/* ---- inodes.c. Each does nothing for a file of the real system. */

void gsy_disguise_status(gsy_computer *computer, struct stat *status);
bool gsy_is_own_inode(gsy_computer *computer, const struct stat *status);
void gsy_note_new_name(gsy_computer *computer, const char *local);     /* that is off the disk */
void gsy_note_changed_name(gsy_computer *computer, const char *local); /* in its folder's times */
void gsy_note_owner(gsy_computer *computer, const struct stat *status, uid_t user,
                    gid_t group); /* -1 leaves one as it is */
void gsy_note_changed_contents(gsy_computer *computer, int borrowed);
void gsy_note_changed_details(gsy_computer *computer, const struct stat *status,
                              const uint64_t *modified_ns_or_null);

/* ---- disk.c */

void gsy_install_computer_disk(gsy_computer *computer);
void gsy_lose_computer_disk(gsy_sim_node *node, const gsy_power_loss *loss);
void gsy_check_mirror(const gsy_computer *computer);

/* Counts a change toward what steps have in store. The first gives 0 or an error, and the second is
 * for one that has been made. Both give GSY_TASK_IS_HELD if a crash or a kill strikes. */
long gsy_risk_change(gsy_computer *computer, const char *name);
long gsy_end_change(gsy_computer *computer, long result);
long gsy_risk_kill(gsy_computer *computer, const char *what,
                   long result); /* after a change that outlasts a kill, and no crash */
void gsy_touch_file(const gsy_computer *computer, gsy_file *file);

/* ---- data.c */

long gsy_read_from_disk(gsy_computer *computer, const gsy_io_call *transfer);
long gsy_write_to_disk(gsy_task *task, gsy_file *file, const gsy_io_call *transfer);
void gsy_record_size(gsy_computer *computer, gsy_file *file, uint64_t size);
void gsy_collect_mapped_stores(gsy_computer *computer, const gsy_file *file_or_null);
void gsy_forget_mapped_files(gsy_computer *computer);

#endif
