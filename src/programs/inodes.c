/* The inode numbers and times that a program is shown, which are the simulation's. The disk has its
 * own. Those of temporary files, pipes and sockets are kept here, as is the time when the details
 * of a file on the disk changed. */
#include "programs/files.h"

#include <libgen.h>
#include <sys/sysmacros.h>

enum { SHOWN_DEVICE = 0x801, SHOWN_OTHER_DEVICE = 0x15, TERMINAL_DEVICES = 136, BLOCK_UNIT = 512 };

typedef struct gsy_shown_inode shown_inode;

static uint64_t time_of_day_ns(const gsy_computer *computer) {
    uint64_t now_ns = 0;
    gsy_read_computer_clock(computer, CLOCK_REALTIME, &now_ns);
    return now_ns;
}

static uint64_t key_of_inode(const struct stat *status) {
    return gsy_hash(status->st_dev, status->st_ino);
}

static shown_inode *add_inode(gsy_computer *computer, const struct stat *status) {
    shown_inode *inode = GSY_TABLE_ADD(&computer->inodes, key_of_inode(status));
    inode->number = ++computer->last_inode;
    inode->modified_ns = inode->changed_ns = time_of_day_ns(computer);
    return inode;
}

/* What is made with no name is added when it is first seen. */
static shown_inode *find_inode(gsy_computer *computer, const struct stat *status) {
    mode_t mode = status->st_mode;
    shown_inode *inode = GSY_TABLE_FIND(&computer->inodes, key_of_inode(status));
    bool is_real =
        (S_ISREG(mode) || S_ISDIR(mode) || S_ISLNK(mode) || S_ISCHR(mode) || S_ISBLK(mode)) &&
        status->st_nlink;
    return inode || is_real ? inode : add_inode(computer, status);
}

bool gsy_is_own_inode(gsy_computer *computer, const struct stat *status) {
    return gsy_file_with(&computer->disk, status) || find_inode(computer, status);
}

static struct timespec as_timespec(uint64_t time_ns) {
    return (struct timespec){(time_t)(time_ns / GSY_SECOND), (long)(time_ns % GSY_SECOND)};
}

/* libc flushes each line that goes to a terminal. */
void gsy_disguise_status(gsy_computer *computer, struct stat *status) {
    const gsy_file *file = gsy_file_with(&computer->disk, status);
    const shown_inode *inode = file ? GSY_TABLE_FIND(&computer->inodes, key_of_inode(status))
                                    : find_inode(computer, status);
    if (gsy_is_output(status)) status->st_rdev = makedev(TERMINAL_DEVICES, 0);
    if (S_ISCHR(status->st_mode)) status->st_mtim = status->st_ctim = as_timespec(0);
    if (file || inode) {
        uint64_t modified_ns = file ? file->real->changed_ns : inode->modified_ns;
        status->st_mtim = as_timespec(modified_ns);
        status->st_ctim = as_timespec(GSY_MAX(modified_ns, inode ? inode->changed_ns : 0));
        status->st_dev = file ? SHOWN_DEVICE : SHOWN_OTHER_DEVICE;
        status->st_ino = file ? file->real->number : inode->number;
        status->st_blocks = (status->st_size + GSY_FILE_PAGE_SIZE - 1) / GSY_FILE_PAGE_SIZE *
                            (GSY_FILE_PAGE_SIZE / BLOCK_UNIT);
    }
    if (inode && inode->user) status->st_uid = inode->user - 1;
    if (inode && inode->group) status->st_gid = inode->group - 1;
    status->st_atim = status->st_mtim;
}

/* ---- Changes */

void gsy_note_changed_details(gsy_computer *computer, const struct stat *status,
                              const uint64_t *modified_ns_or_null) {
    gsy_file *file = gsy_file_with(&computer->disk, status);
    shown_inode *inode = file ? add_inode(computer, status) : find_inode(computer, status);
    if (inode) inode->changed_ns = time_of_day_ns(computer);
    if (inode && modified_ns_or_null)
        *(file ? &file->real->changed_ns : &inode->modified_ns) = *modified_ns_or_null;
}

void gsy_note_owner(gsy_computer *computer, const struct stat *status, uid_t user, gid_t group) {
    gsy_note_changed_details(computer, status, NULL);
    shown_inode *inode = GSY_TABLE_FIND(&computer->inodes, key_of_inode(status));
    if (inode && user + 1) inode->user = user + 1;
    if (inode && group + 1) inode->group = group + 1;
}

static void note_modified(gsy_computer *computer, int folder, const char *path) {
    struct stat status;
    if (!GSY_KERNEL(SYS_newfstatat, folder, path, &status, AT_EMPTY_PATH))
        gsy_note_changed_details(computer, &status, &(uint64_t){time_of_day_ns(computer)});
}

void gsy_note_changed_contents(gsy_computer *computer, int borrowed) {
    note_modified(computer, borrowed, "");
}

void gsy_note_changed_name(gsy_computer *computer, const char *local) {
    char folder[GSY_LOCAL_PATH_SIZE];
    note_modified(computer, AT_FDCWD, dirname(memcpy(folder, local, strlen(local) + 1)));
}

/* The real system may give a new file the inode of one that has gone. */
void gsy_note_new_name(gsy_computer *computer, const char *local) {
    struct stat status;
    if (!GSY_KERNEL(SYS_newfstatat, AT_FDCWD, local, &status, AT_SYMLINK_NOFOLLOW) &&
        (S_ISDIR(status.st_mode) || status.st_nlink == 1)) {
        shown_inode *inode = add_inode(computer, &status);
        inode->user = inode->group = 0;
    }
    gsy_note_changed_name(computer, local);
}
