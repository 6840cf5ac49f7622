/* Reading and writing streams. */
#undef _FILE_OFFSET_BITS /* it would give two stand-ins one name */
#undef _TIME_BITS
#undef _FORTIFY_SOURCE
#include "posix/renamed.h"

#include "sched/descriptors.h"
#include "sched/futex.h"

#include <unistd.h>

const char gsy_stdio_linked;

/* As for descriptors, what goes to the terminal orders nothing. */
static bool may_be_read_back(const FILE *stream) {
    return !stream || (stream->_fileno != STDOUT_FILENO && stream->_fileno != STDERR_FILENO);
}

/* A call is a cancellation point only if it reaches the kernel. The trap sees a write that does. */
static bool must_refill(const FILE *stream) {
    return stream->_fileno >= 0 && stream->_IO_read_ptr >= stream->_IO_read_end &&
           !(stream->_flags & _IO_EOF_SEEN);
}

void gsy_begin_stream_call(gsy_caller by, const char *name, FILE *stream, gsy_stream_use use) {
    gsy_begin_named_call(by, name);
    if (stream) gsy_check_memory(&(gsy_event){GSY_OP_READ, 1, stream, by.site}); /* if closed */
    if (stream) gsy_pass_stream_lock(by.self, stream, by.site);
    if (use == GSY_STREAM_IN && stream && must_refill(stream)) gsy_test_cancel(by.self);
    if (use == GSY_STREAM_OTHER && may_be_read_back(stream)) gsy_release_to_kernel(by.self);
}

void gsy_end_stream_call(gsy_caller by, FILE *stream, gsy_stream_use use) {
    if (use == GSY_STREAM_OUT && may_be_read_back(stream)) gsy_release_to_kernel(by.self);
    if (use == GSY_STREAM_OUT ||
        (use == GSY_STREAM_IN && !feof_unlocked(stream) && !ferror_unlocked(stream)))
        gsy_did_work(by.self);
    if (stream) gsy_leave_stream(by.self, stream);
}

#define ON_STREAM(use, stream, type, name, parameters, arguments, before, after)       \
    GSY_RENAMED(type, name, parameters, arguments,                                     \
                (gsy_begin_stream_call(by, GSY_CALL_NAME(name), stream, use), before), \
                (after, gsy_end_stream_call(by, stream, use)))

/* ---- Writing */

#define WRITES(stream, type, name, parameters, arguments, access) \
    ON_STREAM(GSY_STREAM_OUT, stream, type, name, parameters, arguments, access, GSY_NOTHING)
#define WRITES_TEXT(name)                                                       \
    WRITES(stream, int, name, (const char *text, FILE *stream), (text, stream), \
           gsy_reads_text(by, text))
#define WRITES_ITEMS(name)                                                                     \
    WRITES(stream, size_t, name, (const void *items, size_t size, size_t count, FILE *stream), \
           (items, size, count, stream), gsy_reads(by, items, size *count))

WRITES_TEXT(fputs)
WRITES_TEXT(fputs_unlocked)
WRITES_ITEMS(fwrite)
WRITES_ITEMS(fwrite_unlocked)
WRITES(stdout, int, puts, (const char *text), (text), gsy_reads_text(by, text))
WRITES(stdout, int, putchar, (int byte), (byte), GSY_NOTHING)
WRITES(stream, int, putc, (int byte, FILE *stream), (byte, stream), GSY_NOTHING)
WRITES(stream, int, fputc, (int byte, FILE *stream), (byte, stream), GSY_NOTHING)

GSY_STAND_IN void gsy_scheduled_perror(const char *text) {
    gsy_caller by = GSY_THIS_CALLER;
    if (by.self) gsy_begin_stream_call(by, GSY_CALL_NAME(perror), stderr, GSY_STREAM_OUT);
    if (by.self) gsy_reads_text(by, text);
    perror(text);
    if (by.self) gsy_end_stream_call(by, stderr, GSY_STREAM_OUT);
}

/* ---- Reading. What was written to the stream comes before what is stored from it. */

#define READS(stream, type, name, parameters, arguments, access)                     \
    ON_STREAM(GSY_STREAM_IN, stream, type, name, parameters, arguments, GSY_NOTHING, \
              (gsy_acquire_from_kernel(by.self), access))
#define READS_TEXT(name, parameters, arguments)        \
    READS(stream, char *, name, parameters, arguments, \
          gsy_writes(by, result, gsy_text_size(result, SIZE_MAX)))
#define READS_ITEMS(name, parameters, arguments) \
    READS(stream, size_t, name, parameters, arguments, gsy_writes(by, items, size *result))

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's */
char *__fgets_chk(char *text, size_t room, int size, FILE *stream);
size_t __fread_chk(void *items, size_t room, size_t size, size_t count, FILE *stream);

READS_TEXT(fgets, (char *text, int size, FILE *stream), (text, size, stream))
READS_TEXT(fgets_unlocked, (char *text, int size, FILE *stream), (text, size, stream))
READS_TEXT(__fgets_chk, (char *text, size_t room, int size, FILE *stream),
           (text, room, size, stream))
READS_ITEMS(fread, (void *items, size_t size, size_t count, FILE *stream),
            (items, size, count, stream))
READS_ITEMS(fread_unlocked, (void *items, size_t size, size_t count, FILE *stream),
            (items, size, count, stream))
READS_ITEMS(__fread_chk, (void *items, size_t room, size_t size, size_t count, FILE *stream),
            (items, room, size, count, stream))
READS(stdin, int, getchar, (void), (), GSY_NOTHING)
READS(stream, int, getc, (FILE * stream), (stream), GSY_NOTHING)
READS(stream, int, fgetc, (FILE * stream), (stream), GSY_NOTHING)

typedef struct {
    char *line;
    size_t room;
} line_buffer;

static void stored_line(gsy_caller by, char *const *line, const size_t *room, line_buffer before,
                        ssize_t length) {
    if (!line || !room) return;
    bool has_grown = *line != before.line || *room != before.room;
    gsy_acquire_from_kernel(by.self);
    (has_grown ? gsy_writes : gsy_reads)(by, line, sizeof *line);
    (has_grown ? gsy_writes : gsy_reads)(by, room, sizeof *room);
    if (has_grown && *line) gsy_forget_memory(*line, *room);
    if (length >= 0) gsy_writes(by, *line, (size_t)length + 1);
}

#define READS_LINE(name, shown, parameters, arguments)                                  \
    GSY_RENAMED(ssize_t, name, parameters, arguments,                                   \
                gsy_begin_stream_call(by, GSY_CALL_NAME(shown), stream, GSY_STREAM_IN); \
                line_buffer before =                                                    \
                    line && room ? ((line_buffer){*line, *room}) : ((line_buffer){0}),  \
                (stored_line(by, line, room, before, result),                           \
                 gsy_end_stream_call(by, stream, GSY_STREAM_IN)))

READS_LINE(getline, getline, (char **line, size_t *room, FILE *stream), (line, room, stream))
READS_LINE(getdelim, getdelim, (char **line, size_t *room, int last, FILE *stream),
           (line, room, last, stream))
READS_LINE(__getdelim, getline, (char **line, size_t *room, int last, FILE *stream),
           (line, room, last, stream))
/* NOLINTEND(bugprone-reserved-identifier) */

/* ---- The rest */

#define USES(type, name, parameters, arguments) \
    ON_STREAM(GSY_STREAM_OTHER, stream, type, name, parameters, arguments, GSY_NOTHING, GSY_NOTHING)

USES(int, fflush, (FILE * stream), (stream))
USES(int, ungetc, (int byte, FILE *stream), (byte, stream))
USES(int, fseek, (FILE * stream, long offset, int from), (stream, offset, from))
USES(int, fseeko, (FILE * stream, off_t offset, int from), (stream, offset, from))
USES(int, fseeko64, (FILE * stream, off64_t offset, int from), (stream, offset, from))
ON_STREAM(GSY_STREAM_OTHER, stream, long, ftell, (FILE * stream), (stream), GSY_NOTHING,
          gsy_acquire_from_kernel(by.self))
GSY_RENAMED(int, fclose, (FILE * stream), (stream),
            gsy_begin_stream_call(by, GSY_CALL_NAME(fclose), stream, GSY_STREAM_OTHER), GSY_NOTHING)

GSY_STAND_IN void gsy_scheduled_rewind(FILE *stream) {
    gsy_caller by = GSY_THIS_CALLER;
    if (by.self) gsy_begin_stream_call(by, GSY_CALL_NAME(rewind), stream, GSY_STREAM_OTHER);
    rewind(stream);
}
