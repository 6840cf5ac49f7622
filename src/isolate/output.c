/* Reading what a worker wrote. The text of a sanitizer's report is the one interface that all of
 * them share, under gcc and clang, linked in any way, and whether or not they halt. */
#include "isolate/isolate.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int gsy_lift_descriptor(int descriptor) {
    if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
    int lifted = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return lifted;
}

size_t gsy_capture_size(const gsy_supervisor *supervisor) {
    struct stat status;
    bool is_ours = fstat(supervisor->capture, &status) == 0 &&
                   status.st_dev == supervisor->capture_status.st_dev &&
                   status.st_ino == supervisor->capture_status.st_ino;
    return is_ours ? (size_t)status.st_size : 0;
}

char *gsy_read_capture(const gsy_supervisor *supervisor) {
    size_t end = gsy_capture_size(supervisor), size = GSY_MIN(end, GSY_CAPTURE_LIMIT);
    char *text = gsy_allocate(size + 1, 1);
    ssize_t got = size ? pread(supervisor->capture, text, size, (off_t)(end - size)) : 0;
    for (ssize_t i = 0; i < got; i++)
        if (!text[i]) text[i] = ' ';
    return text;
}

void gsy_reset_capture(const gsy_supervisor *supervisor) {
    if (gsy_capture_size(supervisor) && ftruncate(supervisor->capture, 0) == 0)
        lseek(supervisor->capture, 0, SEEK_SET);
}

uint64_t gsy_leaked_allocations(const char *output) {
    static const char mark[] = " byte(s) leaked in ";
    const char *found = strstr(output, mark);
    return found ? strtoull(found + strlen(mark), NULL, 10) : 0;
}

static const char undefined_mark[] = ": runtime error: ";

static bool line_has(const char *line, const char *part) {
    return memmem(line, strcspn(line, "\n"), part, strlen(part));
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line != 0);
}

/* UBSan starts with a place: file:line:column, (module+0x12) or <unknown>. */
static bool reports_undefined_behaviour(const char *line) {
    if (!line_has(line, undefined_mark)) return false;
    const char *mark = strstr(line, undefined_mark);
    return mark > line && strchr("0123456789)>", mark[-1]);
}

static bool starts_report(const char *line) {
    bool announced = line_has(line, "==ERROR: ") || line_has(line, "WARNING: Thread") ||
                     line_has(line, "==WARNING: Memory");
    return (announced && line_has(line, "Sanitizer: ")) || reports_undefined_behaviour(line);
}

const char *gsy_find_report(const char *output) {
    for (const char *line = output; *line && gsy_has_sanitizer(); line = next_line(line))
        if (starts_report(line)) return line;
    return NULL;
}

/* Frames read "    #1 0x55d0c8 in push ring.c:12". */
static bool is_frame_line(const char *line) {
    return line[strspn(line, " ")] == '#' && line_has(line, " 0x");
}

/* Below the test's own function, a stack is all gainsay's. */
static char *without_engine_frames(const char *report, const char *end) {
    char *text;
    size_t size;
    FILE *out = gsy_text_open(&text, &size);
    bool below = false;
    for (const char *line = report; line < end; line = next_line(line)) {
        below = is_frame_line(line) && (below || line_has(line, " in gsy_protect"));
        if (!below) fwrite(line, 1, (size_t)(next_line(line) - line), out);
        below |= line_has(line, " in gsy_body_") ||
                 (line_has(line, " in gsy_") && line_has(line, "_body"));
    }
    gsy_text_close(out);
    return text;
}

static uint64_t first_own_frame(const char *report) {
    for (const char *line = report; *line; line = next_line(line)) {
        if (!is_frame_line(line)) continue;
        uintptr_t address = strtoull(strstr(line, " 0x"), NULL, 16);
        if (!gsy_is_runtime_code(address) && !line_has(line, " in __interceptor_") &&
            !line_has(line, " in __asan") && !line_has(line, " in __sanitizer"))
            return gsy_hash_code(address);
    }
    return 0;
}

void gsy_read_report(const char *report, gsy_execution *execution) {
    const char *summary = strstr(report, "SUMMARY: ");
    const char *end = summary ? next_line(summary) : report + strlen(report);
    free(execution->what);
    execution->kind = GSY_FAILED_SANITIZER;
    if (reports_undefined_behaviour(report)) {
        size_t place = (size_t)(strstr(report, undefined_mark) - report);
        execution->what = gsy_copy_string("undefined behaviour");
        execution->site = gsy_hash_bytes(0, report, place);
        for (end = next_line(report); *end && !starts_report(end);)
            end = next_line(end);
    } else if (line_has(report, "LeakSanitizer")) {
        execution->kind = GSY_FAILED_LEAK;
        execution->what = gsy_copy_string("memory leaked");
        execution->site = first_own_frame(report);
    } else {
        const char *type =
            strstr(summary && line_has(summary, "Sanitizer: ") ? summary : report, "Sanitizer: ") +
            strlen("Sanitizer: ");
        int length = (int)strcspn(type, line_has(report, "Thread") ? "/(\n" : " \n");
        execution->what = gsy_format("%.*s", length, type);
        /* How far an index runs off decides between overflow and use after free, so the type of
         * error is no part of the site. */
        execution->site = first_own_frame(report);
    }
    char *excerpt = without_engine_frames(report, end);
    free(execution->output);
    execution->output = excerpt;
}
