/* Monitors attached to a running test. No other file here knows the engine. */
#include "core/core.h"
#include "monitor/monitor.h"

#include <inttypes.h>
#include <string.h>

/* Follows the blame down the tree, so that two parts of one specification are two bugs. */
static uint64_t blamed_path(const gsy_reading *reading) {
    if (reading->place->kind->temporal && !gsy_truth_certain(reading->truth)) return 0;
    for (const gsy_reading *operand = reading->operands; operand; operand = operand->next)
        if (operand->truth == reading->truth)
            return gsy_hash(blamed_path(operand),
                            (uint64_t)(operand->place - reading->place->operands));
    return 0;
}

static GSY_NORETURN_ void fail_with_report(gsy_monitor *monitor) {
    char site[sizeof(uint64_t) * 2 + 1];
    snprintf(site, sizeof site, "%" PRIx64,
             gsy_hash_bytes(blamed_path(monitor->root), monitor->name, strlen(monitor->name)));
    const char *report = gsy_monitor_report(monitor);
    gsy_fail(monitor->test_case, site, 0, "monitor `%s`: %.*s", monitor->name,
             (int)GSY_MIN(strlen(report) - 1, GSY_MESSAGE_SIZE), report);
}

static void judge_for_test(gsy_monitor *monitor) {
    gsy_case *t = monitor->test_case;
    const gsy_monitor_options *options = &monitor->options;
    if (monitor->error) gsy_misuse(t, "monitor `%s`: %s", monitor->name, monitor->error);
    gsy_conclusion conclusion = gsy_monitor_conclusion(monitor);
    if (!options->sometimes &&
        (conclusion == GSY_SPEC_VIOLATED || (conclusion == GSY_SPEC_OPEN && options->strict)))
        fail_with_report(monitor);
    if (!monitor->finished) return;
    /* A specification that held in no case has shown nothing, even if none violated it. */
    gsy_sometimes(t, monitor->name, conclusion == GSY_SPEC_HOLDS);
    if (options->sometimes || conclusion == GSY_SPEC_HOLDS) return;
    const char *why = conclusion == GSY_SPEC_OPEN ? "still open at the end" : "cut short";
    gsy_tally_find(t, GSY_TALLY_COUNT, monitor->name, why)->hits += t->counting;
}

static void conclude_with_case(void *data) {
    gsy_monitor *monitor = data;
    const gsy_case *t = monitor->test_case;
    if (t->record.verdict == GSY_CASE_RUNNING && !t->discarding && !monitor->finished)
        gsy_monitor_finish(monitor, GSY_EXHAUSTED);
}

static void free_with_case(void *data) {
    gsy_monitor *monitor = data;
    monitor->test_case = NULL;
    gsy_monitor_free(monitor);
}

gsy_monitor *gsy_watch(gsy_case *t, const char *name, gsy_spec *spec,
                       const gsy_monitor_options *options) {
    gsy_monitor *monitor = gsy_monitor_new(gsy_spec_keep(spec), options);
    gsy_spec_free(spec);
    gsy_defer(t, free_with_case, monitor);
    if (!name) gsy_misuse(t, "gsy_watch: the name is NULL");
    size_t size = strlen(name) + 1;
    monitor->name = memcpy(gsy_alloc(t, size), name, size);
    monitor->test_case = t;
    monitor->judge = judge_for_test;
    monitor->quiet = !gsy_tracing(t);
    gsy_defer(t, conclude_with_case, monitor);
    if (monitor->error) judge_for_test(monitor);
    return monitor;
}
