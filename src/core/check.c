/* The messages of failed checks. The first line names the check, and later ones show values. */
#include "core/core.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_BYTES = 16, SHOWN_TEXT = 200 };

typedef struct {
    FILE *out;
    uint64_t site;
    char text[GSY_MESSAGE_SIZE];
} check_message;

/* `check` tells apart the checks that one macro expands to on one line. */
static FILE *open_message(gsy_case *t, check_message *message, const char *file, int line,
                          const char *check) {
    if (t->probing) gsy_leave(t, GSY_STOPPED);
    gsy_shelter++; /* until the case is left */
    message->site =
        gsy_hash_bytes(gsy_hash_bytes((uint64_t)line, file, strlen(file)), check, strlen(check));
    message->text[sizeof message->text - 1] = 0;
    message->out = fmemopen(message->text, sizeof message->text - 1, "w");
    if (!message->out) gsy_out_of_memory();
    /* The code under test may have just wrecked the heap, so use as little of it as possible. */
    setvbuf(message->out, NULL, _IONBF, 0);
    const char *slash = strrchr(file, '/');
    if (line) fprintf(message->out, "%s:%d: ", slash ? slash + 1 : file, line);
    return message->out;
}

static GSY_NORETURN_ void stop_with_message(gsy_case *t, check_message *message) {
    fclose(message->out);
    gsy_stop(t, GSY_FAILED_CHECK, message->site, message->text);
}

void gsy_fail(gsy_case *t, const char *file, int line, const char *format, ...) {
    check_message message;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(open_message(t, &message, file, line, ""), format, arguments);
    va_end(arguments);
    stop_with_message(t, &message);
}

void gsy_check_failed_(gsy_case *t, const char *file, int line, const char *check) {
    check_message message;
    fputs(check, open_message(t, &message, file, line, check));
    stop_with_message(t, &message);
}

static void write_operand(FILE *out, enum gsy_operand_type_ type, uint64_t bits, long double real) {
    switch (type) {
    case GSY_SIGNED_: fprintf(out, "%" PRId64, (int64_t)bits); break;
    case GSY_UNSIGNED_: fprintf(out, "%" PRIu64, bits); break;
    case GSY_POINTER_: fprintf(out, bits ? "0x%" PRIx64 : "NULL", bits); break;
    case GSY_REAL_:
        if ((double)real == real)
            gsy_write_double(out, (double)real);
        else
            fprintf(out, "%.21Lg", real);
    }
}

void gsy_unequal_(gsy_case *t, const char *file, int line, const char *check,
                  enum gsy_operand_type_ a_type, uint64_t a_bits, long double a_real,
                  enum gsy_operand_type_ b_type, uint64_t b_bits, long double b_real) {
    check_message message;
    FILE *out = open_message(t, &message, file, line, check);
    fprintf(out, "%s\nleft ", check);
    write_operand(out, a_type, a_bits, a_real);
    fputs(", right ", out);
    write_operand(out, b_type, b_bits, b_real);
    stop_with_message(t, &message);
}

static void write_text_from(FILE *out, const char *side, const char *text, size_t start) {
    fprintf(out, "\n%s %s", side, !text ? "NULL" : start ? "..." : "");
    if (!text) return;
    size_t size = strnlen(text + start, SHOWN_TEXT);
    gsy_write_c_string(out, text + start, size);
    if (text[start + size]) fputs("...", out);
}

void gsy_check_text_(gsy_case *t, const char *file, int line, const char *check, const char *a,
                     const char *b) {
    if (a == b || (a && b && strcmp(a, b) == 0)) return;
    size_t same = 0;
    while (a && b && a[same] == b[same])
        same++;
    size_t start = same > SHOWN_TEXT / 2 ? same - SHOWN_TEXT / 4 : 0;
    check_message message;
    fputs(check, open_message(t, &message, file, line, check));
    write_text_from(message.out, "left ", a, start);
    write_text_from(message.out, "right", b, start);
    stop_with_message(t, &message);
}

static void write_bytes_from(FILE *out, const char *side, const uint8_t *bytes, size_t size) {
    fprintf(out, "\n%s", side);
    for (size_t i = 0; i < size && i < SHOWN_BYTES; i++)
        fprintf(out, " %02x", bytes[i]);
    if (size > SHOWN_BYTES) fputs(" ...", out);
}

void gsy_check_bytes_(gsy_case *t, const char *file, int line, const char *check, const void *a,
                      const void *b, size_t size) {
    if (!size || memcmp(a, b, size) == 0) return;
    const uint8_t *left = a, *right = b;
    size_t same = 0;
    while (left[same] == right[same])
        same++;
    check_message message;
    fprintf(open_message(t, &message, file, line, check),
            "%s\nthey differ from byte %zu of %zu:", check, same, size);
    write_bytes_from(message.out, "left ", left + same, size - same);
    write_bytes_from(message.out, "right", right + same, size - same);
    stop_with_message(t, &message);
}
