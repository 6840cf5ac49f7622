/* Listing folders. Those of processes and threads are made up, and a real folder for temporary
 * files also shows what the node has added to it. */
#include "programs/files.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>

enum { LARGEST_LISTING = 1 << 20, END_OF_LISTING = 1 << 30 };

/* The folder's offset counts the entries that have been told. */
typedef struct {
    char *bytes;
    size_t size, room;
    long first, count;
    bool is_full;
} made_listing;

static void list_name(made_listing *listing, const char *name, unsigned char type) {
    size_t align = _Alignof(struct dirent64),
           size = (offsetof(struct dirent64, d_name) + strlen(name) + align) / align * align;
    struct dirent64 entry = {1, listing->count + 1, (unsigned short)size, type, ""};
    listing->is_full |= listing->count >= listing->first && size > listing->room - listing->size;
    if (listing->is_full || listing->count++ < listing->first) return;
    snprintf(entry.d_name, sizeof entry.d_name, "%s", name);
    memcpy(listing->bytes + listing->size, &entry, size);
    listing->size += size;
}

/* With a program, its threads; otherwise all processes. */
static void list_ids(made_listing *listing, const gsy_computer *computer,
                     const gsy_program *program_or_null) {
    char name[sizeof "-2147483648"];
    list_name(listing, ".", DT_DIR);
    list_name(listing, "..", DT_DIR);
    if (!program_or_null) list_name(listing, "self", DT_LNK);
    for (const gsy_task *task = computer->tasks; task; task = task->next) {
        if (program_or_null ? task->program != program_or_null : task->id != task->program->id)
            continue;
        snprintf(name, sizeof name, "%d", task->id);
        list_name(listing, name, DT_DIR);
    }
}

/* Leaves out the names that the other folder has too. */
static void list_real_names(made_listing *listing, const char *path, int other) {
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (GSY_KERNEL(SYS_newfstatat, other, entry->d_name, &(struct stat){0},
                       AT_SYMLINK_NOFOLLOW))
            list_name(listing, entry->d_name, entry->d_type);
    if (folder) closedir(folder);
}

/* Returns whether it is a folder whose listing is made up. */
static bool make_listing(made_listing *listing, const gsy_computer *computer, int borrowed) {
    char link[sizeof "/proc/self/fd/-2147483648"], path[PATH_MAX] = "", own[PATH_MAX];
    snprintf(link, sizeof link, "/proc/self/fd/%d", borrowed);
    GSY_KERNEL(SYS_readlink, link, path, sizeof path - 1);
    if (gsy_find_own_part(computer, path, own) && !GSY_KERNEL(SYS_access, own, F_OK)) {
        list_real_names(listing, path, -1);
        list_real_names(listing, own, borrowed);
        return true;
    }
    gsy_show_path(computer, path);
    const gsy_task *named =
        fnmatch("/proc/*[0-9]/task", path, FNM_PATHNAME) == 0
            ? gsy_task_with_id(computer, (int)strtol(path + strlen("/proc/"), NULL, 10))
            : NULL;
    if (!named && strcmp(path, "/proc") != 0) return false;
    list_ids(listing, computer, named ? named->program : NULL);
    return true;
}

/* Any signal cuts the kernel's listing short, and ticks come at other places in each run. */
static long read_entries(int borrowed, char *bytes, size_t room) {
    size_t size = 0;
    long got;
    memset(bytes, 0, room);
    while ((got = GSY_KERNEL(SYS_getdents64, borrowed, bytes + size, room - size)) > 0)
        size += (size_t)got;
    return size ? (long)size : got;
}

static long list_own_folder(gsy_computer *computer, int borrowed, char *bytes, size_t room) {
    long size = read_entries(borrowed, bytes, room);
    for (long at = 0; at < size;) {
        struct dirent64 *entry = (struct dirent64 *)(bytes + at);
        struct stat status = {.st_ino = 1};
        if (!GSY_KERNEL(SYS_newfstatat, borrowed, entry->d_name, &status, AT_SYMLINK_NOFOLLOW))
            gsy_disguise_status(computer, &status);
        entry->d_ino = status.st_ino;
        at += entry->d_reclen;
    }
    return size;
}

long gsy_list_folder(gsy_task *task) {
    gsy_computer *computer = task->computer;
    int borrowed = gsy_borrow(task, gsy_int_of(task, 0));
    struct stat status;
    if (GSY_KERNEL(SYS_fstat, borrowed, &status) || !S_ISDIR(status.st_mode))
        return GSY_KERNEL_MAKES_IT;
    size_t room = GSY_MIN((unsigned)gsy_int_of(task, 2), LARGEST_LISTING);
    made_listing listing = {gsy_borrow_buffer(computer, room), .room = room,
                            .first = GSY_KERNEL(SYS_lseek, borrowed, 0, SEEK_CUR)};
    long size;
    if (gsy_is_own_inode(computer, &status)) {
        size = list_own_folder(computer, borrowed, listing.bytes, room);
    } else if (listing.first <= END_OF_LISTING && make_listing(&listing, computer, borrowed)) {
        GSY_KERNEL(SYS_lseek, borrowed, listing.is_full ? listing.count : END_OF_LISTING, SEEK_SET);
        size = listing.is_full && !listing.size ? -EINVAL : (long)listing.size;
    } else {
        size = read_entries(borrowed, listing.bytes, room);
    }
    return size > 0 && gsy_deposit(task, gsy_word_of(task, 1), listing.bytes, (size_t)size)
               ? -EFAULT
               : size;
}
