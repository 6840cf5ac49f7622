#include "disk/mirror.h"

#include <sys/mman.h>

enum { IMPORT_SIZE = 4096, LINK_HOPS = 40 };

void gsy_open_mirror(gsy_mirror *mirror, gsy_volume *volume) {
    struct stat status = {0};
    GSY_KERNEL(SYS_newfstatat, AT_FDCWD, mirror->folder, &status);
    mirror->volume = volume;
    mirror->device = status.st_dev;
    mirror->files.table = (gsy_table){.allocate = volume->by_name.table.allocate,
                                      .owner = volume->by_name.table.owner};
    gsy_set_inode(mirror, &volume->root, &status);
}

gsy_file *gsy_file_with(gsy_mirror *mirror, const struct stat *status) {
    if (status->st_dev != mirror->device) return NULL;
    __typeof__(mirror->files.entry_) known = GSY_TABLE_FIND(&mirror->files, status->st_ino);
    bool is_same = known && known->file->real->inode == status->st_ino &&
                   (known->file->real->mode & S_IFMT) == (status->st_mode & S_IFMT);
    return is_same ? known->file : NULL;
}

gsy_file *gsy_file_open_as(gsy_mirror *mirror, int descriptor) {
    struct stat status;
    return GSY_KERNEL(SYS_fstat, descriptor, &status) ? NULL : gsy_file_with(mirror, &status);
}

gsy_file *gsy_file_at(gsy_mirror *mirror, int folder, const char *path, int flags) {
    struct stat status;
    return GSY_KERNEL(SYS_newfstatat, folder, path, &status, flags)
               ? NULL
               : gsy_file_with(mirror, &status);
}

/* Returns the size of the path's last part, which starts at `*name`; or 0 if it has no parent. */
static size_t split_path(int folder, const char *path, struct stat *status, const char **name) {
    static char parent[PATH_MAX];
    size_t end = path ? strnlen(path, sizeof parent) : 0, start;
    if (end == sizeof parent) return 0;
    while (end && path[end - 1] == '/')
        end--;
    for (start = end; start && path[start - 1] != '/';)
        start--;
    if (start == end) return 0;
    *((char *)memcpy(parent, path, start) + start) = 0;
    *name = path + start;
    return GSY_KERNEL(SYS_newfstatat, folder, parent, status, AT_EMPTY_PATH) ? 0 : end - start;
}

/* The commonest path is the folder's own and one name, and needs no call to look it up. */
static const char *name_in_root(const gsy_mirror *mirror, const char *path) {
    size_t size = strlen(mirror->folder);
    if (!path || strncmp(path, mirror->folder, size) != 0 || path[size] != '/') return NULL;
    const char *name = path + size + 1;
    return *name && !strchr(name, '/') && strlen(name) <= NAME_MAX ? name : NULL;
}

gsy_entry *gsy_entry_at(gsy_mirror *mirror, int folder, const char *path) {
    struct stat status;
    const char *name = name_in_root(mirror, path);
    if (name) return gsy_entry_of(mirror->volume, &mirror->volume->root, name, strlen(name));
    size_t size = split_path(folder, path, &status, &name);
    gsy_file *parent = size ? gsy_file_with(mirror, &status) : NULL;
    return gsy_is_folder(parent) ? gsy_entry_of(mirror->volume, parent, name, size) : NULL;
}

/* Creating follows a symbolic link that leads nowhere yet. */
gsy_entry *gsy_entry_to_create(gsy_mirror *mirror, int folder, const char *path) {
    static char followed[PATH_MAX], target[PATH_MAX];
    for (int hop = 0; hop < LINK_HOPS; hop++) {
        gsy_entry *entry = gsy_entry_at(mirror, folder, path);
        if (entry && !entry->file) return entry;
        long size = GSY_KERNEL(SYS_readlinkat, folder, path, target, sizeof target);
        if (size <= 0) return NULL;
        const char *slash = strrchr(path, '/');
        size_t kept = slash && *target != '/' ? (size_t)(slash + 1 - path) : 0;
        if (kept + (size_t)size >= sizeof followed) return NULL;
        memmove(followed, path, kept);
        *((char *)memcpy(followed + kept, target, (size_t)size) + size) = 0;
        path = followed;
    }
    return NULL;
}

bool gsy_has_parent(int folder, const char *path) {
    return split_path(folder, path, &(struct stat){0}, &(const char *){NULL});
}

void gsy_set_inode(gsy_mirror *mirror, gsy_file *file, const struct stat *status) {
    if (!file->real) {
        file->real = gsy_heap_take(mirror->volume->heap, sizeof *file->real);
        *file->real = (gsy_real_file){.number = mirror->files.table.count + 2};
    }
    file->real->inode = status->st_ino;
    file->real->mode = status->st_mode;
    GSY_TABLE_ADD(&mirror->files, status->st_ino)->file = file;
}

gsy_file *gsy_add_file(gsy_mirror *mirror, const struct stat *status) {
    mode_t mode = status->st_mode;
    if (!S_ISREG(mode) && !S_ISDIR(mode) && !S_ISLNK(mode)) return NULL;
    gsy_file *file = gsy_new_file(mirror->volume, S_ISREG(mode)   ? GSY_PLAIN_FILE
                                                  : S_ISDIR(mode) ? GSY_FOLDER
                                                                  : GSY_SYMBOLIC_LINK);
    gsy_set_inode(mirror, file, status);
    return file;
}

gsy_file *gsy_write_entry_path(const gsy_entry *entry, char *path, size_t room) {
    char *start = path + room;
    *--start = 0;
    for (;; entry = entry->folder->entry) {
        size_t size = GSY_MIN(strlen(entry->name), (size_t)(start - path));
        start = memcpy(start - size, entry->name, size);
        if (!entry->folder->entry || !entry->folder->names || start == path) break;
        *--start = '/';
    }
    memmove(path, start, (size_t)(path + room - start));
    return entry->folder->names ? NULL : entry->folder;
}

bool gsy_is_too_deep(const gsy_entry *entry) {
    size_t size = 0; /* with a NUL */
    for (; entry; entry = entry->folder->names ? entry->folder->entry : NULL)
        size += strlen(entry->name) + 1;
    return size > GSY_INNER_PATH_LIMIT + 1;
}

/* tmpfs cannot zero a range, but it can punch a hole and fill it. */
long gsy_allocate_real(int descriptor, int mode, int64_t offset, int64_t size) {
    const int punches = FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE;
    if (mode & ~(punches | FALLOC_FL_ZERO_RANGE)) return -EOPNOTSUPP;
    long error = mode & FALLOC_FL_ZERO_RANGE
                     ? GSY_KERNEL(SYS_fallocate, descriptor, punches, offset, size)
                     : 0;
    return error
               ? error
               : GSY_KERNEL(SYS_fallocate, descriptor, mode & ~FALLOC_FL_ZERO_RANGE, offset, size);
}

bool gsy_is_misaligned(const gsy_file *file, uint64_t offset, const struct iovec *pieces,
                       size_t count, bool writes) {
    uint64_t bits = 0;
    for (const struct iovec *piece = pieces; piece < pieces + count; piece++)
        if (piece->iov_len) bits |= offset | piece->iov_len | (uintptr_t)piece->iov_base;
    return bits % GSY_DIRECT_ALIGNMENT && (writes || offset < file->contents.size);
}

bool gsy_awaits_write_back(const gsy_system_call *call, uint64_t *from, uint64_t *to) {
    const gsy_argument *given = call->arguments;
    *from = (uint64_t)given[1].value;
    *to = given[2].value ? *from + (uint64_t)given[2].value : UINT64_MAX;
    return given[3].value & SYNC_FILE_RANGE_WRITE && given[3].value & SYNC_FILE_RANGE_WAIT_AFTER;
}

long gsy_reopen(int descriptor, int flags) {
    char path[sizeof "/proc/self/fd/-2147483648"];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    return GSY_KERNEL(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC);
}

bool gsy_read_real_bytes(gsy_mirror *mirror, gsy_file *file, int readable, uint64_t from,
                         uint64_t to) {
    static char bytes[IMPORT_SIZE];
    for (long size; from < to; from += (uint64_t)size) {
        size = GSY_KERNEL(SYS_pread64, readable, bytes, GSY_MIN(sizeof bytes, to - from), from);
        if (size <= 0) return false;
        gsy_contents_write(mirror->volume->heap, &file->contents, from, bytes, (size_t)size);
    }
    return true;
}

/* ---- Stores. The program may take its own right to read away, so the view is a mapping apart. */

void gsy_open_view(gsy_real_file *real, int readable) {
    gsy_argument view = {
        GSY_KERNEL(SYS_mmap, NULL, GSY_FILE_PAGE_SIZE, PROT_READ, MAP_SHARED, readable)};
    real->view = view.pointer;
    real->view_size = view.value < 0 ? 0 : GSY_FILE_PAGE_SIZE;
}

bool gsy_extend_view(gsy_real_file *real, size_t size) {
    if (size <= real->view_size) return true;
    gsy_argument moved = {
        GSY_KERNEL(SYS_mremap, real->view, real->view_size, size, MREMAP_MAYMOVE)};
    if (moved.value < 0) return false;
    real->view = moved.pointer;
    real->view_size = size;
    return true;
}

static bool has_changed(const gsy_file *file, uint64_t from, uint64_t to) {
    return !gsy_contents_equal(&file->contents, from, file->real->view + from, to - from);
}

void gsy_find_stores(gsy_mirror *mirror, gsy_file *file, uint64_t from, uint64_t to,
                     void (*found)(gsy_mirror *mirror, gsy_file *file, uint64_t from,
                                   uint64_t to)) {
    size_t sector = GSY_MIN(mirror->volume->sector_size, GSY_FILE_PAGE_SIZE);
    uint64_t run = from;
    for (uint64_t at = from, next; at < to; at = next) {
        next = GSY_MIN(to, at + GSY_FILE_PAGE_SIZE);
        if (at % GSY_FILE_PAGE_SIZE || has_changed(file, at, next)) {
            next = GSY_MIN(to, at + sector);
            if (has_changed(file, at, next)) continue;
        }
        if (run < at) found(mirror, file, run, at);
        run = next;
    }
    if (run < to) found(mirror, file, run, to);
}
