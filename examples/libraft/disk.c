/* libraft's storage, on two simulated files that only grow: "vote" and "log". Each is a series of
 * records with checksums, read back as far as the first that is torn or missing.
 *
 * Appends, truncations and snapshots are all records of the log, so they take effect in the order
 * libraft asked for them, and a request completes only once it and all before it are synced. */
#include "adapter.h"

#include <string.h>

enum record_type { VOTE = 1, ENTRIES, TRUNCATION, SNAPSHOT };

/* a and b: the term and the vote; the number of entries; the first index cut; the trailing count */
struct record {
    uint64_t checksum, type, size, a, b;
    char body[];
};

static uint64_t checksum_of(const struct record *record) {
    uint64_t sum = 1, word;
    for (size_t at = sizeof sum; at < sizeof *record + record->size; at += sizeof word) {
        memcpy(&word, (const char *)record + at, sizeof word);
        sum = (sum ^ word ^ sum >> 32) * 0x9e3779b97f4a7c15U;
    }
    return sum;
}

static struct record *new_record(enum record_type type, size_t size, uint64_t a, uint64_t b) {
    struct record *record = raft_malloc(sizeof *record + size);
    *record = (struct record){0, type, size, a, b};
    return record;
}

static void write_record(struct server *server, struct record *record) {
    size_t *end = record->type == VOTE ? &server->vote_end : &server->log_end;
    record->checksum = checksum_of(record);
    gsy_sim_write(server->sim, record->type == VOTE ? "vote" : "log", *end, record,
                  sizeof *record + record->size);
    *end += sizeof *record + record->size;
    raft_free(record);
}

/* Returns NULL if there is no whole record there. */
static struct record *read_record(struct server *server, const char *file, size_t at) {
    struct record head;
    if (gsy_sim_read(server->sim, file, at, &head, sizeof head) < sizeof head) return NULL;
    if (head.size > gsy_sim_file_size(server->sim, file) - at - sizeof head || head.size % 8)
        return NULL;
    struct record *record = raft_malloc(sizeof head + head.size);
    gsy_sim_read(server->sim, file, at, record, sizeof head + head.size);
    if (record->checksum == checksum_of(record)) return record;
    raft_free(record);
    return NULL;
}

/* Whole records may lie beyond a hole, and must not come back once it is filled. */
static void cut_tail(struct server *server, const char *file, size_t end) {
    if (gsy_sim_file_size(server->sim, file) > end) gsy_sim_truncate(server->sim, file, end);
    gsy_sim_sync_now(server->sim, file);
}

/* ---- The term and the vote, which must be durable on return */

static int set_vote(struct raft_io *io, raft_id candidate) {
    struct server *server = io->impl;
    write_record(server, new_record(VOTE, 0, server->term, candidate));
    gsy_sim_sync_now(server->sim, "vote");
    return 0;
}

static int set_term(struct raft_io *io, raft_term term) {
    struct server *server = io->impl;
    server->term = term;
    return set_vote(io, 0);
}

/* ---- Requests that complete later */

static void await_sync(struct server *server, struct pending request) {
    struct pending *pending = raft_malloc(sizeof *pending);
    *pending = request;
    *(server->first_pending ? &server->last_pending->next : &server->first_pending) = pending;
    server->last_pending = pending;
    gsy_sim_sync(server->sim, "log", 0);
}

static void write_entries(struct server *server, const struct raft_entry *entries, size_t count) {
    struct record *record = new_record(ENTRIES, entries_size(entries, count), count, 0);
    put_entries(record->body, entries, count);
    write_record(server, record);
}

static int append(struct raft_io *io, struct raft_io_append *request,
                  const struct raft_entry entries[], unsigned count, raft_io_append_cb done) {
    request->cb = done;
    write_entries(io->impl, entries, count);
    await_sync(io->impl, (struct pending){.type = APPEND, .append = request});
    return 0;
}

static int truncate_log(struct raft_io *io, raft_index index) {
    write_record(io->impl, new_record(TRUNCATION, 0, index, 0));
    return 0;
}

static int snapshot_put(struct raft_io *io, unsigned trailing, struct raft_io_snapshot_put *request,
                        const struct raft_snapshot *snapshot, raft_io_snapshot_put_cb done) {
    struct server *server = io->impl;
    struct record *record =
        new_record(SNAPSHOT, snapshot_size(snapshot), trailing, snapshot->index);
    put_snapshot(record->body, snapshot);
    server->snapshot_at = server->log_end;
    write_record(server, record);
    request->cb = done;
    await_sync(server, (struct pending){.type = SNAPSHOT_PUT, .put = request});
    return 0;
}

static int snapshot_get(struct raft_io *io, struct raft_io_snapshot_get *request,
                        raft_io_snapshot_get_cb done) {
    request->cb = done;
    await_sync(io->impl, (struct pending){.type = SNAPSHOT_GET, .get = request});
    return 0;
}

/* The log starts with the configuration, so no snapshot is at offset 0. */
static struct raft_snapshot *read_snapshot(struct server *server) {
    if (!server->snapshot_at) return NULL;
    struct record *record = read_record(server, "log", server->snapshot_at);
    struct raft_snapshot *snapshot = raft_malloc(sizeof *snapshot);
    snapshot->bufs = raft_malloc(sizeof *snapshot->bufs);
    take_snapshot(record->body, snapshot);
    raft_free(record);
    return snapshot;
}

void complete_disk_request(struct server *server) {
    struct pending request = *server->first_pending;
    raft_free(server->first_pending);
    server->first_pending = request.next;
    switch (request.type) {
    case APPEND: request.append->cb(request.append, 0); break;
    case SNAPSHOT_PUT: request.put->cb(request.put, 0); break;
    case SNAPSHOT_GET: request.get->cb(request.get, read_snapshot(server), 0); break;
    }
}

/* ---- Starting */

static int bootstrap(struct raft_io *io, const struct raft_configuration *configuration) {
    struct server *server = io->impl;
    struct raft_entry entry = {.term = 1, .type = RAFT_CHANGE};
    if (gsy_sim_file_size(server->sim, "vote")) return RAFT_CANTBOOTSTRAP;
    int status = raft_configuration_encode(configuration, &entry.buf);
    if (status) return status;
    write_entries(server, &entry, 1);
    gsy_sim_sync_now(server->sim, "log");
    raft_free(entry.buf.base);
    return set_term(io, 1);
}

/* The log as its records are replayed. The entries' batches last until the node crashes. */
struct replayed {
    struct raft_entry *entries;
    size_t count;
    raft_index first;
};

static void replay_entries(struct replayed *log, const struct record *record) {
    struct raft_entry *added = take_entries(record->body, record->size, record->a);
    log->entries = raft_realloc(log->entries, (log->count + record->a) * sizeof *added);
    memcpy(log->entries + log->count, added, record->a * sizeof *added);
    log->count += record->a;
    raft_free(added);
}

static void replay_record(struct server *server, struct replayed *log,
                          const struct record *record) {
    if (record->type == ENTRIES) {
        replay_entries(log, record);
    } else if (record->type == TRUNCATION) {
        if (record->a < log->first + log->count) log->count = record->a - log->first;
    } else {
        server->snapshot_at = server->log_end;
        if (!record->a) *log = (struct replayed){log->entries, 0, record->b + 1};
    }
}

static int load(struct raft_io *io, raft_term *term, raft_id *vote, struct raft_snapshot **snapshot,
                raft_index *first, struct raft_entry *entries[], size_t *count) {
    struct server *server = io->impl;
    struct replayed log = {.first = 1};
    struct record *record;
    server->vote_end = server->log_end = 0;
    *vote = 0;
    for (; (record = read_record(server, "vote", server->vote_end)); raft_free(record)) {
        server->term = record->a;
        *vote = record->b;
        server->vote_end += sizeof *record;
    }
    for (; (record = read_record(server, "log", server->log_end)); raft_free(record)) {
        replay_record(server, &log, record);
        server->log_end += sizeof *record + record->size;
    }
    cut_tail(server, "vote", server->vote_end);
    cut_tail(server, "log", server->log_end);

    size_t size = entries_size(log.entries, log.count);
    char *packed = raft_malloc(size);
    put_entries(packed, log.entries, log.count);
    *entries = take_entries(packed, size, log.count);
    raft_free(packed);
    raft_free(log.entries);
    *term = server->term;
    *snapshot = read_snapshot(server);
    *first = log.first;
    *count = log.count;
    return 0;
}

void connect_disk(struct raft_io *io) {
    io->bootstrap = bootstrap;
    io->load = load;
    io->set_term = set_term;
    io->set_vote = set_vote;
    io->append = append;
    io->truncate = truncate_log;
    io->snapshot_put = snapshot_put;
    io->snapshot_get = snapshot_get;
}
