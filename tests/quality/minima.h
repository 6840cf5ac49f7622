/* The minimum of each challenge, in the order of challenges.c: the traces that count as reaching
 * it, with each run of white space as one blank. */
#ifndef QUALITY_MINIMA_H
#define QUALITY_MINIMA_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    const char *traces[2];
} minimum;

static const minimum challenge_minima[] = {
    {"reverse", {"list=[0, 1]"}},
    {"lengthlist", {"n=1 list=[900]"}},
    {"bound5", {"list=[] list=[] list=[] list=[-1] list=[-32768]"}},
    {"large_union", {"lists=[[0, 1, -1, 2, -2]]"}},
    {"calculator", {"e(op=/ e(op=int x=0) e(op=+ e(op=int x=0) e(op=int x=0)))"}},
    {"difference_zero", {"a=10 b=10"}},
    {"difference_small", {"a=10 b=6"}},
    {"difference_one", {"a=10 b=9"}},
    {"distinct", {"list=[0, 1, -1]", "list=[0, 1, 2]"}},
    {"nested_lists", {"lists=[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]"}},
    {"deletion", {"list=[0, 0] index=0"}},
    {"coupling", {"list=[1, 0]"}},
    {"binheap", {"keys 0 0 0 1"}},
    {"ring", {"19 steps"}},
    {"handles", {"5 steps"}},
};

/* Heaps of any shape are minimal if they have four nodes with the keys 0, 0, 0 and 1. */
static inline bool has_minimal_keys(const char *trace) {
    int zeros = 0, ones = 0, keys = 0;
    for (; (trace = strstr(trace, "key=")); trace++, keys++) {
        bool is_one_digit = trace[5] < '0' || trace[5] > '9';
        zeros += is_one_digit && trace[4] == '0';
        ones += is_one_digit && trace[4] == '1';
    }
    return keys == 4 && zeros == 3 && ones == 1;
}

static inline bool is_minimum(const minimum *wanted, const char *trace, long long steps) {
    const char *first = wanted->traces[0], *second = wanted->traces[1];
    if (strcmp(first, "keys 0 0 0 1") == 0) return has_minimal_keys(trace);
    if (strstr(first, " steps")) return steps == strtoll(first, NULL, 10);
    return strcmp(trace, first) == 0 || (second && strcmp(trace, second) == 0);
}

#endif
