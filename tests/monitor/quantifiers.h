/* The built-in quantifiers, by the names that the recorded tables use. */
#ifndef TESTS_MONITOR_QUANTIFIERS_H
#define TESTS_MONITOR_QUANTIFIERS_H

#include <gainsay/monitor.h>

#include <string.h>

typedef struct {
    const char *name;
    gsy_spec *(*plain)(gsy_assertion *assertion);
    gsy_spec *(*counted)(uint64_t count, gsy_assertion *assertion);
} named_quantifier;

static const named_quantifier named_quantifiers[] = {
    {"all", gsy_all, NULL},
    {"any", gsy_any, NULL},
    {"first", gsy_first, NULL},
    {"last", gsy_last, NULL},
    {"exact", NULL, gsy_exactly},
    {"less", NULL, gsy_fewer_than},
    {"less_equal", NULL, gsy_at_most},
    {"greater", NULL, gsy_more_than},
    {"greater_equal", NULL, gsy_at_least},
};

static inline const named_quantifier *find_quantifier(const char *name) {
    for (size_t i = 0; i < sizeof named_quantifiers / sizeof named_quantifiers[0]; i++)
        if (!strcmp(name, named_quantifiers[i].name)) return &named_quantifiers[i];
    return NULL;
}

static inline gsy_spec *apply_quantifier(const named_quantifier *quantifier, uint64_t count,
                                         gsy_assertion *assertion) {
    return quantifier->counted ? quantifier->counted(count, assertion)
                               : quantifier->plain(assertion);
}

#endif
