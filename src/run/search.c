/* The search. Shards and jobs share it by each taking every nth case, which makes a lane. Case
 * number i depends only on the seed and i or, where guidance or a scheduler learns, on the earlier
 * cases of its lane as well. So one lane can be run again by itself, as a shard. */
#include "run/run.h"

#include <inttypes.h>
#include <stdlib.h>

/* One worker's part. With a single job its supervisor is the campaign's own. */
typedef struct {
    gsy_supervisor *supervisor, own;
    gsy_job job;
    uint64_t first_serial;
    bool running, has_isolated;
} search_lane;

typedef struct {
    gsy_campaign *campaign;
    search_lane *lanes;
    size_t lane_count;
    gsy_budget budget;
    uint64_t skipped, skipped_ns; /* slow cases */
    gsy_execution execution;
} case_search;

static gsy_effort effort_of(const case_search *search) {
    gsy_effort effort = {.jobs = search->lane_count,
                         .skipped = search->skipped,
                         .skipped_ns = search->skipped_ns,
                         .varies = gsy_has_controlled_threads(search->campaign->test)};
    for (size_t i = 0; i < search->lane_count; i++) {
        const gsy_supervisor *supervisor = search->lanes[i].supervisor;
        effort.attempts += supervisor->channel->cases + supervisor->channel->discarded;
        effort.learning_ns = GSY_MAX(effort.learning_ns, supervisor->t->record.learning_ns);
        effort.varies |= supervisor->channel->has_drawn;
        effort.is_exhausted |= supervisor->channel->search.is_exhausted;
    }
    return effort;
}

static bool is_out_of_time(const case_search *search) {
    return gsy_is_out_of_time(&search->budget, effort_of(search));
}

static bool wants_cases(const gsy_campaign *campaign) {
    return !campaign->over && !gsy_interrupts() && !campaign->result->brief;
}

static bool tick_search(void *data) {
    const case_search *search = data;
    gsy_campaign *campaign = search->campaign;
    uint64_t cases = 0;
    bool is_late = is_out_of_time(search);
    for (size_t i = 0; i < search->lane_count; i++) {
        gsy_channel *channel = search->lanes[i].supervisor->channel;
        /* Every search gets at least one case, however short its time. */
        if (is_late && channel->serial != search->lanes[i].first_serial) channel->stop = true;
        cases += channel->cases;
    }
    if (gsy_progress_due(&campaign->progress, false))
        gsy_progress_show(&campaign->progress, "%s: %" PRIu64 " cases, %zu failures",
                          campaign->test->name, cases, campaign->result->failure_count);
    return wants_cases(campaign);
}

static bool is_outdated(const gsy_campaign *campaign, const search_lane *lane) {
    return campaign->isolate && !lane->has_isolated && gsy_has_controlled_threads(campaign->test) &&
           wants_cases(campaign);
}

/* Schedules that ran on what earlier cases had left prove nothing, and have misled the strategies.
 */
static void rewind_lane(case_search *search, search_lane *lane) {
    gsy_forget_search(lane->supervisor);
    gsy_corpus_offer(search->campaign, lane->supervisor);
    lane->job.first %= lane->job.stride;
    lane->job.first_attempt = 0;
    lane->first_serial = lane->supervisor->channel->serial;
    lane->has_isolated = true;
}

static void start_lane(case_search *search, search_lane *lane) {
    gsy_supervisor *supervisor = lane->supervisor;
    if (is_outdated(search->campaign, lane)) rewind_lane(search, lane);
    lane->running =
        lane->job.first < lane->job.end && wants_cases(search->campaign) &&
        !(is_out_of_time(search) && supervisor->channel->serial != lane->first_serial) &&
        !supervisor->channel->search.is_exhausted;
    if (!lane->running) return;
    lane->job.one_attempt = search->campaign->isolate;
    gsy_supervisor outer = *supervisor;
    supervisor->tick = tick_search;
    supervisor->tick_data = search;
    gsy_job_start(supervisor, &lane->job);
    supervisor->tick = outer.tick;
    supervisor->tick_data = outer.tick_data;
}

/* The other workers pause meanwhile, after their current case, and that time is not the search's.
 */
static void confirm_found(case_search *search, gsy_job history) {
    gsy_campaign *campaign = search->campaign;
    for (size_t i = 0; i < search->lane_count; i++)
        search->lanes[i].supervisor->channel->stop = true;
    uint64_t start = gsy_now_ns();
    campaign->finder = history;
    gsy_confirm(campaign, &search->execution, history);
    search->budget.started_ns += gsy_now_ns() - start;
    campaign->result->brief = campaign->result->failure_count && !campaign->settings->keep_going;
}

/* Returns whether the case must be run again, with the test's whole timeout. */
static bool handle_failure(case_search *search, const search_lane *lane, gsy_job history) {
    gsy_campaign *campaign = search->campaign;
    const gsy_execution *found = &search->execution;
    gsy_case *t = lane->supervisor->t;
    if (found->excuse && !found->impatient) {
        gsy_doubt(t, gsy_names_text(t->names, found->excuse));
        t->record.verdict = GSY_CASE_DISCARDED;
        lane->supervisor->channel->discarded++;
        gsy_tally_settle(t);
        return false;
    }
    bool known = !found->excuse && gsy_is_known(campaign, found);
    if (!known && found->impatient) return true;
    if (!known && gsy_is_distrusted(campaign, found)) return false;
    if (!known) known = gsy_is_listed(campaign, found);
    campaign->is_guided = lane->supervisor->guide->is_active;
    if (lane->supervisor == &lane->own)
        gsy_remarks_merge(campaign->supervisor.t, lane->own.tallies);
    history.retraced = lane->supervisor;
    history.leakless_until = lane->supervisor->channel->leakless_until;
    if (gsy_is_only_slow(campaign, found)) {
        search->skipped++;
        search->skipped_ns += lane->supervisor->clock.stalled_ns;
    }

    /* A case that is given up proves nothing, so a run of only those is inconclusive. */
    const gsy_bug *bug = gsy_find_bug(campaign, found);
    const char *listing = bug ? bug->listing : NULL;
    if (listing || gsy_is_only_slow(campaign, found)) {
        t->record.verdict = GSY_CASE_DISCARDED;
        lane->supervisor->channel->discarded++;
        gsy_tally_find(t, GSY_TALLY_COUNT, listing ? "known failures" : "skipped",
                       listing ? listing : "slow cases")
            ->hits++;
    } else if (history.end <= lane->job.end) { /* or it came after the last case */
        lane->supervisor->channel->cases++;
    }
    gsy_tally_settle(t);
    gsy_observe_case(campaign, found, 0);
    if (!known) confirm_found(search, history);
    return false;
}

static void end_lane_job(case_search *search, search_lane *lane) {
    gsy_campaign *campaign = search->campaign;
    lane->running = false;
    if (campaign->result->brief || !gsy_survives(campaign, &search->execution)) return;
    lane->job.small_cases = lane->supervisor->channel->small_cases;
    gsy_job *job = &lane->job, history = *job;
    gsy_isolates_after(campaign, &search->execution);
    job->first = lane->supervisor->channel->index;
    job->first_attempt = lane->supervisor->channel->attempt;
    bool again = false;
    if (search->execution.verdict == GSY_CASE_FAILED) {
        history.end = job->first + 1;
        again = handle_failure(search, lane, history);
        if (!again) job->first += job->stride;
        job->first_attempt *= again;
        lane->supervisor->channel->search.is_unreviewed &= !again;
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
        }
        for (search_lane *lane = search->lanes; lane < search->lanes + search->lane_count; lane++) {
            if (is_outdated(search->campaign, lane)) {
                lane->supervisor->channel->stop = true;
                if (!lane->running) start_lane(search, lane);
            }
            running |= lane->running;
        }
    }
}

/* A worker that pauses for each case is the only one, and so the campaign's. */
static void see_paused_case(void *data, const gsy_execution *execution, uint64_t taken_ns) {
    gsy_campaign *campaign = data;
    if (campaign->settings->examples &&
        (!campaign->observer || campaign->supervisor.tallies->has_new_label))
        gsy_keep_sample(campaign, &execution->tape);
    gsy_observe_case(campaign, execution, taken_ns);
}

static void open_lanes(case_search *search, size_t jobs) {
    gsy_campaign *campaign = search->campaign;
    const gsy_settings *settings = campaign->settings;
    uint64_t small_cases = settings->small_cases                    ? settings->small_cases
                           : search->budget.cases < GSY_ROOMY_CASES ? 0
                                                                    : GSY_SMALL_CASES;
    for (; search->lane_count < jobs && !campaign->result->error; search->lane_count++) {
        search_lane *lane = &search->lanes[search->lane_count];
        lane->supervisor = jobs == 1 ? &campaign->supervisor : &lane->own;
        lane->job =
            (gsy_job){.kind = GSY_JOB_SEARCH,
                      .seed = campaign->result->seed,
                      .first = settings->shard_index + search->lane_count * settings->shard_count,
                      .end = search->budget.cases,
                      .stride = jobs * settings->shard_count,
                      .small_cases = small_cases,
                      .counting = true,
                      .observe = campaign->observer || settings->examples ? see_paused_case : NULL,
                      .observes_new_labels = !campaign->observer,
                      .observer = campaign,
                      .is_timed = search->budget.is_timed,
                      .fresh = true,
                      .fresh_after = true,
                      .patience_ms = campaign->hang_patience_ms};
        lane->has_isolated = campaign->isolate;
        if (campaign->test->one_case) {
            lane->job.first = 0;
            lane->job.stride = 1;
        }
        if (jobs > 1)
            campaign->result->error = gsy_supervisor_open_beside(&lane->own, &campaign->supervisor);
        if (campaign->result->error) continue;
        lane->first_serial = lane->supervisor->channel->serial;
        gsy_corpus_offer(campaign, lane->supervisor);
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
    if (is_sound) {
        gsy_tallies_merge(campaign->supervisor.t, lane->own.tallies);
        campaign->supervisor.t->left_out_matched |= lane->own.t->left_out_matched;
    }
    gsy_supervisor_close(&lane->own);
}

void gsy_search(gsy_campaign *campaign) {
    /* An observer takes the cases one at a time, so more workers would only wait. */
    size_t jobs =
        campaign->test->one_case || campaign->observer ? 1 : GSY_MAX(campaign->settings->jobs, 1);
    case_search search = {.campaign = campaign,
                          .budget = gsy_budget_of(campaign),
                          .lanes = gsy_allocate(jobs, sizeof *search.lanes)};
    campaign->result->brief = false;
    gsy_corpus_load(campaign);
    open_lanes(&search, jobs);
    search.budget.started_ns = gsy_now_ns();
    if (!campaign->result->error) watch_lanes(&search);
    gsy_effort effort =
        campaign->result->error || campaign->over ? (gsy_effort){0} : effort_of(&search);
    campaign->supervisor.beside = NULL;
    for (size_t i = 0; i < search.lane_count; i++)
        close_lane(campaign, &search.lanes[i]);
    if (effort.jobs) gsy_doubt_effort(campaign, &search.budget, effort);
    gsy_corpus_close(campaign);
    free(search.lanes);
    gsy_execution_free(&search.execution);
}
