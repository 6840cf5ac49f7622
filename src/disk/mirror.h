/* A mirror: a real folder, and the volume that is kept in step with it. The kernel is asked each
 * time which file a descriptor or a path means, so no way of duplicating or spelling one matters.
 */
#ifndef GSY_MIRROR_H
#define GSY_MIRROR_H

#include "os/kernel.h"
#include "world/volume.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <sys/uio.h>

/* The second is for a path within the folder. Together they leave a real path room to spare. */
enum { GSY_FOLDER_PATH_SIZE = 544, GSY_INNER_PATH_LIMIT = 3072 };

typedef struct gsy_file_details {
    mode_t mode;
    bool are_known; /* the rest are */
    uid_t owner;
    gid_t group;
    struct timespec times[2];
    struct gsy_attribute *attributes;
} gsy_file_details;

typedef struct gsy_real_file {
    ino_t inode;
    mode_t mode;
    uint32_t aside_in_restart; /* the number of the last that took its name */
    char *view;                /* a mapping of all of it, if the program has had one */
    size_t view_size, mappings;
    bool has_had_stores;          /* from a simulated program that may still have it mapped */
    gsy_file_details details;     /* as it lost its last name */
    uint32_t late_before_restart; /* the number of the last before which it was written late */
    uint64_t number, changed_ns;  /* what a simulated program is shown for its inode and times */
} gsy_real_file;

typedef struct gsy_mirror {
    char folder[GSY_FOLDER_PATH_SIZE];
    gsy_volume *volume;
    dev_t device;
    GSY_TABLE(struct {
        GSY_KEYED; /* by inode */
        gsy_file *file;
    })
    files;
    uint32_t restarts;
    bool has_aside_folder;
    int error;                              /* the first that changing the folder has met */
    void (*replaces)(const gsy_file *file); /* is told before one gets a new inode; or NULL */
} gsy_mirror;

/* ---- scratch.c. Both fail, with errno set, if there is no place for folders. */

const char *gsy_scratch_folder(void); /* the run's own, which no end of it leaves behind */
bool gsy_make_case_folder(char path[GSY_FOLDER_PATH_SIZE]);

/* ---- mirror.c */

void gsy_open_mirror(gsy_mirror *mirror, gsy_volume *volume); /* it and the folder are empty */

/* These give NULL for what is not in the folder. An entry is that of the path's last part. */
gsy_file *gsy_file_with(gsy_mirror *mirror, const struct stat *status);
gsy_file *gsy_file_open_as(gsy_mirror *mirror, int descriptor);
gsy_file *gsy_file_at(gsy_mirror *mirror, int folder, const char *path, int flags);
gsy_entry *gsy_entry_at(gsy_mirror *mirror, int folder, const char *path);
gsy_entry *gsy_entry_to_create(gsy_mirror *mirror, int folder, const char *path); /* by `open` */

bool gsy_has_parent(int folder, const char *path); /* in the mirror or not */

/* NULL for a socket, a pipe or a device. */
gsy_file *gsy_add_file(gsy_mirror *mirror, const struct stat *status);
void gsy_set_inode(gsy_mirror *mirror, gsy_file *file, const struct stat *status);

/* Writes the entry's path within the volume, or within the folder without a name that it returns.
 */
gsy_file *gsy_write_entry_path(const gsy_entry *entry, char *path, size_t room);
bool gsy_is_too_deep(const gsy_entry *entry_or_null);
long gsy_allocate_real(int descriptor, int mode, int64_t offset, int64_t size); /* as fallocate */
long gsy_reopen(int descriptor, int flags);

/* Whether ext4 and XFS would refuse a transfer with O_DIRECT, which tmpfs does not. One of nothing,
 * or a read at the end of the file, succeeds anywhere. */
enum { GSY_DIRECT_ALIGNMENT = 512 }; /* the least that any device asks */
bool gsy_is_misaligned(const gsy_file *file, uint64_t offset, const struct iovec *pieces,
                       size_t count, bool writes);

/* sync_file_range saves nothing. But if it starts a write-back and waits for it, an error is its to
 * report, and no later sync's. */
bool gsy_awaits_write_back(const gsy_system_call *call, uint64_t *from, uint64_t *to);

/* Reads bytes of a real file into the volume's; false if it cannot. */
bool gsy_read_real_bytes(gsy_mirror *mirror, gsy_file *file, int readable, uint64_t from,
                         uint64_t to);

/* A store to a shared mapping makes no call, and is found by comparing the file's view. The last
 * tells of each run of sectors that differ. */
void gsy_open_view(gsy_real_file *real, int readable);
bool gsy_extend_view(gsy_real_file *real, size_t size);
void gsy_find_stores(gsy_mirror *mirror, gsy_file *file, uint64_t from, uint64_t to,
                     void (*found)(gsy_mirror *mirror, gsy_file *file, uint64_t from, uint64_t to));

/* ---- details.c */

/* Before a file loses a name, in case it has to be made again. It may be NULL. */
void gsy_keep_details(gsy_mirror *mirror, gsy_file *file);
gsy_file_details *gsy_copy_details(gsy_mirror *mirror, const gsy_file *file);
void gsy_restore_details(const gsy_file *file, const char *path); /* those that it has kept */

/* Before a call that changes a file's data. If that is late, so is the change of its times. */
void gsy_keep_times(gsy_mirror *mirror, gsy_file *file);

/* ---- follow.c: making the folder follow the volume */

void gsy_restart_mirror(gsy_mirror *mirror, gsy_power_loss loss);
void gsy_write_real_path(const gsy_mirror *mirror, const gsy_entry *entry, char path[PATH_MAX]);
bool gsy_find_real_path(const gsy_mirror *mirror, const gsy_file *file, char path[PATH_MAX]);
void gsy_export_bytes(gsy_mirror *mirror, const gsy_file *file, uint64_t from, uint64_t to);

#endif
