/* The tokens of a case file or a scenario file. */
#ifndef GSY_TOKEN_H
#define GSY_TOKEN_H

#include "base/base.h"

typedef enum {
    GSY_TOKEN_END, /* of the text, or after an error */
    GSY_TOKEN_WORD,
    GSY_TOKEN_NUMBER,
    GSY_TOKEN_STRING,
    GSY_TOKEN_MARK,
} gsy_token_kind;

typedef struct {
    const char *at, *origin;
    size_t line;
    char *error;         /* the first, as "ORIGIN:LINE: cause" */
    bool binary_strings; /* they may hold \000 */

    /* The current token; a string's escapes are resolved. `text` ends in NUL. */
    gsy_token_kind kind;
    char *text;
    size_t size, capacity;
} gsy_tokens;

void gsy_token_next(gsy_tokens *tokens);
void gsy_token_error(gsy_tokens *tokens, const char *format, ...) GSY_PRINTF_(2, 3);
void gsy_token_expected(gsy_tokens *tokens, const char *what);

/* Whether the current token is this keyword or mark; a word before `=` is a label, not a keyword.
 * Accept also moves past it. */
bool gsy_token_is(const gsy_tokens *tokens, const char *text);
bool gsy_token_accept(gsy_tokens *tokens, const char *text);

/* ---- text_file.c */

/* Returns the text, or NULL with `*error` set. The caller frees either. */
char *gsy_read_text_file(const char *path, char **error);
const char *gsy_skip_byte_order_mark(const char *text);

#endif
