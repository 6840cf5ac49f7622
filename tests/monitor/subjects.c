/* Tests with monitors attached, which watch.c runs. */
#include <gainsay/gainsay.h>
#include <gainsay/monitor.h>

#include <stdlib.h>
#include <string.h>

static bool is_word(const void *item, void *word) { return !strcmp(item, word); }

static gsy_assertion *is(const char *word) { return gsy_item_is(word, is_word, (void *)word); }

static void print_word(FILE *out, const void *item, void *data) {
    (void)data;
    fputs(item, out);
}

static gsy_spec *ask_then(gsy_spec *then) {
    return gsy_always(gsy_implies(gsy_now(is("ask")), then));
}

static gsy_spec *answer_comes(void) { return gsy_eventually(gsy_now(is("answer"))); }

static void chatter(gsy_case *t, gsy_monitor *monitor) {
    static const char *const words[] = {"idle", "ask", "answer"};
    GSY_EACH (t, "words", 0, 20) {
        gsy_monitor_feed(monitor, words[gsy_choice(t, "word", 3, words, NULL)]);
    }
}

#define WITH(...) (&GSY_INIT(gsy_monitor_options, __VA_ARGS__))

struct world {
    gsy_monitor *monitor;
};

GSY_MACHINE(late, struct world);
GSY_SETUP(late) {
    self->monitor =
        gsy_watch(t, "prompt", ask_then(gsy_within(3, GSY_ITEMS, gsy_now(is("answer")))),
                  WITH(.describe = print_word));
}
GSY_RULE(late, idle) { gsy_monitor_feed(self->monitor, "idle"); }
GSY_RULE(late, ask) { gsy_monitor_feed(self->monitor, "ask"); }
GSY_RULE(late, answer) { gsy_monitor_feed(self->monitor, "answer"); }

GSY_TEST(left_open) { chatter(t, gsy_watch(t, "replies", ask_then(answer_comes()), NULL)); }

GSY_TEST(strict) {
    chatter(t, gsy_watch(t, "replies", ask_then(answer_comes()), WITH(.strict = true)));
}

GSY_TEST(always_open) { gsy_monitor_feed(gsy_watch(t, "replies", answer_comes(), NULL), "ask"); }

GSY_TEST(never_fed) { gsy_watch(t, "forgotten", gsy_all(is("idle")), NULL); }

GSY_TEST(cut_short) {
    gsy_monitor *monitor = gsy_watch(t, "quiet", gsy_all(is("idle")), NULL);
    gsy_monitor_feed(monitor, "idle");
    gsy_monitor_finish(monitor, GSY_CUT_SHORT);
}

GSY_TEST(false_at_the_end) {
    chatter(t, gsy_watch(t, "balanced", gsy_not(gsy_exactly(2, is("ask"))), NULL));
}

GSY_TEST(discarded) {
    gsy_monitor *monitor = gsy_watch(t, "asked", gsy_any(is("ask")), NULL);
    gsy_assume(t, gsy_bool(t, "keep"));
    gsy_monitor_feed(monitor, "ask");
}

GSY_TEST(reached) {
    chatter(t, gsy_watch(t, "five asks", gsy_exactly(5, is("ask")), WITH(.sometimes = true)));
}

GSY_TEST(unreached) {
    chatter(t, gsy_watch(t, "a farewell", gsy_any(is("bye")), WITH(.sometimes = true)));
}

GSY_TEST(two_bugs) {
    gsy_spec *spec = GSY_AND(gsy_at_most(2, is("ask")), gsy_at_most(3, is("answer")));
    chatter(t, gsy_watch(t, "terse", spec, NULL));
}

GSY_TEST(bad_part) { gsy_watch(t, "broken", gsy_always(gsy_now(NULL)), NULL); }

GSY_TEST(time_goes_back) {
    gsy_monitor_advance(gsy_watch(t, "clock", answer_comes(), WITH(.start_time = 2)), 1);
}

static void abort_if_printed(FILE *out, const void *item, void *data) {
    (void)out, (void)item, (void)data;
    abort();
}

static gsy_spec *kept;

GSY_TEST(passing) {
    gsy_monitor *monitor = gsy_watch(t, "kept", kept, WITH(.describe = abort_if_printed));
    gsy_monitor_feed(monitor, "answer");
    gsy_monitor_free(monitor);
}

int main(int argc, char **argv) {
    kept = gsy_spec_keep(gsy_recorder(4, answer_comes()));
    int status = gsy_main(argc, argv);
    gsy_spec_free(kept);
    return status;
}
