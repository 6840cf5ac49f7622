/* Any bytes as what GLib prints of an error. Each text is a failed assertion, or is passed on. */
#define gsy_host_failed note_failure
#define gsy_host_stop stop_case
#define gsy_glib fuzzed_glib

#include "fuzz.h"

#include "hosts/glib.c" /* NOLINT(bugprone-suspicious-include): it has no other way in */

#include <stdarg.h>

static jmp_buf stopped;
static char *printed;
static bool was_passed_on;

void note_failure(gsy_excerpt file, unsigned long line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = va_arg(arguments, const char *);
    va_end(arguments);
    (void)line;
    require(file.start > printed && !memchr(file.start, ':', file.size));
    require(message > file.start + file.size && message <= printed + strlen(printed));
}

void stop_case(void) { longjmp(stopped, 1); }

static void pass_on(const char *text) { was_passed_on = text == printed; }

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static gsy_case t;
    gsy_running_case = &t;
    glib_own_printer = pass_on;
    printed = text_of(bytes, size);
    was_passed_on = false;
    if (!setjmp(stopped)) {
        on_glib_error_text(printed);
        require(was_passed_on);
    }
    free(printed);
    return 0;
}
