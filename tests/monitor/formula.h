/* Random formulas, and what each means, worked out from the whole stream by the definitions. */
#ifndef TESTS_MONITOR_FORMULA_H
#define TESTS_MONITOR_FORMULA_H

#include "monitor/monitor.h"

enum { STREAM_MAX = 14, LETTERS = 4, OPERANDS_MAX = 3 };

typedef struct {
    unsigned letter, key;
    uint64_t time;
} event;

typedef struct formula formula;

/* The part of a stream that some formula reads. */
typedef struct {
    const event *events;
    size_t count;
    uint64_t start, clock;
    bool finished;
} view;

formula *formula_new(uint64_t *random, int depth);
void formula_free(formula *f);
gsy_spec *formula_spec(formula *f);
gsy_truth formula_truth(const formula *f, view stream);

#endif
