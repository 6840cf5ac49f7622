/* The cost of an item, of a reset and of a new monitor, and the heap's growth over a long stream.
 */
#include "timing.h"

#include <gainsay/monitor.h>

#include <malloc.h>

enum { CYCLE = 1024, ITEMS = 4 << 20, RESETS = 200000, ROUNDS = 5 };
enum kind { OTHER, REQUEST, ANSWER, NEVER };

typedef struct {
    enum kind kind;
    uint64_t key;
} event;

static event events[CYCLE];

static bool has_kind(const void *item, void *kind) {
    return ((const event *)item)->kind == *(const enum kind *)kind;
}

static gsy_assertion *is(enum kind kind) {
    static enum kind kinds[] = {OTHER, REQUEST, ANSWER, NEVER};
    return gsy_item_is("kind", has_kind, &kinds[kind]);
}

static uint64_t key_of(const void *item, void *data) {
    (void)data;
    return ((const event *)item)->key;
}

static gsy_spec *after(enum kind kind, gsy_spec *then) {
    return gsy_always(gsy_implies(gsy_now(is(kind)), then));
}

/* Each item comes with a tick of the clock, as in a simulation. */
static void feed(gsy_monitor *monitor, size_t count) {
    gsy_monitor_reset(monitor);
    for (size_t i = 0; i < count; i++) {
        gsy_monitor_advance(monitor, i);
        gsy_monitor_feed(monitor, &events[i % CYCLE]);
    }
    require(!gsy_monitor_error(monitor) && !gsy_monitor_outcome(monitor).certain, "it stopped");
}

static void measure(const char *name, gsy_spec *spec) {
    gsy_monitor *monitor = gsy_monitor_new(spec, NULL);
    double feeding = 0, resetting = 0, making = 0;
    feed(monitor, CYCLE);
    size_t heap = mallinfo2().uordblks;
    for (int round = 0; round < ROUNDS; round++) {
        double started = cpu_seconds();
        feed(monitor, ITEMS);
        keep_best(&feeding, started);
    }
    long long growth = (long long)mallinfo2().uordblks - (long long)heap;
    for (int round = 0; round < ROUNDS; round++) {
        double started = cpu_seconds();
        for (int i = 0; i < RESETS; i++)
            gsy_monitor_reset(monitor);
        keep_best(&resetting, started);
        started = cpu_seconds();
        for (int i = 0; i < RESETS; i++)
            gsy_monitor_free(gsy_monitor_new(spec, NULL));
        keep_best(&making, started);
    }
    printf("%-44s %9.0f %9.0f %9.0f %9lld\n", name, ITEMS / feeding / 1e6, resetting / RESETS * 1e9,
           making / RESETS * 1e9, growth);
    gsy_monitor_free(monitor);
    gsy_spec_free(spec);
}

int main(void) {
    for (size_t i = 0; i < CYCLE; i++)
        events[i] = (event){i % 8 == 0 ? REQUEST : i % 8 == 3 ? ANSWER : OTHER, i / 8};
    printf("%-44s %9s %9s %9s %9s\n", "a request in every 8 items, answered 3 later", "M items/s",
           "reset ns", "new ns", "heap +B");
    measure("all", gsy_all(gsy_item_not(is(NEVER))));
    measure("always, with a premise that is never true", after(NEVER, gsy_now(is(OTHER))));
    measure("always: a request is answered in time",
            after(REQUEST, gsy_within(10, GSY_TICKS, gsy_now(is(ANSWER)))));
    measure("always: a request waits for ever", after(REQUEST, gsy_eventually(gsy_now(is(NEVER)))));
    measure("answered by key, in time", gsy_answered(is(REQUEST), is(ANSWER),
                                                     &GSY_INIT(gsy_answer_options, .key = key_of,
                                                               .within = 10, .unit = GSY_TICKS)));
    return 0;
}
