#include "run/run.h"

#include <stdlib.h>

enum { SLOW_REPLAY_FACTOR = 20 };

uint64_t gsy_runs_so_far(const gsy_campaign *campaign) {
    return campaign->supervisor.channel->serial + campaign->supervisor.t->record.reruns;
}

static void end_with_error(gsy_campaign *campaign, const char *error) {
    if (!campaign->result->error) campaign->result->error = gsy_copy_string(error);
    campaign->over = true;
}

bool gsy_survives(gsy_campaign *campaign, gsy_execution *execution) {
    if (execution->is_unjudged) {
        gsy_result_doubt(
            campaign->result,
            gsy_copy_string(
                "LeakSanitizer itself crashed, as old ones can on a plugin's thread-locals; "
                "set ASAN_OPTIONS=intercept_tls_get_addr=0, or else detect_leaks=0"));
        campaign->over = true;
    } else if (execution->verdict == GSY_CASE_MISUSED) {
        end_with_error(campaign, execution->message);
    } else if (execution->waited_alone && !execution->impatient &&
               campaign->supervisor.host_threads) {
        end_with_error(
            campaign,
            "a case waited for ever, and a thread was started before gsy_main. Cases run in "
            "forked workers, which lack that thread; start it in setup, or when it is first "
            "needed");
    } else if (execution->wrecked) {
        gsy_report_failure(campaign, execution, (gsy_failure){0});
        campaign->over = true;
    }
    return !campaign->over && execution->verdict != GSY_CASE_RUNNING;
}

static bool until_interrupted(void *unused) {
    (void)unused;
    return !gsy_interrupts();
}

/* Returns whether it searched. */
static bool run_cases(gsy_campaign *campaign) {
    const gsy_settings *settings = campaign->settings;
    gsy_supervisor *supervisor = &campaign->supervisor;
    uint64_t timeout_ms =
        settings->timeout_ms ? settings->timeout_ms : campaign->test->options.timeout_ms;
    supervisor->timeout_ms = timeout_ms ? timeout_ms : GSY_DEFAULT_TIMEOUT_MS;
    /* Only the search is hasty: a failure must not be lost because its replay was slower. */
    if (campaign->test->options.skip_slow) {
        campaign->hang_patience_ms = supervisor->timeout_ms;
        supervisor->timeout_ms *= SLOW_REPLAY_FACTOR;
    }
    uint64_t memory_mb =
        settings->memory_mb ? settings->memory_mb : campaign->test->options.memory_mb;
    supervisor->memory_mb = memory_mb ? memory_mb : GSY_DEFAULT_MEMORY_MB;
    supervisor->t->max_steps = settings->max_steps;
    supervisor->t->left_out = settings->left_out;
    supervisor->t->timeout_ms = supervisor->timeout_ms;
    supervisor->tick = until_interrupted;
    supervisor->isolates = campaign->isolate;
    if (gsy_has_leak_checker() && !supervisor->channel->checks_leaks)
        gsy_result_doubt(
            campaign->result,
            gsy_copy_string("leaks were not checked: LeakSanitizer cannot run under a debugger, "
                            "nor tell the program's own leaks apart under --no-fork; to do "
                            "without, set LSAN_OPTIONS=detect_leaks=0"));
    if (settings->observe) gsy_observer_open(campaign);
    if (settings->replay) gsy_replay_file(campaign);
    if (settings->fuzz_input) gsy_replay_fuzz_input(campaign);
    if (settings->replay || settings->fuzz_input) return false;
    gsy_replay_saved(campaign);
    if (campaign->over || (settings->saved_only && !campaign->test->one_case) ||
        (campaign->result->failure_count && !settings->keep_going))
        return false;
    if (settings->shard_count > 1 && !settings->has_seed)
        gsy_result_remark(
            campaign->result,
            gsy_copy_string(
                "shards make up one search only if they are all given the same --seed"));
    gsy_search(campaign);
    return true;
}

uint64_t gsy_run_campaign(const gsy_settings *settings, const gsy_test *test, gsy_result *result) {
    gsy_campaign campaign = {.settings = settings,
                             .test = test,
                             .result = result,
                             .progress = gsy_progress_start(),
                             .isolate = settings->isolate || test->options.isolate};
    uint64_t start = gsy_now_ns();
    gsy_supervision terms = {.in_process = settings->no_fork,
                             .supervisors = settings->observe    ? 2
                                            : settings->jobs > 1 ? settings->jobs + 1
                                                                 : 1,
                             .program_state = settings->program_state};
    gsy_current_database = settings->no_database ? NULL : settings->database;
    result->error = gsy_supervisor_open(&campaign.supervisor, test, terms);
    if (!result->error) gsy_summarize(&campaign, run_cases(&campaign));
    if (settings->examples) gsy_find_examples(&campaign);
    if (!result->error && !campaign.over && test->front->graph)
        test->front->graph(campaign.supervisor.t, test->data, &result->graph);
    if (gsy_interrupts()) gsy_result_doubt(result, gsy_copy_string("interrupted"));
    uint64_t left_out = campaign.supervisor.t ? campaign.supervisor.t->left_out_matched : 0;
    gsy_progress_clear(&campaign.progress);
    gsy_observer_close(campaign.observer);
    gsy_supervisor_close(&campaign.supervisor);
    gsy_current_database = NULL;
    result->seconds = (double)(gsy_now_ns() - start) / 1e9;
    free(campaign.bugs);
    free(campaign.waiting);
    return left_out;
}
