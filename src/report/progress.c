#include "report/report.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define TERMINAL_INTERVAL_NS UINT64_C(200000000)
#define LOG_INTERVAL_NS UINT64_C(5000000000)

static void postpone(gsy_progress *progress) {
    progress->due_ns =
        gsy_now_ns() + (progress->on_terminal ? TERMINAL_INTERVAL_NS : LOG_INTERVAL_NS);
}

gsy_progress gsy_progress_start(void) {
    gsy_progress progress = {.on_terminal = isatty(STDERR_FILENO)};
    postpone(&progress);
    return progress;
}

bool gsy_progress_due(gsy_progress *progress, bool worth_logging) {
    if (gsy_now_ns() < progress->due_ns) return false;
    postpone(progress);
    return progress->on_terminal || worth_logging;
}

/* Blanks rather than an escape sequence, so that any terminal will do. */
void gsy_progress_clear(gsy_progress *progress) {
    if (progress->shown) fprintf(stderr, "\r%*s\r", progress->shown, "");
    progress->shown = 0;
}

void gsy_progress_show(gsy_progress *progress, const char *format, ...) {
    char line[160];
    size_t room = sizeof line;
    struct winsize window;
    /* A line that wrapped could not be rewritten. */
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col)
        room = GSY_MIN(room, window.ws_col);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, room, format, arguments);
    va_end(arguments);
    gsy_progress_clear(progress);
    gsy_write_plain(stderr, line, strlen(line));
    if (progress->on_terminal)
        progress->shown = (int)strlen(line);
    else
        fputc('\n', stderr);
}
