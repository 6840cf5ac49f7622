/* Specifications in the prefix notation of programs.tsv, which README.md describes. */
#ifndef TESTS_CLINGO_NOTATION_H
#define TESTS_CLINGO_NOTATION_H

#include <gainsay/clingo.h>

typedef struct {
    char *rest;          /* the words not yet read; reading cuts them apart */
    const char *problem; /* the first word that made no sense, or NULL */
    bool lingers;        /* some AND or OR does not stop as early as it could */
} notation;

/* The caller frees the result, which means nothing if there is a problem. */
gsy_spec *read_notation(notation *text);

#endif
