/* TAP version 13: a test point for each test, a YAML block for each that did not pass, and the
 * terminal's account as comments. */
#include "report/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void write_with_backslashes(FILE *out, const char *text, const char *special) {
    char *plain = gsy_plain_text(text);
    for (const char *at = plain; *at; at++) {
        if (strchr(special, *at)) fputc('\\', out);
        fputc(*at, out);
    }
    free(plain);
}

static void write_yaml_field(FILE *out, const char *name, const char *value) {
    if (!value) return;
    fprintf(out, "  %s: \"", name);
    write_with_backslashes(out, value, "\\\"");
    fputs("\"\n", out);
}

static void write_tap_diagnosis(FILE *out, const gsy_result *result) {
    fputs("  ---\n", out);
    write_yaml_field(out, "message", gsy_result_message(result));
    write_yaml_field(out, "kind", gsy_result_kind(result));
    fprintf(out, "  seed: \"%" PRIu64 "\"\n  failures: %zu\n", result->seed, result->failure_count);
    if (result->failure_count) {
        write_yaml_field(out, "case", result->failures[0].file);
        write_yaml_field(out, "replay", result->failures[0].command);
    }
    fputs("  ...\n", out);
}

static void write_tap_point(FILE *out, size_t number, const gsy_result *result) {
    bool passed = gsy_result_status(result) == GSY_STATUS_PASSED;
    fprintf(out, "%sok %zu - ", passed ? "" : "not ", number);
    /* A bare # could start a directive, which would excuse a failure. */
    write_with_backslashes(out, result->name, "\\#");
    fputc('\n', out);
    if (!passed) write_tap_diagnosis(out, result);
    char *account = gsy_result_text(result), *rest = account;
    for (const char *line; (line = strsep(&rest, "\n")) && rest;)
        fprintf(out, "# %s\n", line);
    free(account);
}

void gsy_write_tap_report(FILE *out, const gsy_report *report) {
    fprintf(out, "TAP version 13\n1..%zu\n", report->count);
    for (size_t i = 0; i < report->count; i++)
        write_tap_point(out, i + 1, &report->results[i]);
}
