#include "letters.h"

#include "monitor/monitor.h"

#include <ctype.h>

static bool is_among(const void *item, void *letters) {
    return strchr(letters, *(const char *)item);
}

gsy_assertion *is(const char *letters) { return gsy_item_is(letters, is_among, (void *)letters); }

gsy_spec *now(const char *letters) { return gsy_now(is(letters)); }

static uint64_t letter_key(const void *item, void *data) {
    (void)data;
    return (uint64_t)(tolower(*(const unsigned char *)item) - 'a');
}

gsy_spec *capitals_answered(uint64_t within, gsy_deadline_unit unit) {
    return gsy_answered(
        is("ABC"), is("abc"),
        &GSY_INIT(gsy_answer_options, .key = letter_key, .within = within, .unit = unit));
}

static void print_letter(FILE *out, const void *item, void *data) {
    (void)data;
    fputc(*(const char *)item, out);
}

gsy_monitor *monitor_of(gsy_spec *spec) {
    gsy_monitor *monitor =
        gsy_monitor_new(spec, &GSY_INIT(gsy_monitor_options, .describe = print_letter));
    gsy_spec_free(spec);
    return monitor;
}

void feed(gsy_monitor *monitor, const char *stream) {
    for (; *stream; stream++) {
        bool more = *stream == '.' ? gsy_monitor_advance(monitor, monitor->time + 1)
                                   : gsy_monitor_feed(monitor, stream);
        assert_int_equal(more,
                         !gsy_monitor_outcome(monitor).certain && !gsy_monitor_error(monitor));
    }
}

const char *outcomes(gsy_spec *spec, const char *stream) {
    gsy_monitor *monitor = monitor_of(spec);
    const char *text = "";
    for (;; stream++) {
        gsy_outcome outcome = gsy_monitor_outcome(monitor);
        text = formatted("%s %c%c", text, outcome.value ? 'T' : 'F', outcome.certain ? '!' : '?');
        if (!*stream) break;
        feed(monitor, (char[]){*stream, '\0'});
    }
    assert_null(gsy_monitor_error(monitor));
    gsy_monitor_free(monitor);
    return text + 1;
}

const char *concludes(gsy_conclusion wanted, gsy_spec *spec, const char *stream,
                      gsy_stream_end ending) {
    gsy_monitor *monitor = monitor_of(spec);
    feed(monitor, stream);
    gsy_conclusion conclusion = gsy_monitor_finish(monitor, ending);
    const char *report = formatted("%s", gsy_monitor_report(monitor));
    gsy_monitor_free(monitor);
    if (conclusion != wanted) fail_msg("concluded %d, not %d:\n%s", conclusion, wanted, report);
    return report;
}
