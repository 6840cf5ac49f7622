/* Reading a solver's replies, one S-expression at a time, from bytes that may be anything. */
#ifndef SMT_REPLY_H
#define SMT_REPLY_H

#include "solver.h"

enum { SMT_REPLY_LIMIT = 1 << 24 };

typedef enum { SMT_WANTS_MORE, SMT_IS_WHOLE, SMT_IS_TOO_LONG } smt_reading;

/* Start with all zero, and free `text` in the end. */
typedef struct {
    char *text; /* printable ASCII, without comments, with each run of white space as one space */
    size_t size, seen, depth;
    int closer; /* what ends the string, quoted symbol or comment that is open */
    smt_reading state;
} smt_reader;

void smt_reader_restart(smt_reader *reader);

/* Takes bytes up to the end of an atom or a balanced list, and returns how many. */
size_t smt_reader_feed(smt_reader *reader, const char *bytes, size_t count);

/* What the text means as a reply to this command: SMT_BROKEN if it cannot be one. The reply's text
 * is part of the reader's, which this may shorten. */
smt_reply smt_reader_interpret(smt_reader *reader, smt_verb verb);

#endif
