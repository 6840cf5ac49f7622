/* A thread that yields, spins or has used up its turn may only seem to wait, so a schedule may
 * refuse to make it give way. Each refusal lengthens the turn. A loop that outlasts them all, or
 * takes too long over them, is taken for a real wait, and later searches spare themselves its
 * sites. Replays never ask about those. */
#include "sched/strategy.h"

#include "os/os.h"

enum { FIRST_EXTENSION = 1 << 14, EXTENSION_DOUBLINGS = 4, SURVEYED_POINTS = 1 << 8 };
enum { REFUSED_SLEEPS = 256, REFUSED_SITES = 32, TIMES_TO_A_LIMIT = 4 };

#define LONGEST_REFUSAL (500 * GSY_MILLISECOND) /* of processor time */

static struct {
    const void *sites[REFUSED_SITES];
    size_t site_count;
    uint64_t rarity;
} refused_turn;

static bool is_endless_site(const void *site) {
    for (size_t i = 0; i < gsy_all_runs.endless_count; i++)
        if (gsy_all_runs.endless_sites[i] == site) return true;
    return gsy_all_runs.endless_count == GSY_ENDLESS_SITES_MAX;
}

bool gsy_may_refuse(void) {
    return gsy_this_run.refusals < GSY_REFUSALS_MAX && !gsy_this_run.drain_end &&
           gsy_is_within_stall(gsy_main_clock.now_ns);
}

bool gsy_is_worth_refusing(const gsy_thread *self) {
    return !self->outlasts && !is_endless_site(self->next.site);
}

static void take_over_preemptions(void) {
    if (gsy_this_run.steers_refusal) return;
    gsy_this_run.steers_refusal = true;
    refused_turn.sites[0] = gsy_self->next.site;
    refused_turn.site_count = 1;
    refused_turn.rarity = gsy_roll(2) ? 4 : 4 * REFUSED_SITES;
}

/* A loop may count its tries with short sleeps too. */
bool gsy_refuses_sleep(const gsy_thread *self) {
    bool refuses =
        gsy_this_run.refusals_wanted && self->wait && self->next.operation == GSY_OP_SLEEP &&
        gsy_is_within_stall(self->wait->deadline) && gsy_this_run.refused_sleeps++ < REFUSED_SLEEPS;
    if (refuses) take_over_preemptions();
    return refuses;
}

/* What lies beyond such a loop is seldom reached, so no strategy has learnt of it. Each site that
 * is new since the refusal is as good a place for a preemption as any. */
bool gsy_preempts_refusal(const gsy_thread *self) {
    if (gsy_this_run.cut_at) return gsy_this_run.result.points >= gsy_this_run.cut_at;
    for (size_t i = 0; i < refused_turn.site_count; i++)
        if (refused_turn.sites[i] == self->next.site) return false;
    refused_turn.sites[refused_turn.site_count++] = self->next.site;
    gsy_this_run.steers_refusal = refused_turn.site_count < REFUSED_SITES;
    return !gsy_roll(refused_turn.rarity);
}

void gsy_refuse_to_give_way(void) {
    if (!gsy_this_run.strategy->exact) take_over_preemptions();
    if (!gsy_this_run.refusals) gsy_this_run.refused_since_ns = 0;
    gsy_this_run.turn_end =
        gsy_this_run.result.points +
        ((uint64_t)FIRST_EXTENSION << EXTENSION_DOUBLINGS * gsy_this_run.refusals);
    gsy_this_run.watched |= ++gsy_this_run.refusals == GSY_REFUSALS_MAX;
}

/* The others may only be waiting for a lock that it takes in each lap. */
bool gsy_prolongs_refusal(gsy_thread *self) {
    if (!gsy_this_run.refusals) return false;
    self->outlasts |= gsy_this_run.result.points - gsy_this_run.turn_end > SURVEYED_POINTS;
    return !self->outlasts;
}

void gsy_time_refusal(void) {
    if (gsy_this_run.cut_at || gsy_this_run.strategy == &gsy_replay_strategy) return;
    uint64_t now = gsy_clock_ns(CLOCK_PROCESS_CPUTIME_ID),
             limit = gsy_this_run.schedule->livelock_ns / TIMES_TO_A_LIMIT;
    if (!gsy_this_run.refused_since_ns) gsy_this_run.refused_since_ns = now;
    if (!limit || now - gsy_this_run.refused_since_ns < GSY_MIN(limit, LONGEST_REFUSAL)) return;
    gsy_this_run.cut_at = gsy_this_run.result.points + SURVEYED_POINTS;
    gsy_this_run.watched = gsy_this_run.steers_refusal = true;
}

void gsy_watch_refusal(const gsy_thread *self) {
    bool is_ending = gsy_this_run.refusals == GSY_REFUSALS_MAX &&
                     gsy_this_run.turn_end - gsy_this_run.result.points < SURVEYED_POINTS;
    if (!(is_ending || gsy_this_run.cut_at) || is_endless_site(self->next.site)) return;
    gsy_all_runs.endless_sites[gsy_all_runs.endless_count++] = self->next.site;
    if (!gsy_this_run.refused_since_ns) return;
    uint64_t now = gsy_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    gsy_this_run.result.learning_ns += now - gsy_this_run.refused_since_ns;
    gsy_this_run.refused_since_ns = now;
}
