/* The search. Case number i depends only on the seed and i, so it can resume anywhere. */
#include "run/run.h"

#include <inttypes.h>

enum { DEFAULT_CASES = 20000, DEFAULT_SECONDS = 5 };

typedef struct {
    gsy_campaign *campaign;
    uint64_t deadline_ns;
} search_clock;

static bool is_out_of_time(const search_clock *clock) { return gsy_now_ns() >= clock->deadline_ns; }

static bool tick_search(void *data) {
    const search_clock *clock = data;
    gsy_campaign *campaign = clock->campaign;
    gsy_channel *channel = campaign->supervisor.channel;
    /* Every search gets at least one case, however short its time. */
    if (is_out_of_time(clock) && channel->serial) channel->stop = true;
    if (gsy_progress_due(&campaign->progress, false))
        gsy_progress_show(&campaign->progress, "%s: %" PRIu64 " cases, %zu failures",
                          campaign->test->name, channel->cases, campaign->result->failure_count);
    return !gsy_interrupts();
}

/* A limit that is given lifts the default of the other. */
static uint64_t set_budget(search_clock *clock) {
    const gsy_settings *settings = clock->campaign->settings;
    uint64_t cases = settings->cases;
    double seconds = settings->search_seconds;
    if (!cases && !(seconds > 0)) cases = clock->campaign->test->options.cases;
    if (!cases && !(seconds > 0)) {
        cases = DEFAULT_CASES;
        seconds = DEFAULT_SECONDS;
    }
    clock->deadline_ns = seconds > 0 ? gsy_now_ns() + (uint64_t)(seconds * 1e9) : UINT64_MAX / 2;
    return cases ? cases : UINT64_MAX;
}

static void run_search_job(search_clock *clock, const gsy_job *job, gsy_execution *execution) {
    gsy_supervisor *supervisor = &clock->campaign->supervisor;
    gsy_supervisor outer = *supervisor;
    supervisor->tick = tick_search;
    supervisor->tick_data = clock;
    gsy_supervise(supervisor, job, execution);
    supervisor->tick = outer.tick;
    supervisor->tick_data = outer.tick_data;
}

/* Returns whether the case must be run again, with the test's whole timeout. */
static bool handle_failure(search_clock *clock, gsy_execution *found, gsy_job history) {
    gsy_campaign *campaign = clock->campaign;
    bool known = gsy_is_known(campaign, found);
    if (!known && found->impatient) return true;
    gsy_case *t = campaign->supervisor.t;
    if (gsy_is_only_slow(campaign, found)) {
        t->record.verdict = GSY_CASE_DISCARDED;
        campaign->supervisor.channel->discarded++;
        gsy_tally_find(t, GSY_TALLY_COUNT, "skipped", "slow cases")->hits++;
    } else {
        campaign->supervisor.channel->cases++;
    }
    gsy_tally_settle(t);
    gsy_observe_case(campaign, found, 0);
    if (known) return false;
    uint64_t start = gsy_now_ns();
    gsy_confirm(campaign, found, history);
    clock->deadline_ns += gsy_now_ns() - start;
    return false;
}

void gsy_search(gsy_campaign *campaign) {
    gsy_channel *channel = campaign->supervisor.channel;
    gsy_result *result = campaign->result;
    search_clock clock = {campaign, 0};
    gsy_execution execution = {0};
    gsy_job job = {.kind = GSY_JOB_SEARCH,
                   .seed = result->seed,
                   .end = set_budget(&clock),
                   .counting = true,
                   .observe = campaign->observer ? gsy_observe_case : NULL,
                   .observer = campaign,
                   .one_attempt = campaign->isolate,
                   .fresh = true,
                   .fresh_after = true,
                   .patience_ms = campaign->hang_patience_ms};
    channel->serial = 0;
    result->brief = false;
    do {
        run_search_job(&clock, &job, &execution);
        if (!gsy_survives(campaign, &execution)) break;
        gsy_job history = job;
        job.first = channel->index;
        job.first_attempt = channel->attempt;
        bool again = false;
        if (execution.verdict == GSY_CASE_FAILED) {
            campaign->cases_begun = history.end = job.first + 1;
            again = handle_failure(&clock, &execution, history);
            job.first += !again;
            job.first_attempt *= again;
        }
        job.patience_ms = again ? 0 : campaign->hang_patience_ms;
        result->brief = result->failure_count && !campaign->settings->keep_going;
    } while (job.first < job.end && !result->brief && !campaign->over && !gsy_interrupts() &&
             !is_out_of_time(&clock) && !campaign->supervisor.t->exhausted);
    result->cases += channel->cases;
    result->discarded += channel->discarded;
    gsy_execution_free(&execution);
}
