/* Reading a whole file of text, for the tokens to take apart. */
#include "store/store.h"
#include "store/token.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char *explain_nul(const char *path, const char *text) {
    size_t line = 1;
    for (; *text; text++)
        line += *text == '\n';
    return gsy_format("%s:%zu: a NUL byte: the file is damaged, or is UTF-16 and not UTF-8", path,
                      line);
}

/* Stops at a NUL or past the limit, since a pipe or a device may never end. */
static char *read_text(FILE *file, size_t *size) {
    char *text = NULL;
    size_t capacity = 0, got;
    do {
        GSY_RESERVE(text, capacity, *size + BUFSIZ + 1);
        got = fread(text + *size, 1, BUFSIZ, file);
        text[ *size += got] = 0;
    } while (got && *size <= GSY_CASE_FILE_LIMIT && !memchr(text + *size - got, 0, got));
    return text;
}

char *gsy_read_text_file(const char *path, char **error) {
    FILE *file = fopen(path, "rb");
    if (!file && errno == ENOMEM) gsy_out_of_memory();
    struct stat status;
    bool too_large =
        file && fstat(fileno(file), &status) == 0 && status.st_size > GSY_CASE_FILE_LIMIT;
    size_t size = 0;
    char *text = file && !too_large ? read_text(file, &size) : NULL;
    *error = NULL;
    if (too_large || size > GSY_CASE_FILE_LIMIT)
        *error =
            gsy_format("%s: the file passes the limit of %d MiB", path, GSY_CASE_FILE_LIMIT >> 20);
    else if (!file || ferror(file))
        *error = gsy_format("%s: %s", path, strerror(errno));
    else if (strlen(text) < size)
        *error = explain_nul(path, text);
    if (file) fclose(file);
    if (!*error) return text;
    free(text);
    return NULL;
}

const char *gsy_skip_byte_order_mark(const char *text) {
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}
