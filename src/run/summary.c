/* What a search covered, and whether that is enough to call it a pass. */
#include "run/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Below these, bad luck in a short search explains it as well as a flaw in the test. */
enum { TELLING_REJECTIONS = 20, TELLING_CASES = 10 };

static int by_section(const void *left, const void *right) {
    const gsy_tally *a = *(const gsy_tally *const *)left, *b = *(const gsy_tally *const *)right;
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    if (a->group != b->group) return a->group < b->group ? -1 : 1;
    if (a->kind == GSY_TALLY_LABEL && a->hits != b->hits) return a->hits > b->hits ? -1 : 1;
    return a < b ? -1 : 1;
}

static void copy_tallies(gsy_result *result, const gsy_tallies *tallies, const gsy_names *names) {
    size_t count = GSY_MIN(tallies->count, GSY_TALLY_LIMIT);
    const gsy_tally **sorted = gsy_allocate(count, sizeof(const gsy_tally *));
    for (size_t i = 0; i < count; i++)
        sorted[i] = &tallies->all[i];
    qsort(sorted, count, sizeof(const gsy_tally *), by_section);
    result->counts = gsy_allocate(count, sizeof *result->counts);
    for (size_t i = 0; i < count; i++) {
        const gsy_tally *tally = sorted[i];
        const char *name = gsy_names_text(names, tally->name);
        if (tally->kind == GSY_TALLY_STEP) result->steps += tally->hits;
        if (tally->kind == GSY_TALLY_WARNING && tally->hits)
            gsy_result_remark(result, gsy_copy_string(name));
        if (tally->kind == GSY_TALLY_DOUBT && tally->hits && !result->doubt)
            result->doubt = gsy_copy_string(name);
        if (tally->kind >= GSY_TALLY_WARNING || (tally->kind == GSY_TALLY_LABEL && !tally->hits))
            continue;
        result->counts[result->count_count++] =
            (gsy_count){tally->kind, gsy_copy_string(gsy_names_text(names, tally->group)),
                        gsy_copy_string(name), tally->hits, tally->rejected};
    }
    free(sorted);
}

static char *find_doubt(const gsy_result *result) {
    if (!result->cases)
        return gsy_copy_string(result->discarded ? "every case was discarded" : "no case ran");
    if (result->cases < TELLING_CASES && result->discarded > 100 * result->cases)
        return gsy_copy_string("nearly every case was discarded");
    bool has_rules = false;
    for (size_t i = 0; i < result->count_count; i++) {
        const gsy_count *count = &result->counts[i];
        has_rules |= count->kind == GSY_TALLY_STEP;
        if (count->hits) continue;
        if (count->kind == GSY_TALLY_SOMETIMES)
            return gsy_format("`%s` should hold sometimes, and never did", count->name);
        if (count->rejected >= TELLING_REJECTIONS)
            return gsy_format("`%s` never ran: its assumption failed all %" PRIu64 " times",
                              count->name, count->rejected);
    }
    return has_rules && !result->steps ? gsy_copy_string("no step ever ran") : NULL;
}

void gsy_summarize(gsy_campaign *campaign) {
    const gsy_test *test = campaign->test;
    if (test->front->finish && !campaign->over)
        test->front->finish(campaign->supervisor.t, test->data);
    copy_tallies(campaign->result, campaign->supervisor.tallies, campaign->supervisor.names);
    if (!campaign->result->doubt) campaign->result->doubt = find_doubt(campaign->result);
}
