/* The list of formats, and saving a report in those that were asked for. */
#include "report/report.h"

#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void (*const format_writers[GSY_FORMATS])(FILE *out, const gsy_report *report) = {
    [GSY_FORMAT_JSON] = gsy_write_json_report,         [GSY_FORMAT_JUNIT] = gsy_write_junit_report,
    [GSY_FORMAT_TAP] = gsy_write_tap_report,           [GSY_FORMAT_HTML] = gsy_write_html_report,
    [GSY_FORMAT_GRAPHVIZ] = gsy_write_graphviz_report,
};

static bool is_standard_output(const char *path) { return path && strcmp(path, "-") == 0; }

bool gsy_outputs_open(gsy_outputs *outputs) {
    bool diverting = false;
    for (size_t i = 0; i < GSY_FORMATS; i++) {
        diverting |= is_standard_output(outputs->paths[i]);
        for (size_t j = 0; j < i && outputs->paths[i]; j++) {
            if (!outputs->paths[j] || strcmp(outputs->paths[i], outputs->paths[j]) != 0) continue;
            gsy_print_error("two reports cannot both go to `%s`", outputs->paths[i]);
            return false;
        }
    }
    fflush(stdout);
    outputs->diverted = diverting ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
    if (outputs->diverted >= 0) dup2(STDERR_FILENO, STDOUT_FILENO);
    return true;
}

/* A plain file is replaced whole, so a reader never meets half of one. Renaming would destroy
 * anything else, such as a link or a device. */
static bool save_text(const char *path, const char *text, size_t size) {
    if (is_standard_output(path)) return fwrite(text, 1, size, stdout) == size && !fflush(stdout);
    struct stat status;
    if ((lstat(path, &status) || S_ISREG(status.st_mode)) && gsy_write_atomically(path, text, size))
        return true;
    FILE *file = fopen(path, "w");
    return file && !((fwrite(text, 1, size, file) != size) | fclose(file));
}

bool gsy_outputs_close(const gsy_outputs *outputs, const gsy_report *report) {
    fflush(stdout);
    if (outputs->diverted >= 0) {
        dup2(outputs->diverted, STDOUT_FILENO);
        close(outputs->diverted);
    }
    bool saved = true;
    for (size_t i = 0; i < GSY_FORMATS; i++) {
        if (!outputs->paths[i]) continue;
        char *text;
        size_t size;
        FILE *out = gsy_text_open(&text, &size);
        format_writers[i](out, report);
        gsy_text_close(out);
        if (!save_text(outputs->paths[i], text, size)) {
            gsy_print_error("cannot write %s: %s", outputs->paths[i], strerror(errno));
            saved = false;
        }
        free(text);
    }
    return saved;
}
