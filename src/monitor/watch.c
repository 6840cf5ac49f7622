/* Monitors attached to a running test. Only this file and needs.c know the engine. */
#include "case/tally.h"
#include "monitor/obligation.h"

#include <inttypes.h>
#include <string.h>

enum { WATCH_LINE_SIZE = 512 };

static bool parts_look_alike(const gsy_spec_part *a, const gsy_spec_part *b) {
    if (a->op != b->op || a->count != b->count || strcmp(a->name, b->name) != 0) return false;
    for (size_t i = 0; i < a->count; i++)
        if (!parts_look_alike(a->operands[i], b->operands[i])) return false;
    return true;
}

/* Follows the blame down the tree, so that two parts of one specification are two bugs. Of operands
 * that look alike, such as one check for each client, the first stands for all. */
static uint64_t blamed_path(const gsy_reading *reading) {
    if (reading->place->kind->temporal && !gsy_truth_certain(reading->truth)) return 0;
    for (const gsy_reading *operand = reading->operands; operand; operand = operand->next) {
        if (operand->truth != reading->truth) continue;
        const gsy_spec_place *first = reading->place->operands;
        while (!parts_look_alike(&first->spec->part, &operand->place->spec->part))
            first++;
        return gsy_hash(blamed_path(operand), (uint64_t)(first - reading->place->operands));
    }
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

static gsy_tally *count_for_summary(const gsy_monitor *monitor, const char *what) {
    gsy_tally *tally = gsy_tally_find(monitor->test_case, GSY_TALLY_COUNT, monitor->name, what);
    tally->hits += monitor->test_case->counting;
    return tally;
}

/* Puts the monitor's name before the first line of `text`. The result lasts for the case. */
static const char *about_monitor(const gsy_monitor *monitor, const char *text) {
    size_t name = strlen(monitor->name), length = GSY_MIN(strcspn(text, "\n"), WATCH_LINE_SIZE);
    char *line = gsy_alloc(monitor->test_case, sizeof "monitor ``: " + name + length);
    memcpy(stpcpy(stpcpy(stpcpy(line, "monitor `"), monitor->name), "`: "), text, length);
    return line;
}

void gsy_monitor_need_(gsy_monitor *monitor, const char *reason, bool met) {
    if (monitor->test_case && !monitor->options.may_idle)
        gsy_need(monitor->test_case, about_monitor(monitor, reason), met);
}

/* Nobody sees a passing case's report. Warnings can differ in every case, so one stands for all.
 * What bears on the verdict reaches the judge as a doubt or a need. */
static void pass_on_warning(const gsy_monitor *monitor) {
    if (count_for_summary(monitor, "had warnings")->hits == 1 && monitor->test_case->counting)
        gsy_remark(monitor->test_case, about_monitor(monitor, monitor->warnings));
}

static void log_finished_stream(gsy_monitor *monitor, gsy_conclusion conclusion) {
    struct gsy_watch_log *log = monitor->log;
    const gsy_spec_part *whole = &monitor->top.spec->part;
    log->fed |= monitor->items > 0;
    /* To finish an empty stream is to test a specification that asks how many items there are. */
    if (!log->fed && !log->neglected) log->fed = !gsy_spec_part_reads_items_(whole);
    if (monitor->warnings && !monitor->doubt) pass_on_warning(monitor);
    /* A specification that held in no case has shown nothing, even if none violated it. */
    if (monitor->options.sometimes || (!log->neglected && conclusion != GSY_SPEC_INCONCLUSIVE))
        gsy_sometimes(monitor->test_case, monitor->name,
                      conclusion == GSY_SPEC_HOLDS && !log->neglected);
    if (conclusion == GSY_SPEC_OPEN || (conclusion == GSY_SPEC_INCONCLUSIVE && !monitor->doubt))
        gsy_obligations_blame(monitor->root);
    if (monitor->options.sometimes) return;
    if (conclusion == GSY_SPEC_OPEN) count_for_summary(monitor, "still open at the end");
    if (conclusion == GSY_SPEC_INCONCLUSIVE) count_for_summary(monitor, "cut short");
    if (!monitor->items) count_for_summary(monitor, "had nothing to check");
    if (monitor->doubt && conclusion == GSY_SPEC_INCONCLUSIVE)
        log->doubt = monitor->doubt;
    else if (!log->neglected)
        ++*(conclusion == GSY_SPEC_INCONCLUSIVE ? &log->cut_short : &log->concluded);
}

static void judge_for_test(gsy_monitor *monitor) {
    const gsy_monitor_options *options = &monitor->options;
    if (monitor->error)
        gsy_misuse(monitor->test_case, "monitor `%s`: %s", monitor->name, monitor->error);
    gsy_conclusion conclusion = gsy_monitor_conclusion(monitor);
    if (!options->sometimes &&
        (conclusion == GSY_SPEC_VIOLATED || (conclusion == GSY_SPEC_OPEN && options->strict)))
        fail_with_report(monitor);
    if (monitor->finished) log_finished_stream(monitor, conclusion);
}

/* Evidence waits until here, since a case that is discarded gives none. */
static void conclude_with_case(void *data) {
    gsy_monitor *monitor = data;
    gsy_case *t = monitor->test_case;
    if (t->record.verdict != GSY_CASE_RUNNING || t->discarding) return;
    monitor->log->neglected = !monitor->items;
    gsy_monitor_finish(monitor, GSY_EXHAUSTED);
    if (monitor->log->doubt) gsy_doubt(t, about_monitor(monitor, monitor->log->doubt));
    if (t->counting) gsy_monitor_report_needs(monitor);
}

static void free_with_case(void *data) {
    gsy_monitor *monitor = data;
    monitor->test_case = NULL;
    gsy_monitor_free(monitor);
}

gsy_monitor *gsy_watch_monitor(gsy_case *t, const char *name, gsy_monitor *monitor) {
    gsy_defer(t, free_with_case, monitor);
    if (!name) gsy_misuse(t, "gsy_watch: the name is NULL");
    size_t size = strlen(name) + 1;
    monitor->name = memcpy(gsy_alloc(t, size), name, size);
    monitor->log = gsy_alloc(t, sizeof *monitor->log);
    monitor->test_case = t;
    monitor->judge = judge_for_test;
    monitor->quiet = !t->tracing;
    gsy_defer(t, conclude_with_case, monitor);
    if (monitor->options.strict && monitor->options.sometimes)
        gsy_monitor_refuse_(monitor, ".strict means nothing with .sometimes, which fails no case");
    if (monitor->error) judge_for_test(monitor);
    gsy_obligations_list(monitor);
    return monitor;
}

gsy_monitor *gsy_watch(gsy_case *t, const char *name, gsy_spec *spec,
                       const gsy_monitor_options *options) {
    gsy_monitor *monitor = gsy_monitor_new(gsy_spec_keep(spec), options);
    gsy_spec_free(spec);
    return gsy_watch_monitor(t, name, monitor);
}
