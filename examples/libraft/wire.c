/* libraft's messages, entries and snapshots as bytes. Everything is written as 64-bit words, so no
 * pointer or padding gets into a message or a file. What is taken belongs to libraft. */
#include "adapter.h"

#include <inttypes.h>
#include <string.h>

enum { WORD = sizeof(uint64_t), SMALL = 512 };

static char *put_word(char *to, uint64_t word) {
    memcpy(to, &word, WORD);
    return to + WORD;
}

static uint64_t take_word(const char **from) {
    uint64_t word;
    memcpy(&word, *from, WORD);
    *from += WORD;
    return word;
}

static size_t padded(size_t size) { return (size + WORD - 1) / WORD * WORD; }

static char *put_buffer(char *to, const struct raft_buffer *buffer) {
    to = put_word(to, buffer->len);
    if (!buffer->len) return to;
    put_word(to + padded(buffer->len) - WORD, 0);
    memcpy(to, buffer->base, buffer->len);
    return to + padded(buffer->len);
}

/* libraft wants each server to have an address of its own. */
const char *server_address(raft_id id) {
    static const char *const addresses[SERVER_LIMIT] = {"a", "b", "c", "d", "e",
                                                        "f", "g", "h", "i"};
    return addresses[id - 1];
}

/* ---- Entries */

size_t entries_size(const struct raft_entry *entries, size_t count) {
    size_t size = count * 3 * WORD;
    for (size_t i = 0; i < count; i++)
        size += padded(entries[i].buf.len);
    return size;
}

char *put_entries(char *to, const struct raft_entry *entries, size_t count) {
    for (size_t i = 0; i < count; i++)
        to = put_buffer(put_word(put_word(to, entries[i].term), entries[i].type), &entries[i].buf);
    return to;
}

/* libraft frees the array, and one batch that all the entries point into. */
struct raft_entry *take_entries(const char *from, size_t size, size_t count) {
    if (!count) return NULL;
    struct raft_entry *entries = raft_malloc(count * sizeof *entries);
    char *batch = memcpy(raft_malloc(size), from, size);
    from = batch;
    for (struct raft_entry *entry = entries; entry < entries + count; entry++) {
        entry->term = take_word(&from);
        entry->type = (unsigned short)take_word(&from);
        entry->buf.len = take_word(&from);
        entry->buf.base = batch + (from - batch);
        entry->batch = batch;
        from += padded(entry->buf.len);
    }
    return entries;
}

/* ---- Snapshots. This state machine's have one buffer. */

size_t snapshot_size(const struct raft_snapshot *snapshot) {
    return (5 + 2 * (size_t)snapshot->configuration.n) * WORD + padded(snapshot->bufs[0].len);
}

void put_snapshot(char *to, const struct raft_snapshot *snapshot) {
    const struct raft_configuration *servers = &snapshot->configuration;
    to = put_word(put_word(to, snapshot->index), snapshot->term);
    to = put_word(put_word(to, snapshot->configuration_index), servers->n);
    for (unsigned i = 0; i < servers->n; i++)
        to = put_word(put_word(to, servers->servers[i].id), (uint64_t)servers->servers[i].role);
    put_buffer(to, &snapshot->bufs[0]);
}

/* `snapshot->bufs` must point to room for one. */
void take_snapshot(const char *from, struct raft_snapshot *snapshot) {
    snapshot->index = take_word(&from);
    snapshot->term = take_word(&from);
    snapshot->configuration_index = take_word(&from);
    raft_configuration_init(&snapshot->configuration);
    for (uint64_t left = take_word(&from); left; left--) {
        raft_id id = take_word(&from);
        raft_configuration_add(&snapshot->configuration, id, server_address(id),
                               (int)take_word(&from));
    }
    size_t size = take_word(&from);
    snapshot->bufs[0] = (struct raft_buffer){memcpy(raft_malloc(size), from, size), size};
    snapshot->n_bufs = 1;
}

/* ---- Messages: a head with the type, the term and up to four numbers, then any body */

struct head {
    uint64_t type, term, a, b, c, d;
};

static struct head head_of(const struct raft_message *m) {
    const struct raft_append_entries *append = &m->append_entries;
    const struct raft_append_entries_result *appended = &m->append_entries_result;
    const struct raft_request_vote *ask = &m->request_vote;
    const struct raft_request_vote_result *vote = &m->request_vote_result;
    const struct raft_timeout_now *hurry = &m->timeout_now;
    switch (m->type) {
    case RAFT_IO_APPEND_ENTRIES:
        return (struct head){m->type,
                             append->term,
                             append->prev_log_index,
                             append->prev_log_term,
                             append->leader_commit,
                             append->n_entries};
    case RAFT_IO_APPEND_ENTRIES_RESULT:
        return (struct head){m->type, appended->term, appended->last_log_index,
                             .b = appended->rejected};
    case RAFT_IO_REQUEST_VOTE:
        return (struct head){
            m->type,      ask->term, ask->last_log_index, ask->last_log_term, ask->disrupt_leader,
            ask->pre_vote};
    case RAFT_IO_REQUEST_VOTE_RESULT:
        return (struct head){m->type, vote->term, vote->vote_granted, .b = vote->pre_vote};
    case RAFT_IO_TIMEOUT_NOW:
        return (struct head){m->type, hurry->term, hurry->last_log_index,
                             .b = hurry->last_log_term};
    default: return (struct head){m->type, .term = m->install_snapshot.term};
    }
}

static void send_snapshot(struct server *server, const struct raft_message *message) {
    const struct raft_install_snapshot *install = &message->install_snapshot;
    struct raft_buffer data = install->data;
    struct raft_snapshot snapshot = {
        install->last_index, install->last_term, install->conf, install->conf_index, &data, 1};
    struct head head = head_of(message);
    size_t size = sizeof head + snapshot_size(&snapshot);
    char *bytes = memcpy(raft_malloc(size), &head, sizeof head);
    put_snapshot(bytes + sizeof head, &snapshot);
    gsy_sim_send(server->sim, (int)message->server_id - 1, bytes, size);
    raft_free(bytes);
}

void send_message(struct server *server, const struct raft_message *message) {
    if (message->type == RAFT_IO_INSTALL_SNAPSHOT) {
        send_snapshot(server, message);
        return;
    }
    struct head head = head_of(message);
    size_t count = message->type == RAFT_IO_APPEND_ENTRIES ? head.d : 0;
    const struct raft_entry *entries = count ? message->append_entries.entries : NULL;
    size_t size = sizeof head + entries_size(entries, count);
    char small[SMALL], *bytes = size <= SMALL ? small : raft_malloc(size);
    memcpy(bytes, &head, sizeof head);
    put_entries(bytes + sizeof head, entries, count);
    gsy_sim_send(server->sim, (int)message->server_id - 1, bytes, size);
    if (bytes != small) raft_free(bytes);
}

static struct raft_install_snapshot take_installation(raft_term term, const char *body) {
    struct raft_buffer data;
    struct raft_snapshot s = {.bufs = &data};
    take_snapshot(body, &s);
    return (struct raft_install_snapshot){
        term, s.index, s.term, s.configuration, s.configuration_index, data};
}

void take_message(const char *bytes, size_t size, int from, struct raft_message *message) {
    struct head h;
    memcpy(&h, bytes, sizeof h);
    message->type = (unsigned short)h.type;
    message->server_id = (raft_id)from + 1;
    message->server_address = server_address(message->server_id);
    switch (h.type) {
    case RAFT_IO_APPEND_ENTRIES:
        message->append_entries = (struct raft_append_entries){
            h.term,       h.a, h.b, h.c, take_entries(bytes + sizeof h, size - sizeof h, h.d),
            (unsigned)h.d};
        break;
    case RAFT_IO_APPEND_ENTRIES_RESULT:
        message->append_entries_result = (struct raft_append_entries_result){h.term, h.b, h.a};
        break;
    case RAFT_IO_REQUEST_VOTE:
        message->request_vote =
            (struct raft_request_vote){h.term, message->server_id, h.a, h.b, h.c, h.d};
        break;
    case RAFT_IO_REQUEST_VOTE_RESULT:
        message->request_vote_result =
            (struct raft_request_vote_result){h.term, h.a, (raft_tribool)h.b};
        break;
    case RAFT_IO_TIMEOUT_NOW:
        message->timeout_now = (struct raft_timeout_now){h.term, h.a, h.b};
        break;
    default: message->install_snapshot = take_installation(h.term, bytes + sizeof h);
    }
}

void describe_message(FILE *out, const void *bytes, size_t size, void *data) {
    (void)data;
    struct head h;
    memcpy(&h, bytes, sizeof h);
    fprintf(out, "term %" PRIu64 ", ", h.term);
    if (h.type == RAFT_IO_APPEND_ENTRIES)
        fprintf(out,
                "append %" PRIu64 " after index %" PRIu64 " of term %" PRIu64 ", commit %" PRIu64,
                h.d, h.a, h.b, h.c);
    else if (h.type == RAFT_IO_APPEND_ENTRIES_RESULT)
        fprintf(out, "%s, last index %" PRIu64, h.b ? "rejected" : "appended", h.a);
    else if (h.type == RAFT_IO_REQUEST_VOTE)
        fprintf(out, "vote for me: last index %" PRIu64 " of term %" PRIu64, h.a, h.b);
    else if (h.type == RAFT_IO_REQUEST_VOTE_RESULT)
        fputs(h.a ? "vote granted" : "vote denied", out);
    else if (h.type == RAFT_IO_INSTALL_SNAPSHOT)
        fprintf(out, "a snapshot of %zu bytes", size - sizeof h);
    else
        fputs("time out now", out);
}
