/* Moves floating-point values toward small whole numbers, or else toward few binary places. */
#include "shrink/passes.h"

#include <float.h>
#include <math.h>

enum { MANTISSA_BITS = DBL_MANT_DIG - 1, EXPONENT_OF_ONE = 1023 };

typedef struct {
    size_t at;
    bool with_equals; /* later nodes of the same value change too */
    double value;     /* at the start of a search */
} real_target;

static double magnitude_of(double value) { return gsy_bits_real(gsy_real_bits(value) << 1 >> 1); }

static void set_real(gsy_tape *draft, const real_target *target, double value) {
    uint64_t old = draft->nodes[target->at].value;
    for (size_t at = target->at; at < (target->with_equals ? draft->length : target->at + 1); at++)
        if (draft->nodes[at].kind == GSY_NODE_REAL && draft->nodes[at].value == old)
            draft->nodes[at].value = gsy_real_bits(gsy_real_fit(&draft->nodes[at], value));
}

static void set_magnitude(gsy_tape *draft, const real_target *target, double magnitude) {
    set_real(draft, target, signbit(target->value) ? -magnitude : magnitude);
}

static bool reload_real(const gsy_shrinker *s, real_target *target) {
    if (target->at >= s->best.length || s->best.nodes[target->at].kind != GSY_NODE_REAL)
        return false;
    target->value = gsy_bits_real(s->best.nodes[target->at].value);
    return gsy_may_try(s);
}

static bool try_real(gsy_shrinker *s, real_target *target, double value) {
    if (!reload_real(s, target)) return false;
    set_real(gsy_draft(s), target, value);
    return gsy_node_compare(&s->draft.nodes[target->at], &s->best.nodes[target->at]) < 0 &&
           gsy_try(s) && reload_real(s, target);
}

/* Whole doubles are numbered in order: each integer up to 2^53, and each double from there on. */
static gsy_number number_of_whole(double magnitude) {
    if (magnitude <= 0x1p53) return (int64_t)magnitude;
    return ((gsy_number)1 << 53) + (gsy_real_bits(magnitude) - gsy_real_bits(0x1p53));
}

static void set_whole(gsy_tape *draft, gsy_number number, void *target) {
    gsy_number beyond = number - ((gsy_number)1 << 53);
    set_magnitude(draft, target,
                  beyond <= 0 ? (double)(int64_t)number
                              : gsy_bits_real(gsy_real_bits(0x1p53) + (uint64_t)beyond));
}

static void set_whole_part(gsy_tape *draft, gsy_number whole, void *data) {
    const real_target *target = data;
    double magnitude = magnitude_of(target->value);
    set_magnitude(draft, target,
                  (double)(int64_t)whole + (magnitude - gsy_real_truncate(magnitude)));
}

static void set_smallness(gsy_tape *draft, gsy_number halvings, void *data) {
    const real_target *target = data;
    uint64_t mantissa = gsy_real_bits(target->value) << 12 >> 12;
    set_magnitude(
        draft, target,
        gsy_bits_real((uint64_t)(EXPONENT_OF_ONE - halvings) << MANTISSA_BITS | mantissa));
}

/* Rounds down and up to one significant bit, then two, and so on. */
static void shorten_mantissa(gsy_shrinker *s, real_target *target) {
    uint64_t bits = gsy_real_bits(target->value);
    for (int dropped = MANTISSA_BITS; dropped > 0 && bits << (64 - dropped); dropped--) {
        if (try_real(s, target, gsy_bits_real(bits >> dropped << dropped)) ||
            try_real(s, target, gsy_bits_real(((bits >> dropped) + 1) << dropped)))
            return;
    }
}

static void shrink_fraction(gsy_shrinker *s, real_target *target) {
    double whole = gsy_real_truncate(target->value), one = signbit(target->value) ? -1 : 1;
    if (try_real(s, target, whole) || try_real(s, target, whole + one)) return;
    if (!try_real(s, target, one / 2) && reload_real(s, target))
        gsy_minimize(s, (int64_t)magnitude_of(whole), true, set_whole_part, target);
    if (reload_real(s, target)) shorten_mantissa(s, target);
    if (!reload_real(s, target)) return;
    int exponent = (int)(gsy_real_bits(magnitude_of(target->value)) >> MANTISSA_BITS);
    if (exponent < EXPONENT_OF_ONE)
        gsy_minimize(s, EXPONENT_OF_ONE - exponent, false, set_smallness, target);
}

static void shrink_real(gsy_shrinker *s, real_target *target) {
    if (try_real(s, target, 0) || try_real(s, target, 1) || !reload_real(s, target)) return;
    if (isnan(target->value) && !try_real(s, target, INFINITY)) try_real(s, target, -INFINITY);
    try_real(s, target, magnitude_of(target->value));
    if (isinf(target->value)) try_real(s, target, target->value < 0 ? -DBL_MAX : DBL_MAX);
    if (!isfinite(target->value)) return;
    if (target->value != gsy_real_truncate(target->value)) shrink_fraction(s, target);
    if (reload_real(s, target) && isfinite(target->value) &&
        target->value == gsy_real_truncate(target->value))
        gsy_minimize(s, number_of_whole(magnitude_of(target->value)), true, set_whole, target);
}

/* Where no later value is equal, the cache answers the second search. */
void gsy_pass_real(gsy_shrinker *s) {
    for (size_t at = 0; at < s->best.length && gsy_may_try(s); at++) {
        if (s->best.nodes[at].kind != GSY_NODE_REAL) continue;
        shrink_real(s, &(real_target){.at = at, .with_equals = true});
        shrink_real(s, &(real_target){.at = at});
    }
}
