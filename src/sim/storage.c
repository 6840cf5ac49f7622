/* A node's calls on its disk. */
#include "sim/storage.h"
#include "sim/trace.h"

#include <errno.h>

enum { SIM_FILE_SIZE_LIMIT = 1 << 30 };

void gsy_sim_format_disk(gsy_sim_node *node, size_t sector_size) {
    node->wiped_serial = node->disk.next_change.serial + 1;
    gsy_volume_init(&node->disk, &node->sim->heap, sector_size);
    node->disk.next_change.serial = node->wiped_serial;
    node->disk.reorders_data = true;
}

/* ---- Finding files */

/* Most nodes have a few files, which are found sooner without a hash. */
static gsy_entry *sim_entry(gsy_sim_node *node, const char *name) {
    enum { FEW_FILES = 8 };
    if (!name) gsy_misuse(node->sim->t, "the name of a simulated file is NULL");
    gsy_volume *disk = &node->disk;
    for (gsy_entry *entry = disk->entries; entry && disk->entry_count <= FEW_FILES;
         entry = entry->next)
        if (*entry->name == *name && strcmp(entry->name, name) == 0) return entry;
    return gsy_entry_of(disk, &disk->root, name, strlen(name));
}

/* Only a harsh crash loses a new file by itself. Any crash loses it with an earlier name. */
static gsy_file *open_sim_file(gsy_sim_node *node, const char *name) {
    gsy_entry *entry = sim_entry(node, name);
    if (GSY_LIKELY(entry->file)) return entry->file;
    gsy_file *file = gsy_new_file(&node->disk, GSY_PLAIN_FILE);
    if (node->disk.first || node->sim->config.harsh_crashes)
        gsy_change_names(&node->disk, entry, file, NULL, NULL);
    else
        gsy_set_entry(&node->disk, entry, file);
    return file;
}

static const gsy_file_contents *sim_contents(gsy_sim_node *node, const char *name) {
    static const gsy_file_contents none;
    const gsy_file *file = sim_entry(node, name)->file;
    return file ? &file->contents : &none;
}

static gsy_file *open_to_reach(gsy_sim_node *node, const char *name, size_t offset, size_t size) {
    gsy_file *file = open_sim_file(node, name);
    if (size > SIM_FILE_SIZE_LIMIT || offset > SIM_FILE_SIZE_LIMIT - size)
        gsy_misuse(node->sim->t, "the simulated file `%s` passed the limit of 1 GiB", name);
    return file;
}

/* ---- Files from setup */

void gsy_sim_put_file(gsy_sim *sim, int node, const char *file, const void *bytes, size_t size) {
    if (node < 0 || node >= sim->node_count)
        gsy_misuse(sim->t, "gsy_sim_put_file: there is no node %d", node);
    if (sim->has_begun || sim->nodes->installed)
        gsy_misuse(sim->t, "gsy_sim_put_file may be called only in .setup");
    if (!file || !*file) gsy_misuse(sim->t, "gsy_sim_put_file: the file has no name");
    gsy_sim_check_bytes(sim, __func__, bytes, size);
    gsy_sim_given_file *given = gsy_alloc(sim->t, sizeof *given),
                       **link = &sim->nodes[node].given_files;
    given->name = memcpy(gsy_alloc(sim->t, strlen(file) + 1), file, strlen(file) + 1);
    given->bytes = size ? memcpy(gsy_alloc(sim->t, size), bytes, size) : "";
    given->size = size;
    while (*link)
        link = &(*link)->next;
    *link = given;
}

void gsy_sim_install_files(gsy_sim_node *node) {
    for (const gsy_sim_given_file *given = node->given_files; given; given = given->next) {
        gsy_file *file = gsy_new_file(&node->disk, GSY_PLAIN_FILE);
        gsy_set_entry(&node->disk, sim_entry(node, given->name), file);
        if (given->size)
            gsy_contents_write(&node->sim->heap, &file->contents, 0, given->bytes, given->size);
    }
}

/* ---- Faults */

/* A crash may undo the write that it follows. A kill cannot, so it comes first under half of the
 * seeds. The time has no say, so that shrinking can move the step. */
static bool strikes_before_write(const gsy_sim_node *node) {
    return node->armed_by == GSY_SIM_KILL_AT_WRITE && node->writes_left <= 1 &&
           gsy_hash(node->sim->seed_key, (uint64_t)node->id) >> 63;
}

/* An armed node goes down at the write that it waits for, or just before the sync. It must not run
 * on: it could tell the checks of things that never happened. */
bool gsy_sim_is_struck(gsy_sim_node *node, gsy_disk_moment moment) {
    if (!node->armed || (moment == GSY_BEFORE_WRITE && !strikes_before_write(node))) return false;
    bool is_write = moment != GSY_BEFORE_SYNC;
    bool strikes = node->writes_left ? !--node->writes_left : is_write;
    if (is_write || strikes) node->sim->wrote_armed |= 1U << node->armed_by;
    if (!strikes) return false;
    node->sim->running = NULL;
    node->sim->stopping = node;
    return true;
}

static inline void risk_strike(gsy_sim_node *node, gsy_disk_moment moment) {
    if (GSY_UNLIKELY(node->armed) && gsy_sim_is_struck(node, moment)) gsy_cut_power(node->sim->t);
}

static GSY_COLD int fail_disk_call(gsy_sim_node *node, gsy_sim_kind step, const char *name) {
    node->sim->had_disk_error = true;
    GSY_SIM_TRACE(node->sim, GSY_SIM_DISK_ERROR, node->id, GSY_SIM_NOBODY, step, name);
    return step == GSY_SIM_FILL_DISK ? ENOSPC : EIO;
}

/* Counts a call toward the error that such a step has in store. */
static inline int risk_disk_error(gsy_sim_node *node, gsy_sim_kind step, const char *name) {
    uint32_t *left = &node->disk_faults.calls_left[step - GSY_SIM_READ_ERROR];
    if (GSY_LIKELY(!*left) || node->installing) return 0;
    return --*left ? 0 : fail_disk_call(node, step, name);
}

int gsy_sim_risk_disk_error(gsy_sim_node *node, gsy_sim_kind step, const char *name) {
    return risk_disk_error(node, step, name);
}

GSY_COLD int gsy_sim_risk_full_disk(gsy_sim_node *node, const gsy_file *file, uint64_t offset,
                                    uint64_t end) {
    if (node->installing) return 0;
    node->sim->wrote_to_full_disk = true;
    bool needs_room = end > file->contents.size;
    for (gsy_extent extent; offset < end && !needs_room; offset += extent.size) {
        extent = gsy_extent_at(&file->contents, offset, end);
        needs_room = !extent.bytes;
    }
    return needs_room ? fail_disk_call(node, GSY_SIM_FILL_DISK, gsy_sim_name_of_file(file)) : 0;
}

/* How much of a write is done before it fails: nothing, or up to a boundary between sectors. */
static GSY_COLD size_t size_before_error(gsy_sim_node *node, size_t offset, size_t size) {
    size_t sector = node->disk.sector_size;
    uint64_t first = offset / sector + 1, last = (offset + size - 1) / sector;
    uint64_t bits = gsy_sim_random_bits(node, GSY_FOR_CRASH, 0);
    return first > last || bits % 2 ? 0 : gsy_sim_between(bits, first, last) * sector - offset;
}

int gsy_sim_disk_error(const gsy_sim *sim) { return gsy_sim_caller(sim, __func__)->disk_error; }

/* ---- Contents */

size_t gsy_sim_file_size(gsy_sim *sim, const char *file) {
    return sim_contents(gsy_sim_caller(sim, __func__), file)->size;
}

size_t gsy_sim_read(gsy_sim *sim, const char *file, size_t offset, void *bytes, size_t size) {
    gsy_sim_node *node = gsy_sim_caller(sim, __func__);
    const gsy_file_contents *opened = sim_contents(node, file);
    size = offset < opened->size ? GSY_MIN(size, opened->size - offset) : 0;
    gsy_sim_check_bytes(sim, __func__, bytes, size);
    node->disk_error = size && sim->running ? risk_disk_error(node, GSY_SIM_READ_ERROR, file) : 0;
    if (GSY_UNLIKELY(node->disk_error)) return 0;
    gsy_contents_read(opened, offset, bytes, size);
    return size;
}

/* The node that makes a call, which has not failed yet; or NULL if the call is to do nothing. */
static inline gsy_sim_node *begin_disk_call(gsy_sim *sim, const char *function) {
    gsy_sim_node *node = gsy_sim_caller(sim, function);
    if (GSY_UNLIKELY(node->is_program))
        gsy_misuse(sim->t, "%s: only its program may change the files of node %d", function,
                   node->id);
    node->disk_error = 0;
    return sim->running;
}

int gsy_sim_write(gsy_sim *sim, const char *file, size_t offset, const void *bytes, size_t size) {
    gsy_sim_node *node = begin_disk_call(sim, __func__);
    if (!node || !size) return 0;
    gsy_sim_check_bytes(sim, __func__, bytes, size);
    gsy_file *opened = open_to_reach(node, file, offset, size);
    risk_strike(node, GSY_BEFORE_WRITE);
    int error = risk_disk_error(node, GSY_SIM_WRITE_ERROR, file);
    if (GSY_UNLIKELY(node->disk_faults.is_full) && !error)
        error = gsy_sim_risk_full_disk(node, opened, offset, offset + size);
    if (GSY_UNLIKELY(error)) {
        node->disk_error = error;
        size = size_before_error(node, offset, size);
        if (!size) return error;
    }
    gsy_begin_write(&node->disk, opened, offset, size);
    gsy_contents_write(&sim->heap, &opened->contents, offset, bytes, size);
    GSY_SIM_TRACE(sim, GSY_SIM_WRITE, node->id, GSY_SIM_NOBODY, (int64_t)offset, file, bytes, size);
    risk_strike(node, GSY_AFTER_WRITE);
    return error;
}

int gsy_sim_truncate(gsy_sim *sim, const char *file, size_t size) {
    gsy_sim_node *node = begin_disk_call(sim, __func__);
    if (!node) return 0;
    gsy_file *opened = open_to_reach(node, file, size, 0);
    risk_strike(node, GSY_BEFORE_WRITE);
    node->disk_error = risk_disk_error(node, GSY_SIM_WRITE_ERROR, file);
    if (node->disk_error) return node->disk_error;
    gsy_resize_file(&node->disk, opened, size);
    GSY_SIM_TRACE(sim, GSY_SIM_TRUNCATE, node->id, GSY_SIM_NOBODY, (int64_t)size, file);
    risk_strike(node, GSY_AFTER_WRITE);
    return 0;
}

/* ---- Names */

/* With no `to`, it removes the file. */
static int move_sim_file(gsy_sim_node *node, gsy_entry *from, gsy_entry *to) {
    if (!from->file) return ENOENT;
    if (from == to) return 0;
    risk_strike(node, GSY_BEFORE_WRITE);
    int error = risk_disk_error(node, GSY_SIM_WRITE_ERROR, from->name);
    if (error) return error;
    gsy_change_names(&node->disk, from, NULL, to, to ? from->file : NULL);
    GSY_SIM_TRACE(node->sim, to ? GSY_SIM_RENAME : GSY_SIM_REMOVE, node->id, GSY_SIM_NOBODY, 0,
                  from->name, to ? to->name : NULL, to ? strlen(to->name) : 0);
    risk_strike(node, GSY_AFTER_WRITE);
    return 0;
}

int gsy_sim_rename(gsy_sim *sim, const char *file, const char *new_name) {
    gsy_sim_node *node = begin_disk_call(sim, __func__);
    if (!node) return 0;
    gsy_entry *from = sim_entry(node, file);
    return node->disk_error = move_sim_file(node, from, sim_entry(node, new_name));
}

int gsy_sim_remove(gsy_sim *sim, const char *file) {
    gsy_sim_node *node = begin_disk_call(sim, __func__);
    if (!node) return 0;
    return node->disk_error = move_sim_file(node, sim_entry(node, file), NULL);
}

/* ---- Syncs, of a file or the folder */

static int sync_sim_file(gsy_sim_node *node, gsy_file *file, uint64_t serial, bool may_fail) {
    int error =
        may_fail ? risk_disk_error(node, GSY_SIM_SYNC_ERROR, gsy_sim_name_of_file(file)) : 0;
    if (GSY_UNLIKELY(error)) {
        gsy_drop_unsynced(&node->disk, file, 0, UINT64_MAX, serial);
        return error;
    }
    gsy_sync_data(&node->disk, file, serial);
    if (file->unsynced_names || gsy_is_folder(file))
        gsy_sync_names(&node->disk, file, false, serial);
    return 0;
}

/* A crash since it began has settled all that it covers. After gsy_sim_halt, it goes on unseen. */
void gsy_sim_finish_sync(gsy_sim_node *node, gsy_sim_pending *sync) {
    if (sync->serial < node->wiped_serial) return;
    sync->has_failed =
        sync_sim_file(node, sync->file, sync->serial, sync->life == node->process.life);
}

static void begin_sim_sync(gsy_sim_node *node, gsy_file *file, uint64_t tag) {
    gsy_sim *sim = node->sim;
    gsy_sim_pending *pending = gsy_sim_pending_new(node, GSY_SIM_SYNCED, tag, 0);
    pending->file = file;
    pending->serial = node->disk.next_change.serial;
    uint64_t takes_ms = gsy_sim_between(gsy_sim_random_bits(node, GSY_FOR_SYNC, 0),
                                        sim->config.sync_min_ms, sim->config.sync_max_ms);
    node->last_sync_ms = GSY_MAX(node->last_sync_ms, sim->queue.now_ms + takes_ms);
    gsy_sim_schedule(sim, pending, node->last_sync_ms);
    GSY_SIM_TRACE(sim, GSY_SIM_SYNC, node->id, GSY_SIM_NOBODY, (int64_t)tag,
                  gsy_sim_name_of_file(file));
}

/* The node that may begin a sync, or NULL if the call is to do nothing. */
static gsy_sim_node *syncing_node(gsy_sim *sim, const char *function) {
    gsy_sim_node *node = gsy_sim_actor(sim, function);
    if (!node) return NULL;
    if (!sim->system.synced) gsy_misuse(sim->t, "%s: the system has no .synced", function);
    risk_strike(node, GSY_BEFORE_SYNC);
    return node;
}

void gsy_sim_sync(gsy_sim *sim, const char *file, uint64_t tag) {
    gsy_sim_node *node = syncing_node(sim, __func__);
    if (node) begin_sim_sync(node, open_sim_file(node, file), tag);
}

void gsy_sim_sync_folder(gsy_sim *sim, uint64_t tag) {
    gsy_sim_node *node = syncing_node(sim, __func__);
    if (node) begin_sim_sync(node, &node->disk.root, tag);
}

static int sync_at_once(gsy_sim_node *node, gsy_file *file) {
    risk_strike(node, GSY_BEFORE_SYNC);
    node->disk_error = sync_sim_file(node, file, UINT64_MAX, true);
    GSY_SIM_TRACE(node->sim, GSY_SIM_SYNCED, node->id, GSY_SIM_NOBODY, 0,
                  gsy_sim_name_of_file(file),
                  .reason = node->disk_error ? GSY_SIM_FAILED : GSY_SIM_NO_REASON);
    return node->disk_error;
}

int gsy_sim_sync_now(gsy_sim *sim, const char *file) {
    gsy_sim_node *node = begin_disk_call(sim, __func__);
    return node ? sync_at_once(node, open_sim_file(node, file)) : 0;
}

int gsy_sim_sync_folder_now(gsy_sim *sim) {
    gsy_sim_node *node = begin_disk_call(sim, __func__);
    return node ? sync_at_once(node, &node->disk.root) : 0;
}
