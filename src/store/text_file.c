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

char *gsy_read_text_file(const char *path, char **error) {
    FILE *file = fopen(path, "rb");
    char *text = NULL;
    size_t capacity = 0;
    struct stat status;
    bool too_large =
        file && fstat(fileno(file), &status) == 0 && status.st_size > GSY_CASE_FILE_LIMIT;
    ssize_t size = file && !too_large ? getdelim(&text, &capacity, 0, file) : 0;
    *error = NULL;
    if (too_large)
        *error =
            gsy_format("%s: the file passes the limit of %d MiB", path, GSY_CASE_FILE_LIMIT >> 20);
    else if (!file || ferror(file))
        *error = gsy_format("%s: %s", path, strerror(errno));
    else if (size > 0 && !text[size - 1])
        *error = explain_nul(path, text);
    if (file) fclose(file);
    if (!*error && size > 0) return text;
    free(text);
    return *error ? NULL : gsy_copy_string("");
}

const char *gsy_skip_byte_order_mark(const char *text) {
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}
