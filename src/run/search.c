/* The search. Unless it is guided, case number i depends only on the seed and i, so a search can
 * resume anywhere, and shards and jobs share it by each taking every nth case. */
#include "run/run.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_CASES = 20000, DEFAULT_SECONDS = 5 };

/* One worker's part. With a single job its supervisor is the campaign's own. */
typedef struct {
    gsy_supervisor *supervisor, own;
    gsy_job job;
    bool running;
} search_lane;

typedef struct {
    gsy_campaign *campaign;
    search_lane *lanes;
    size_t lane_count;
    uint64_t deadline_ns;
    gsy_execution execution;
} case_search;

static bool is_out_of_time(const case_search *search) {
    return gsy_now_ns() >= search->deadline_ns;
}

static bool wants_cases(const gsy_campaign *campaign) {
    return !campaign->over && !gsy_interrupts() && !campaign->result->brief;
}

static bool tick_search(void *data) {
    const case_search *search = data;
    gsy_campaign *campaign = search->campaign;
    uint64_t cases = 0;
    for (size_t i = 0; i < search->lane_count; i++) {
        gsy_channel *channel = search->lanes[i].supervisor->channel;
        /* Every search gets at least one case, however short its time. */
        if (is_out_of_time(search) && channel->serial) channel->stop = true;
        cases += channel->cases;
    }
    if (gsy_progress_due(&campaign->progress, false))
        gsy_progress_show(&campaign->progress, "%s: %" PRIu64 " cases, %zu failures",
                          campaign->test->name, cases, campaign->result->failure_count);
    return wants_cases(campaign);
}

/* A limit that is given lifts the default of the other. */
static uint64_t set_budget(case_search *search) {
    const gsy_settings *settings = search->campaign->settings;
    uint64_t cases = settings->cases;
    double seconds = settings->search_seconds;
    if (!cases && !(seconds > 0)) cases = search->campaign->test->options.cases;
    if (!cases && !(seconds > 0)) {
        cases = DEFAULT_CASES;
        seconds = DEFAULT_SECONDS;
    }
    search->deadline_ns = seconds > 0 ? gsy_now_ns() + (uint64_t)(seconds * 1e9) : UINT64_MAX / 2;
    return GSY_MIN(cases - 1, UINT64_MAX / 2) + 1;
}

static void start_lane(case_search *search, search_lane *lane) {
    gsy_supervisor *supervisor = lane->supervisor;
    lane->running = lane->job.first < lane->job.end && wants_cases(search->campaign) &&
                    !(is_out_of_time(search) && supervisor->channel->serial) &&
                    !supervisor->t->exhausted;
    if (!lane->running) return;
    gsy_supervisor outer = *supervisor;
    supervisor->tick = tick_search;
    supervisor->tick_data = search;
    gsy_job_start(supervisor, &lane->job);
    supervisor->tick = outer.tick;
    supervisor->tick_data = outer.tick_data;
}

/* The other workers pause meanwhile, and that time is not the search's. */
static void confirm_found(case_search *search, gsy_job history) {
    gsy_campaign *campaign = search->campaign;
    for (size_t i = 0; i < search->lane_count; i++)
        search->lanes[i].supervisor->channel->stop = true;
    uint64_t start = gsy_now_ns();
    campaign->cases_begun = history.end;
    gsy_confirm(campaign, &search->execution, history);
    search->deadline_ns += gsy_now_ns() - start;
    campaign->result->brief = campaign->result->failure_count && !campaign->settings->keep_going;
}

/* Returns whether the case must be run again, with the test's whole timeout. */
static bool handle_failure(case_search *search, const search_lane *lane, gsy_job history) {
    gsy_campaign *campaign = search->campaign;
    const gsy_execution *found = &search->execution;
    gsy_case *t = lane->supervisor->t;
    bool known = gsy_is_known(campaign, found);
    if (!known && found->impatient) return true;
    if (!known) known = gsy_is_listed(campaign, found);

    /* A case that is given up proves nothing, so a run of only those is inconclusive. */
    const gsy_bug *bug = gsy_find_bug(campaign, found);
    const char *listing = bug ? bug->listing : NULL;
    if (listing || gsy_is_only_slow(campaign, found)) {
        t->record.verdict = GSY_CASE_DISCARDED;
        lane->supervisor->channel->discarded++;
        gsy_tally_find(t, GSY_TALLY_COUNT, listing ? "known failures" : "skipped",
                       listing ? listing : "slow cases")
            ->hits++;
    } else {
        lane->supervisor->channel->cases++;
    }
    gsy_tally_settle(t);
    gsy_observe_case(campaign, found, 0);
    if (!known) confirm_found(search, history);
    return false;
}

static void end_lane_job(case_search *search, search_lane *lane) {
    gsy_campaign *campaign = search->campaign;
    gsy_job *job = &lane->job, history = *job;
    lane->running = false;
    if (campaign->result->brief || !gsy_survives(campaign, &search->execution)) return;
    job->first = lane->supervisor->channel->index;
    job->first_attempt = lane->supervisor->channel->attempt;
    bool again = false;
    if (search->execution.verdict == GSY_CASE_FAILED) {
        history.end = job->first + 1;
        again = handle_failure(search, lane, history);
        if (!again) job->first += job->stride;
        job->first_attempt *= again;
    }
    job->patience_ms = again ? 0 : campaign->hang_patience_ms;
    start_lane(search, lane);
}

static void watch_lanes(case_search *search) {
    uint64_t nap_ns = 0;
    for (size_t i = 0; i < search->lane_count; i++)
        start_lane(search, &search->lanes[i]);
    for (bool running = true; running;) {
        gsy_job_wait(&search->campaign->supervisor, &nap_ns);
        tick_search(search);
        running = false;
        for (search_lane *lane = search->lanes; lane < search->lanes + search->lane_count; lane++) {
            if (lane->running && gsy_job_has_ended(lane->supervisor, wants_cases(search->campaign),
                                                   &search->execution)) {
                end_lane_job(search, lane);
                nap_ns = 0;
            }
            running |= lane->running;
        }
    }
}

static void open_lanes(case_search *search, size_t jobs) {
    gsy_campaign *campaign = search->campaign;
    const gsy_settings *settings = campaign->settings;
    uint64_t end = set_budget(search);
    for (; search->lane_count < jobs && !campaign->result->error; search->lane_count++) {
        search_lane *lane = &search->lanes[search->lane_count];
        lane->supervisor = jobs == 1 ? &campaign->supervisor : &lane->own;
        lane->job =
            (gsy_job){.kind = GSY_JOB_SEARCH,
                      .seed = campaign->result->seed,
                      .first = settings->shard_index + search->lane_count * settings->shard_count,
                      .end = end,
                      .stride = jobs * settings->shard_count,
                      .counting = true,
                      .observe = campaign->observer ? gsy_observe_case : NULL,
                      .observer = campaign,
                      .one_attempt = campaign->isolate,
                      .fresh = true,
                      .fresh_after = true,
                      .patience_ms = campaign->hang_patience_ms};
        if (campaign->test->one_case) lane->job.first = 0;
        if (jobs > 1)
            campaign->result->error = gsy_supervisor_open_beside(&lane->own, &campaign->supervisor);
        if (!campaign->result->error) gsy_corpus_offer(campaign, lane->supervisor);
    }
}

static void close_lane(gsy_campaign *campaign, search_lane *lane) {
    if (lane->supervisor->t && gsy_is_sealed(lane->supervisor->channel)) {
        campaign->result->cases += lane->supervisor->channel->cases;
        campaign->result->discarded += lane->supervisor->channel->discarded;
    }
    bool is_sound = lane->supervisor->guide && !campaign->over && gsy_is_intact(lane->supervisor);
    if (is_sound) gsy_corpus_collect(campaign, lane->supervisor->guide);
    if (lane->supervisor != &lane->own) return;
    if (is_sound) gsy_tallies_merge(campaign->supervisor.t, lane->own.tallies);
    gsy_supervisor_close(&lane->own);
}

void gsy_search(gsy_campaign *campaign) {
    /* An observer takes the cases one at a time, so more workers would only wait. */
    size_t jobs =
        campaign->test->one_case || campaign->observer ? 1 : GSY_MAX(campaign->settings->jobs, 1);
    case_search search = {.campaign = campaign, .lanes = gsy_allocate(jobs, sizeof *search.lanes)};
    campaign->supervisor.channel->serial = 0;
    campaign->result->brief = false;
    gsy_corpus_load(campaign);
    open_lanes(&search, jobs);
    if (!campaign->result->error) watch_lanes(&search);
    for (size_t i = 0; i < search.lane_count; i++)
        close_lane(campaign, &search.lanes[i]);
    gsy_corpus_close(campaign);
    free(search.lanes);
    gsy_execution_free(&search.execution);
}
