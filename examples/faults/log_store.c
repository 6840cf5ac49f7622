/* A log-structured store that loses a write if the power fails while it compacts its log. With
 * --repaired it passes. */
#include <gainsay/faults.h>

#include <string.h>

enum { KEYS = 3, LOG_SIZE = 4, UNSET = 0 };

static bool repaired;

/* ---- A mock disk. What is written is safe only once it is synced. */

typedef struct {
    int key, value;
} record;

typedef struct {
    int current; /* which log is in use */
    struct {
        record records[LOG_SIZE];
        int length;
    } logs[2];
} contents;

typedef struct {
    contents cached, safe;
} disk;

static void may_lose_power(const char *where) {
    if (gsy_fault(where)) gsy_lose_power();
}

static void disk_append(disk *disk, int log, record entry) {
    may_lose_power("before an append");
    disk->cached.logs[log].records[disk->cached.logs[log].length++] = entry;
}

static void disk_sync(disk *disk, int log) {
    may_lose_power("before a sync");
    disk->safe.logs[log] = disk->cached.logs[log];
    may_lose_power("after a sync");
}

/* Like a rename, this is atomic and syncs nothing else. */
static void disk_switch(disk *disk, int log) {
    may_lose_power("before a switch");
    disk->safe.current = disk->cached.current = log;
}

/* ---- The code under test */

typedef struct {
    disk disk;
    int values[KEYS];
} store;

static void store_open(store *store) {
    const contents *contents = &store->disk.cached;
    memset(store->values, UNSET, sizeof store->values);
    for (int i = 0; i < contents->logs[contents->current].length; i++) {
        record entry = contents->logs[contents->current].records[i];
        store->values[entry.key] = entry.value;
    }
}

static void store_compact(store *store) {
    int fresh = !store->disk.cached.current;
    store->disk.cached.logs[fresh].length = 0;
    for (int key = 0; key < KEYS; key++)
        if (store->values[key] != UNSET)
            disk_append(&store->disk, fresh, (record){key, store->values[key]});
    if (repaired) disk_sync(&store->disk, fresh);
    disk_switch(&store->disk, fresh);
}

static void store_put(store *store, int key, int value) {
    const contents *contents = &store->disk.cached;
    if (contents->logs[contents->current].length == LOG_SIZE) store_compact(store);
    disk_append(&store->disk, contents->current, (record){key, value});
    disk_sync(&store->disk, contents->current);
    store->values[key] = value;
}

/* ---- The test */

struct world {
    store store;
    int model[KEYS];
    record pending;
};

GSY_MACHINE(log_store, struct world);

GSY_RULE(log_store, put) {
    int key = (int)gsy_int(t, "key", 0, KEYS - 1), value = (int)gsy_int(t, "value", 1, 100);
    self->pending = (record){key, value};
    store_put(&self->store, key, value);
    self->model[key] = value;
}

/* The put that was cut short may have happened or not. */
GSY_RECOVERY(log_store) {
    self->store.disk.cached = self->store.disk.safe;
    store_open(&self->store);
    if (self->store.values[self->pending.key] == self->pending.value)
        self->model[self->pending.key] = self->pending.value;
}

GSY_INVARIANT(log_store, nothing_is_lost) {
    for (int key = 0; key < KEYS; key++)
        GSY_CHECK_EQ(t, self->store.values[key], self->model[key]);
}

static const char *repair(const char *value, void *data) {
    (void)value, (void)data;
    repaired = true;
    return NULL;
}

int main(int argc, char **argv) {
    gsy_flag("repaired", NULL, "run without the planted bug", repair, NULL);
    return gsy_main(argc, argv);
}
