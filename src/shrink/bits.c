/* Lowers a value whose bit pattern matters, by clearing set bits and by moving them down. */
#include "shrink/passes.h"

static bool is_integer_at(const gsy_shrinker *s, size_t at) {
    return at < s->best.length && gsy_is_integer(&s->best.nodes[at]) && gsy_may_try(s);
}

static bool try_pattern(gsy_shrinker *s, size_t at, gsy_number value) {
    return is_integer_at(s, at) &&
           gsy_magnitude(value) < gsy_magnitude(gsy_node_value(&s->best.nodes[at])) &&
           gsy_try_value(s, at, value);
}

/* In two's complement, a negative value gets simpler as its bits are set. */
static gsy_number flip_if(bool negative, gsy_number bits) { return negative ? ~bits : bits; }

static void simplify_bit(gsy_shrinker *s, size_t at, gsy_number bit) {
    gsy_number value = gsy_node_value(&s->best.nodes[at]), bits = flip_if(value < 0, value);
    if (!(bits & bit) || try_pattern(s, at, value & (bit - 1))) return;
    if (try_pattern(s, at, flip_if(value < 0, bits ^ bit))) return;
    gsy_number lowest_clear = ~bits & (bits + 1);
    if (lowest_clear < bit) try_pattern(s, at, flip_if(value < 0, bits ^ bit ^ lowest_clear));
}

void gsy_pass_bits(gsy_shrinker *s) {
    for (size_t at = 0; at < s->best.length; at++) {
        if (!is_integer_at(s, at) || gsy_distance(&s->best.nodes[at]) <= GSY_FEW_VALUES) continue;
        /* The same low bits under the opposite sign may be nearer to zero. */
        gsy_number value = gsy_node_value(&s->best.nodes[at]), top = 1;
        while (top <= gsy_magnitude(value))
            top *= 2;
        try_pattern(s, at, value < 0 ? value + top : value - top);
        while (is_integer_at(s, at) && try_pattern(s, at, gsy_node_value(&s->best.nodes[at]) / 2)) {
        }
        for (int place = 63; place >= 0 && is_integer_at(s, at); place--)
            simplify_bit(s, at, (gsy_number)1 << place);
    }
}
