/* A machine with a deadline. A spooler holds up to three jobs and prints one at each tick, so every
 * job should be printed within three ticks. Its planted bug: it prints the newest job first. Every
 * single step is fine, and only the trace shows that an old job can starve. */
#include <gainsay/gainsay.h>
#include <gainsay/monitor.h>

enum { SLOTS = 3 };

struct spooler {
    unsigned jobs[SLOTS], count;
};

static void spooler_submit(struct spooler *spooler, unsigned job) {
    spooler->jobs[spooler->count++] = job;
}

static unsigned spooler_print(struct spooler *spooler) { return spooler->jobs[--spooler->count]; }

struct event {
    bool printed; /* or else submitted */
    unsigned job;
};

static bool was_printed(const void *item, void *data) {
    (void)data;
    return ((const struct event *)item)->printed;
}

static uint64_t job_of(const void *item, void *data) {
    (void)data;
    return ((const struct event *)item)->job;
}

struct world {
    struct spooler spooler;
    gsy_monitor *monitor;
    unsigned submitted, time;
};

GSY_MACHINE(spooler, struct world);

GSY_SETUP(spooler) {
    gsy_assertion *printed = gsy_item_is("printed", was_printed, NULL);
    gsy_answer_options by_job =
        GSY_INIT(gsy_answer_options, .key = job_of, .within = SLOTS, .unit = GSY_TICKS);
    self->monitor = gsy_watch(t, "every job is printed in time",
                              gsy_answered(gsy_item_not(printed), printed, &by_job), NULL);
}

GSY_RULE_IF(spooler, submit, self->spooler.count < SLOTS) {
    unsigned job = ++self->submitted;
    gsy_show(t, "job %u", job);
    spooler_submit(&self->spooler, job);
    gsy_monitor_feed(self->monitor, &(struct event){.printed = false, .job = job});
}

GSY_RULE(spooler, tick) {
    gsy_monitor_advance(self->monitor, ++self->time);
    if (!self->spooler.count) return;
    unsigned job = spooler_print(&self->spooler);
    gsy_show(t, "printed job %u at time %u", job, self->time);
    gsy_monitor_feed(self->monitor, &(struct event){.printed = true, .job = job});
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
