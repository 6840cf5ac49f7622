/* How long a search goes on, and whether that was long enough to call it a pass. */
#include "run/run.h"

#include <inttypes.h>

enum { DEFAULT_CASES = 20000, DEFAULT_SECONDS = 5 };

/* By default a slow test goes on past its time, for a least number of cases. Fewer than a handful
 * show nothing, unless the test draws nothing. */
enum { LEAST_CASES = 50, LONGEST_DEFAULT_SECONDS = 60, HANDFUL_OF_CASES = 10 };

#define SECOND (1000 * GSY_MILLISECOND)

/* A limit that is given lifts the default of the other. */
gsy_budget gsy_budget_of(const gsy_campaign *campaign) {
    const gsy_settings *settings = campaign->settings;
    uint64_t cases = settings->cases;
    uint64_t time_ns =
        settings->search_seconds > 0 ? (uint64_t)(settings->search_seconds * 1e9) + 1 : 0;
    if ((!cases && !time_ns) || campaign->test->one_case) cases = campaign->test->options.cases;
    if (!cases && !time_ns)
        return (gsy_budget){DEFAULT_CASES, DEFAULT_SECONDS * SECOND,
                            LONGEST_DEFAULT_SECONDS * SECOND, true, 0};
    if (!time_ns) time_ns = UINT64_MAX;
    return (gsy_budget){GSY_MIN(cases - 1, UINT64_MAX / 2) + 1, time_ns, time_ns, !cases, 0};
}

/* What a search learns once is paid for on top of its time, but at most doubles its longest. */
static uint64_t time_spent(const gsy_budget *budget, gsy_effort effort) {
    uint64_t spent_ns = gsy_now_ns() - budget->started_ns;
    return spent_ns - GSY_MIN(GSY_MIN(effort.learning_ns, budget->longest_ns), spent_ns);
}

bool gsy_is_out_of_time(const gsy_budget *budget, gsy_effort effort) {
    uint64_t spent_ns = time_spent(budget, effort);
    if (spent_ns < budget->time_ns) return false;
    return spent_ns >= budget->longest_ns || effort.attempts >= (effort.varies ? LEAST_CASES : 1);
}

void gsy_doubt_effort(gsy_campaign *campaign, const gsy_budget *budget, gsy_effort effort) {
    gsy_result *result = campaign->result;
    uint64_t spent_ns = time_spent(budget, effort);
    uint64_t share = budget->cases / campaign->settings->shard_count;
    if (spent_ns >= budget->time_ns && effort.varies && !effort.is_exhausted && result->cases &&
        result->cases < GSY_MIN(HANDFUL_OF_CASES, share))
        gsy_result_doubt(result,
                         gsy_format("only %" PRIu64 " case%s fit in the time; raise --time, or "
                                    "say with --cases how many are enough",
                                    result->cases, result->cases == 1 ? "" : "s"));
    if (campaign->test->one_case && campaign->settings->cases && !result->failure_count)
        gsy_result_remark(result, gsy_copy_string("--cases has no effect on a scenario that is "
                                                  "given; use --scenario-seeds"));
    if (effort.skipped_ns / effort.jobs > spent_ns / 2 || effort.skipped > effort.attempts / 2)
        gsy_result_doubt(result,
                         gsy_copy_string("slow cases were skipped for most of the search; see that "
                                         "they end, without .skip_slow, or draw smaller ones"));
}
