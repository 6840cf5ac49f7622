#include "formula.h"

#include "quantifiers.h"

#include <stdlib.h>

/* The first nine are named_quantifiers. */
typedef enum {
    ALL,
    ANY,
    FIRST,
    LAST,
    EXACTLY,
    FEWER_THAN,
    AT_MOST,
    MORE_THAN,
    AT_LEAST,
    PARITY,
    CONSTANT,
    ANSWERED,
    NOW,
    NOT,
    AND,
    OR,
    IMPLIES,
    FILTER,
    CAPTION,
    RECORDER,
    ALWAYS,
    EVENTUALLY,
    WITHIN,
    NEXT,
    UNTIL,
    SHAPES
} shape;

struct formula {
    shape shape;
    unsigned letters, answers; /* sets, as bits */
    uint64_t number;
    gsy_deadline_unit unit;
    bool no_short_circuit, feed_certain;
    size_t count;
    formula *operands[OPERANDS_MAX];
};

static unsigned below(uint64_t *random, unsigned bound) {
    return (unsigned)gsy_scale(gsy_random(random), bound);
}

static shape draw_shape(uint64_t *random, int depth) {
    if (!depth || !below(random, 6)) return below(random, 2) ? NOW : below(random, NOT);
    shape first = below(random, 3) ? NOT : ALWAYS;
    return first + below(random, SHAPES - first);
}

formula *formula_new(uint64_t *random, int depth) {
    formula *f = gsy_allocate(1, sizeof *f);
    f->shape = draw_shape(random, depth);
    f->letters = 1 + below(random, (1 << LETTERS) - 1);
    f->answers = below(random, 1 << LETTERS);
    f->number = below(random, f->shape == WITHIN || f->shape == ANSWERED ? 7 : 4);
    f->unit = f->shape == ANSWERED ? below(random, 3) : 1 + below(random, 2);
    bool is_list = f->shape == AND || f->shape == OR;
    f->no_short_circuit = is_list && !below(random, 4);
    f->feed_certain = is_list && !below(random, 4);
    f->count = f->shape < NOT ? 0 : f->shape == IMPLIES || f->shape == UNTIL ? 2 : 1;
    if (is_list) f->count = below(random, 2) ? 2 : below(random, OPERANDS_MAX + 1);
    for (size_t i = 0; i < f->count; i++)
        f->operands[i] = formula_new(random, depth - 1);
    return f;
}

void formula_free(formula *f) {
    for (size_t i = 0; i < f->count; i++)
        formula_free(f->operands[i]);
    free(f);
}

/* ---- As a specification */

static bool has_letter(unsigned letters, const event *item) { return letters >> item->letter & 1; }

static bool is_in_set(const void *item, void *set) { return has_letter(*(unsigned *)set, item); }

static gsy_assertion *in_set(unsigned *set) {
    char name[LETTERS + 1] = "", *end = name;
    for (unsigned letter = 0; letter < LETTERS; letter++)
        if (*set >> letter & 1) *end++ = (char)('a' + letter);
    return gsy_item_is(name, is_in_set, set);
}

static uint64_t event_key(const void *item, void *data) {
    (void)data;
    return ((const event *)item)->key;
}

static void flip_parity(void *odd, bool holds, void *data) {
    (void)data;
    *(bool *)odd ^= holds;
}

static gsy_outcome parity_outcome(const void *odd, void *data) {
    (void)data;
    return (gsy_outcome){*(const bool *)odd, false};
}

gsy_spec *formula_spec(formula *f) {
    gsy_spec *parts[OPERANDS_MAX] = {NULL};
    for (size_t i = 0; i < f->count; i++)
        parts[i] = formula_spec(f->operands[i]);
    gsy_junction_options options =
        GSY_INIT(gsy_junction_options, .no_short_circuit = f->no_short_circuit,
                 .feed_certain = f->feed_certain);
    switch (f->shape) {
    case PARITY:
        return gsy_quantify(&GSY_INIT(gsy_quantifier, .name = "odd", .state_size = sizeof(bool),
                                      .consume = flip_parity, .outcome = parity_outcome),
                            in_set(&f->letters));
    case CONSTANT: return gsy_constant(f->number & 1, f->number & 2);
    case ANSWERED:
        return gsy_answered(in_set(&f->letters), in_set(&f->answers),
                            &GSY_INIT(gsy_answer_options, .key = event_key, .unit = f->unit,
                                      .within = f->unit ? f->number : 0));
    case NOW: return gsy_now(in_set(&f->letters));
    case NOT: return gsy_not(parts[0]);
    case AND: return gsy_and(parts, f->count, &options);
    case OR: return gsy_or(parts, f->count, &options);
    case IMPLIES: return gsy_implies(parts[0], parts[1]);
    case FILTER: return gsy_filter(in_set(&f->letters), parts[0]);
    case CAPTION: return gsy_caption("caption", parts[0]);
    case RECORDER: return gsy_recorder(2, parts[0]);
    case ALWAYS: return gsy_always(parts[0]);
    case EVENTUALLY: return gsy_eventually(parts[0]);
    case WITHIN: return gsy_within(f->number, f->unit, parts[0]);
    case NEXT: return gsy_next(parts[0]);
    case UNTIL: return gsy_until(parts[0], parts[1]);
    default: return apply_quantifier(&named_quantifiers[f->shape], f->number, in_set(&f->letters));
    }
}

/* ---- By the definitions */

static gsy_truth lower(gsy_truth a, gsy_truth b) { return a < b ? a : b; }
static gsy_truth higher(gsy_truth a, gsy_truth b) { return a > b ? a : b; }

static bool count_suits(const formula *f, uint64_t hits, uint64_t misses) {
    switch (f->shape) {
    case ALL: return !misses;
    case ANY: return hits;
    case EXACTLY: return hits == f->number;
    case FEWER_THAN: return hits < f->number;
    case AT_MOST: return hits <= f->number;
    case MORE_THAN: return hits > f->number;
    case AT_LEAST: return hits >= f->number;
    default: return hits % 2;
    }
}

/* It is certain if no continuation changes it, and numbers are small. */
static gsy_truth count_truth(const formula *f, view stream) {
    uint64_t hits = 0;
    for (size_t i = 0; i < stream.count; i++)
        hits += has_letter(f->letters, &stream.events[i]);
    bool value = count_suits(f, hits, stream.count - hits), certain = true;
    for (uint64_t more = 1; more < 6; more++)
        certain &= value == count_suits(f, hits + more, stream.count - hits + 1);
    return gsy_truth_of(value, certain);
}

static bool is_in_time(const formula *f, view stream, size_t from, uint64_t start, size_t at) {
    if (f->shape == EVENTUALLY || !f->unit) return true;
    if (f->unit == GSY_ITEMS) return at - from <= f->number;
    return (at < stream.count ? stream.events[at].time : stream.clock) - start <= f->number;
}

static gsy_truth answered_truth(const formula *f, view stream) {
    gsy_truth truth = GSY_TRUE_SO_FAR;
    for (size_t i = 0; i < stream.count; i++) {
        const event *request = &stream.events[i];
        if (!has_letter(f->letters, request)) continue;
        size_t at = i;
        while (at < stream.count && !(has_letter(f->answers, &stream.events[at]) &&
                                      stream.events[at].key == request->key))
            at++;
        if (!is_in_time(f, stream, i, request->time, at)) return GSY_SURELY_FALSE;
        if (at == stream.count) truth = GSY_FALSE_SO_FAR;
    }
    return truth;
}

static gsy_truth list_truth(const formula *f, view stream) {
    gsy_truth truth = f->shape == AND ? GSY_SURELY_TRUE : GSY_SURELY_FALSE,
              deciding = gsy_truth_mirror(truth);
    bool done = true;
    for (size_t i = 0; i < f->count; i++) {
        gsy_truth operand = formula_truth(f->operands[i], stream);
        truth = (f->shape == AND ? lower : higher)(truth, operand);
        done &= gsy_truth_certain(operand) && !f->feed_certain;
    }
    if (done || stream.finished || (truth == deciding && !f->no_short_circuit)) return truth;
    return gsy_truth_of(gsy_truth_value(truth), false);
}

static gsy_truth filtered_truth(const formula *f, view stream) {
    event kept[STREAM_MAX];
    size_t count = 0;
    for (size_t i = 0; i < stream.count; i++)
        if (has_letter(f->letters, &stream.events[i])) kept[count++] = stream.events[i];
    stream.events = kept;
    stream.count = count;
    return formula_truth(f->operands[0], stream);
}

static gsy_truth truth_from(const formula *f, view stream, size_t at) {
    stream.start = stream.events[at].time;
    stream.events += at;
    stream.count -= at;
    return formula_truth(f, stream);
}

/* Folds from the last item back to the first. */
static gsy_truth temporal_truth(const formula *f, view stream) {
    gsy_truth truth = f->shape == ALWAYS ? GSY_TRUE_SO_FAR : GSY_FALSE_SO_FAR;
    if (f->shape == WITHIN && !is_in_time(f, stream, 0, stream.start, stream.count))
        truth = GSY_SURELY_FALSE;
    for (size_t i = stream.count; i-- > 0;) {
        if (f->shape == ALWAYS || f->shape == UNTIL)
            truth = lower(truth, truth_from(f->operands[0], stream, i));
        if (f->shape == UNTIL || (f->shape != ALWAYS && is_in_time(f, stream, 0, stream.start, i)))
            truth = higher(truth, truth_from(f->operands[f->count - 1], stream, i));
    }
    return truth;
}

gsy_truth formula_truth(const formula *f, view stream) {
    const formula *operand = f->operands[0];
    switch (f->shape) {
    case FIRST:
    case NOW:
    case LAST:
        if (!stream.count) return GSY_FALSE_SO_FAR;
        return gsy_truth_of(
            has_letter(f->letters, &stream.events[f->shape == LAST ? stream.count - 1 : 0]),
            f->shape != LAST);
    case CONSTANT: return gsy_truth_of(f->number & 1, f->number & 2);
    case ANSWERED: return answered_truth(f, stream);
    case NOT: return gsy_truth_mirror(formula_truth(operand, stream));
    case AND:
    case OR: return list_truth(f, stream);
    case IMPLIES:
        return higher(gsy_truth_mirror(formula_truth(operand, stream)),
                      formula_truth(f->operands[1], stream));
    case FILTER: return filtered_truth(f, stream);
    case CAPTION:
    case RECORDER: return formula_truth(operand, stream);
    case NEXT: return stream.count > 1 ? truth_from(operand, stream, 1) : GSY_FALSE_SO_FAR;
    default: return f->shape < NOT ? count_truth(f, stream) : temporal_truth(f, stream);
    }
}
