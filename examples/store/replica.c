#include "replica.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { RETRY_MS = 100, REPLICA_LIMIT = 32 };

/* Versions are ordered by counter, then by the request that wrote them. */
struct version {
    uint32_t key, counter, writer;
    int32_t value;
};

enum message_type { QUERY, FOUND, STORE, STORED };

struct message {
    uint32_t type, request;
    struct version version;
};

struct record {
    struct version version;
    uint32_t checksum;
};

/* A command that this replica is serving. `round` is what it sends until a majority replies. */
struct operation {
    struct operation *next;
    struct command command;
    struct message round;
    uint32_t voters, votes;
};

struct replica {
    struct version newest[KEYS];
    struct operation *operations;
};

static bool has(gsy_sim_node *node, enum bug bug) {
    return *(const enum bug *)gsy_sim_data(gsy_sim_of(node)) == bug;
}

struct command parse_command(const char *text) {
    char *end;
    struct command command = {.is_put = *text == 'p'};
    command.key = (int)(strtoul(text + strcspn(text, " "), &end, 10) % KEYS);
    command.value = (int)strtol(end, NULL, 10);
    return command;
}

static bool keep_if_newer(struct version *kept, struct version other) {
    bool newer = other.counter != kept->counter ? other.counter > kept->counter
                                                : other.writer > kept->writer;
    if (newer) *kept = other;
    return newer;
}

/* ---- Storage: a log of versions. A crash may leave torn records and holes in it. */

static uint32_t checksum_of(struct version v) {
    return ((((v.key + 1) * 2654435761U ^ v.counter) * 2654435761U ^ v.writer) * 2654435761U ^
            (uint32_t)v.value) *
           2654435761U;
}

static void persist(gsy_sim_node *node, struct version version) {
    if (has(node, COUNTER_NOT_PERSISTED)) version.counter = 0;
    struct record record = {version, checksum_of(version)};
    size_t records = (gsy_sim_file_size(node, "log") + sizeof record - 1) / sizeof record;
    gsy_sim_write(node, "log", records * sizeof record, &record, sizeof record);
}

static void on_start(gsy_sim_node *node, void *self) {
    struct replica *replica = self;
    struct record record;
    for (size_t at = 0; gsy_sim_read(node, "log", at, &record, sizeof record) == sizeof record;
         at += sizeof record)
        if (record.checksum == checksum_of(record.version) || has(node, TORN_RECORD_TRUSTED))
            keep_if_newer(&replica->newest[record.version.key % KEYS], record.version);
}

/* ---- Replying to another replica's rounds */

static void reply(gsy_sim_node *node, int to, struct message message) {
    gsy_sim_send(node, to, &message, sizeof message);
}

/* Even a version that is already here may not be durable yet, so every reply waits for a sync. */
static void store(gsy_sim_node *node, struct replica *replica, int from, struct message message) {
    if (keep_if_newer(&replica->newest[message.version.key], message.version))
        persist(node, message.version);
    gsy_sim_sync(node, "log", (uint64_t)message.request * REPLICA_LIMIT + (uint64_t)from);
    if (has(node, ANSWER_BEFORE_SYNC))
        reply(node, from, (struct message){STORED, .request = message.request});
}

static void on_synced(gsy_sim_node *node, void *self, uint64_t tag) {
    (void)self;
    reply(node, (int)(tag % REPLICA_LIMIT),
          (struct message){STORED, .request = (uint32_t)(tag / REPLICA_LIMIT)});
}

/* ---- Serving commands */

static struct operation **link_to(struct replica *replica, uint64_t request) {
    struct operation **link = &replica->operations;
    while (*link && (*link)->round.request != request)
        link = &(*link)->next;
    return link;
}

static void broadcast(gsy_sim_node *node, const struct message *message) {
    for (int to = 0; to < gsy_sim_node_count(gsy_sim_of(node)); to++)
        gsy_sim_send(node, to, message, sizeof *message);
}

static void begin_round(gsy_sim_node *node, struct operation *operation, enum message_type type) {
    operation->round.type = type;
    operation->voters = operation->votes = 0;
    broadcast(node, &operation->round);
    gsy_sim_set_timer(node, operation->round.request, RETRY_MS);
}

static void on_timer(gsy_sim_node *node, void *self, uint64_t request) {
    broadcast(node, &(*link_to(self, request))->round);
    if (!has(node, LOST_RETRY)) gsy_sim_set_timer(node, request, RETRY_MS);
}

static void answer_value(gsy_sim_node *node, uint64_t request, int32_t value) {
    char text[16];
    gsy_sim_answer(node, request, text, (size_t)snprintf(text, sizeof text, "%" PRId32, value));
}

static void on_command(gsy_sim_node *node, void *self, uint64_t request, const char *text,
                       size_t size) {
    (void)size;
    struct replica *replica = self;
    struct command command = parse_command(text);
    if (!command.is_put && has(node, STALE_READ)) {
        answer_value(node, request, replica->newest[command.key].value);
        return;
    }
    struct operation *operation = gsy_sim_alloc(node, sizeof *operation);
    operation->next = replica->operations;
    operation->command = command;
    operation->round.request = (uint32_t)request;
    operation->round.version.key = (uint32_t)command.key;
    replica->operations = operation;
    begin_round(node, operation, QUERY);
}

static void conclude(gsy_sim_node *node, struct operation **link) {
    struct operation *operation = *link;
    if (operation->command.is_put)
        gsy_sim_answer(node, operation->round.request, "ok", 2);
    else
        answer_value(node, operation->round.request, operation->round.version.value);
    gsy_sim_cancel_timer(node, operation->round.request);
    *link = operation->next;
    gsy_sim_release(node, operation);
}

static void count_reply(gsy_sim_node *node, struct replica *replica, int from,
                        struct message message) {
    struct operation **link = link_to(replica, message.request), *operation = *link;
    if (!operation || operation->round.type != (message.type == FOUND ? QUERY : STORE)) return;
    if (operation->voters & 1U << from && !has(node, DUPLICATE_COUNTED)) return;
    operation->voters |= 1U << from;
    struct version *version = &operation->round.version;
    if (message.type == FOUND) keep_if_newer(version, message.version);
    if ((int)++operation->votes <= gsy_sim_node_count(gsy_sim_of(node)) / 2) return;

    if (message.type == STORED || (!operation->command.is_put && has(node, NO_WRITE_BACK))) {
        conclude(node, link);
        return;
    }
    if (operation->command.is_put)
        *version = (struct version){version->key, version->counter + 1, message.request + 1,
                                    operation->command.value};
    begin_round(node, operation, STORE);
}

static void on_message(gsy_sim_node *node, void *self, int from, const void *bytes, size_t size) {
    struct replica *replica = self;
    struct message message;
    memcpy(&message, bytes, size);
    if (message.type == QUERY)
        reply(node, from,
              (struct message){FOUND, message.request, replica->newest[message.version.key]});
    else if (message.type == STORE)
        store(node, replica, from, message);
    else
        count_reply(node, replica, from, message);
}

static void write_message(FILE *out, const void *bytes, size_t size) {
    static const char *const names[] = {"query", "found", "store", "stored"};
    const struct message *message = bytes;
    (void)size;
    fprintf(out, "%s for request %" PRIu32, names[message->type], message->request);
    if (message->type == FOUND || message->type == STORE)
        fprintf(out, ": value %" PRId32 ", counter %" PRIu32, message->version.value,
                message->version.counter);
}

gsy_sim_system replica_system(enum bug bug) {
    static enum bug choices[BUGS];
    choices[bug] = bug;
    return GSY_INIT(gsy_sim_system, .data = &choices[bug], .state_size = sizeof(struct replica),
                    .start = on_start, .command = on_command, .message = on_message,
                    .timer = on_timer, .synced = on_synced, .write_message = write_message);
}
