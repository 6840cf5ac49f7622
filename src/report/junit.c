/* JUnit XML: one suite, with a test case for each test. Many readers show only a case's first
 * failure, so one element holds them all. An inconclusive test is an error, since it is no pass. */
#include "report/report.h"

#include <stdlib.h>
#include <string.h>

/* `text` has no control character but newlines. XML also forbids U+FFFE and U+FFFF. */
static void write_xml_text(FILE *out, const char *text) {
    for (; *text; text++) {
        if (strncmp(text, "\357\277\276", 3) == 0 || strncmp(text, "\357\277\277", 3) == 0) {
            fprintf(out, "\\357\\277\\%03o", (unsigned char)text[2]);
            text += 2;
        } else if (strchr("<>&\"", *text)) {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc(*text, out);
        }
    }
}

static void write_xml_attribute(FILE *out, const char *name, const char *value) {
    char *plain = gsy_plain_text(value);
    fprintf(out, " %s=\"", name);
    write_xml_text(out, plain);
    fputc('"', out);
    free(plain);
}

/* In whole numbers, since printf would follow the locale. */
static void write_junit_time(FILE *out, double seconds) {
    unsigned long long milliseconds = (unsigned long long)(seconds * 1000 + 0.5);
    fprintf(out, " time=\"%llu.%03llu\"", milliseconds / 1000, milliseconds % 1000);
}

static void write_junit_case(FILE *out, const char *program, const gsy_result *result) {
    const char *element = result->failure_count ? "failure" : "error";
    fputs("    <testcase", out);
    write_xml_attribute(out, "classname", program);
    write_xml_attribute(out, "name", result->name);
    write_junit_time(out, result->seconds);
    if (gsy_result_status(result) == GSY_STATUS_PASSED) element = "system-out";
    fprintf(out, ">\n      <%s", element);
    if (gsy_result_status(result) != GSY_STATUS_PASSED) {
        write_xml_attribute(out, "type", gsy_result_kind(result));
        write_xml_attribute(out, "message", gsy_result_message(result));
    }
    fputc('>', out);
    char *account = gsy_result_text(result);
    write_xml_text(out, account);
    free(account);
    fprintf(out, "</%s>\n    </testcase>\n", element);
}

static void open_junit_suite(FILE *out, const char *element, const gsy_report *report) {
    size_t counts[GSY_STATUSES] = {0};
    double seconds = 0;
    for (size_t i = 0; i < report->count; i++) {
        counts[gsy_result_status(&report->results[i])]++;
        seconds += report->results[i].seconds;
    }
    fputs(element, out);
    write_xml_attribute(out, "name", report->program);
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", report->count,
            counts[GSY_STATUS_FAILED], counts[GSY_STATUS_INCONCLUSIVE]);
    write_junit_time(out, seconds);
    fputs(">\n", out);
}

void gsy_write_junit_report(FILE *out, const gsy_report *report) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    open_junit_suite(out, "<testsuites", report);
    open_junit_suite(out, "  <testsuite", report);
    for (size_t i = 0; i < report->count; i++)
        write_junit_case(out, report->program, &report->results[i]);
    fputs("  </testsuite>\n</testsuites>\n", out);
}
