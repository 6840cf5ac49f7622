/* A data race as a failure of the case. */
#include "os/imports.h"
#include "sched/attach.h"
#include "sched/trace.h"

#include <fnmatch.h>
#include <stdlib.h>

static void write_racing_access(FILE *out, gsy_moment moment) {
    char *place = gsy_place_of_moment(moment);
    fprintf(out, "\n%s by thread %u%s%s", gsy_operation_name(moment.operation), moment.thread,
            place ? " at " : "", place ? place : "");
    free(place);
}

static void write_raced_object(FILE *out, const char *lead, gsy_moment moment) {
    char *name = gsy_name_object(moment);
    if (name) fprintf(out, "%s%s", lead, name);
    free(name);
}

static const char *name_of_order(int order) {
    switch (order) {
    case __ATOMIC_RELAXED: return "relaxed";
    case __ATOMIC_CONSUME: return "consume";
    case __ATOMIC_ACQUIRE: return "acquire";
    case __ATOMIC_RELEASE: return "release";
    case __ATOMIC_ACQ_REL: return "acq_rel";
    default: return "seq_cst";
    }
}

/* An update that has one half of acq_rel must keep it. */
static void write_link_end(FILE *out, gsy_moment moment, int order, bool is_weak, int wanted) {
    write_racing_access(out, moment);
    fprintf(out, " is %s", name_of_order(order));
    if (is_weak)
        fprintf(out, ", and needs %s",
                name_of_order(order == __ATOMIC_RELAXED ? wanted : __ATOMIC_ACQ_REL));
}

static void write_weak_link(FILE *out, const gsy_weak_link *link) {
    if (!link->store_is_weak && !link->load_is_weak) return;
    fputs("\nthe link", out);
    write_raced_object(out, " through ", link->store);
    fputs(" is too weak to order them:", out);
    write_link_end(out, link->store, link->store_order, link->store_is_weak, __ATOMIC_RELEASE);
    write_link_end(out, link->load, link->load_order, link->load_is_weak, __ATOMIC_ACQUIRE);
}

typedef struct {
    uintptr_t address;
    bool is_found;
} sought_stream;

static void match_copied_stream(const gsy_import *import, void *data) {
    sought_stream *sought = data;
    sought->is_found |= import->is_defined && sought->address - import->slot < import->size &&
                        fnmatch("_ZSt[45]*c[eilo]*", import->name, 0) == 0;
}

/* The C++ runtime lets threads share its standard streams and the caches of its facets, though
 * code from its headers touches them plainly. A stream may have been copied into the program. */
static bool is_runtimes_own(const gsy_race *race) {
    gsy_argument object = {(long)-race->later.object};
    gsy_module module;
    if (!gsy_find_module((uintptr_t)object.pointer, NULL, &module)) return false;
    if (gsy_is_runtime_module(&module)) return strstr(module.path, "++");
    sought_stream sought = {.address = (uintptr_t)object.pointer};
    gsy_visit_imports(match_copied_stream, &sought);
    return sought.is_found;
}

void gsy_judge_race(void *context, const gsy_race *race) {
    gsy_case *t = context;
    if (t->record.verdict != GSY_CASE_RUNNING || gsy_is_allowed_race(t, race) ||
        is_runtimes_own(race))
        return;
    gsy_in_engine++; /* until the case is left */
    if (t->tracing) gsy_trace_race(race);
    char message[GSY_MESSAGE_SIZE] = "";
    FILE *out = fmemopen(message, sizeof message - 1, "w");
    if (!out) gsy_out_of_memory();
    fputs("nothing orders these accesses", out);
    write_raced_object(out, " to ", race->later);
    write_racing_access(out, race->earlier);
    write_racing_access(out, race->later);
    write_weak_link(out, &race->link);
    fclose(out);
    uintptr_t *sites = t->record.racing_sites;
    sites[0] = (uintptr_t)race->earlier.site;
    sites[1] = (uintptr_t)race->later.site;
    gsy_stop(t, GSY_FAILED_RACE, gsy_hash_code(sites[0]) + gsy_hash_code(sites[1]), message);
}
