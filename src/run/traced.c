/* The replay that a reader sees.
 *
 * Switches and faults are placed by counting points, and the test's own code under gsy_tracing has
 * points that the search did not have. Its notes are kept only if the case ends the same without
 * it.
 */
#include "run/run.h"

#include "case/layer.h"
#include "case/tally.h"

static bool may_have_moved_decisions(const gsy_campaign *campaign, const gsy_tape *plan) {
    if (!campaign->supervisor.t->record.asks_about_tracing) return false;
    for (size_t i = 0; i < plan->length; i++)
        if (plan->nodes[i].flags & GSY_FLAG_DECISIONS) return true;
    return gsy_has_controlled_threads(campaign->test);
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
    gsy_supervise(&campaign->supervisor, &job, execution);
    if (execution->wrecked || execution->verdict == GSY_CASE_RUNNING ||
        !may_have_moved_decisions(campaign, plan))
        return;
    gsy_execution plain = {0};
    job.hides_tracing = true;
    gsy_supervise(&campaign->supervisor, &job, &plain);
    if (!end_alike(execution, &plain)) {
        gsy_swap_executions(execution, &plain);
        if (execution->verdict == GSY_CASE_FAILED && !execution->wrecked)
            gsy_remark(campaign->supervisor.t,
                       "the code under gsy_tracing was left out, since it changes where threads "
                       "switch or faults fire; to see its notes, run it with no condition");
    }
    gsy_execution_free(&plain);
}
