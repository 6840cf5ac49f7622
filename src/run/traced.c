/* The replay that a reader sees.
 *
 * Switches and faults are placed by counting points, and the test's own code under gsy_tracing has
 * points that the search did not have. Its notes are kept only if the case ends the same without
 * it.
 */
#include "run/run.h"

#include "case/layer.h"
#include "case/tally.h"

/* Of the case that has just run. */
static bool may_have_moved_decisions(const gsy_campaign *campaign) {
    const gsy_case *t = campaign->supervisor.t;
    bool has_points = gsy_has_controlled_threads(campaign->test);
    for (size_t i = 0; i < GSY_LAYER_LIMIT; i++)
        has_points |= t->layer_states[i] != NULL;
    return has_points && t->record.asks_about_tracing;
}

static void remark_on_hiding(gsy_campaign *campaign, const gsy_execution *shown) {
    if (shown->verdict == GSY_CASE_FAILED && !shown->wrecked)
        gsy_remark(campaign->supervisor.t,
                   "the code under gsy_tracing was left out, since it can change where threads "
                   "switch or faults fire; to see its notes, run it with no condition");
}

static bool end_alike(const gsy_execution *a, const gsy_execution *b) {
    return a->verdict == b->verdict && (a->verdict != GSY_CASE_FAILED || gsy_same_site(a, b)) &&
           gsy_tape_compare(&a->tape, &b->tape) == 0;
}

void gsy_replay_traced(gsy_campaign *campaign, const gsy_tape *plan, gsy_mode mode,
                       gsy_execution *execution) {
    gsy_job job = {.kind = GSY_JOB_REPLAY,
                   .plan = plan,
                   .mode = mode,
                   .fresh = true,
                   .fresh_after = true,
                   .tracing = true};
    /* Threads that have failed leave their process unfit for a second run. */
    job.hides_tracing =
        campaign->supervisor.in_process && gsy_has_controlled_threads(campaign->test);
    gsy_supervise(&campaign->supervisor, &job, execution);
    if (execution->wrecked || execution->verdict == GSY_CASE_RUNNING ||
        !may_have_moved_decisions(campaign))
        return;
    if (job.hides_tracing) {
        remark_on_hiding(campaign, execution);
        return;
    }
    gsy_execution plain = {0};
    job.hides_tracing = true;
    gsy_supervise(&campaign->supervisor, &job, &plain);
    if (!end_alike(execution, &plain)) {
        gsy_swap_executions(execution, &plain);
        remark_on_hiding(campaign, execution);
    }
    gsy_execution_free(&plain);
}
