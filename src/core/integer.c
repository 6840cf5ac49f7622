/* Drawing integers. Uniform values miss most bugs, so a draw takes an anchor, such as a bound or an
 * earlier value, and adds a little noise. Each case has its own mix of recipes for that, and its
 * own grid of aligned values, which stands for pages, blocks and chunks. */
#include "core/core.h"

#include <inttypes.h>

enum {
    UNIFORM,
    ZERO,
    LOWEST,
    HIGHEST,
    POWER_OF_TWO,
    ALIGNED,
    ANY_SIZE,
    EARLIER,
    PREVIOUS,
    ANCHORS
};

/* The noise is `mask` random bits, less `bias`. */
typedef struct {
    _Alignas(4) uint8_t anchor;
    uint8_t mask, bias;
} integer_recipe;

static const integer_recipe integer_recipes[128] = {
    ['u'] = {UNIFORM, 0, 0},  ['s'] = {ANY_SIZE, 0, 0},     ['0'] = {ZERO, 3, 1},
    ['1'] = {ZERO, 15, 4},    ['2'] = {ZERO, 255, 64},      ['l'] = {LOWEST, 0, 0},
    ['L'] = {LOWEST, 3, 0},   ['M'] = {LOWEST, 15, 0},      ['h'] = {HIGHEST, 0, 0},
    ['H'] = {HIGHEST, 3, 3},  ['p'] = {POWER_OF_TWO, 1, 1}, ['P'] = {POWER_OF_TWO, 3, 2},
    ['a'] = {ALIGNED, 0, 0},  ['A'] = {ALIGNED, 1, 1},      ['B'] = {ALIGNED, 3, 2},
    ['e'] = {EARLIER, 0, 0},  ['E'] = {EARLIER, 3, 1},      ['F'] = {EARLIER, 15, 8},
    ['r'] = {PREVIOUS, 0, 0}, ['R'] = {PREVIOUS, 3, 2},     ['+'] = {PREVIOUS, 1, 0},
};

/* One letter for each sixteenth of the draws. Every mix has a `u`, so every value is possible. */
static const char integer_mixes[][17] = {
    "uuus01lLhHpPaeER", "uuus02lMhHpPeFrR", "uuuuuuuuuuuuuuuu", "uuuuuuuuuuueeErR",
    "u000001111LLLMMe", "u111122MMMMMeeER", "upppppPPPPeeEEER", "usppPP0lhHeEEEFR",
    "usssssssssssseER", "ulllLLhhhHH00peE", "uusplheeeeeeeeEr", "uspl+++++++++rrR",
    "uuuuuusssspP12eE", "uuhhhhhhHHHHHHrr", "uaaaaaAAABBlLeeE", "uusaaAABBpPeeEER",
};

void gsy_choose_mix(gsy_case *t) {
    uint64_t bits = gsy_random(&t->random);
    t->mix = integer_mixes[gsy_scale(bits, GSY_COUNT(integer_mixes))];
    t->grid_bits = 1 + (uint32_t)(bits % 4 ? (bits >> 2) % 3 : (bits >> 2) % 12);
    t->recent_count = t->array_count = 0;
    t->recent[0] = t->recent[GSY_RECENT - 1] = 0;
    t->recent_real = 0;
}

/* Signed and unsigned alike, in wrapping arithmetic. It has no branch that depends on the random
 * bits, since one mispredicted branch would cost more than computing every anchor. */
static inline __attribute__((always_inline)) uint64_t
random_integer(gsy_case *t, uint64_t *random, uint32_t *count, uint64_t min, uint64_t span) {
    uint64_t bits = gsy_random(random);
    uint64_t uniform = min + (span == UINT64_MAX ? bits : gsy_scale(bits, span + 1));
    /* Users count on even chances from tiny ranges, for instance to end a recursion. */
    if (span < 8) return uniform;

    uint64_t more = bits * 0x9e3779b97f4a7c15U;
    integer_recipe recipe = integer_recipes[(uint8_t)t->mix[more >> 60]];
    uint64_t fraction = (uint16_t)(more >> 36), sign = (uint64_t)((int64_t)uniform >> 63);
    uint64_t width = (uint64_t)(64 - __builtin_clzll(span));
    uint64_t shift = (fraction * (width + 1) >> 16) % 64;
    const uint64_t anchors[ANCHORS] = {
        [UNIFORM] = uniform,
        [LOWEST] = min,
        [HIGHEST] = min + span,
        [POWER_OF_TWO] = (sign | 1) << shift,
        [ALIGNED] = uniform & UINT64_MAX << (width - t->grid_bits) % 64,
        [ANY_SIZE] = (uint64_t)((int64_t)uniform >> shift),
        [EARLIER] = t->recent[(fraction * *count >> 16) % GSY_RECENT],
        [PREVIOUS] = t->recent[(*count - 1) % GSY_RECENT],
    };
    uint64_t value = anchors[recipe.anchor] + (more >> 52 & recipe.mask) - recipe.bias;
    value = value - min <= span ? value : uniform;
    return t->recent[(*count)++ % GSY_RECENT] = value;
}

/* While a large recursive value is being cut short, the simplest choice should be its base case.
 * If the recursion goes on all the same, the opposite choice gets a turn, and then chance. */
static uint64_t calm_integer(gsy_case *t, const gsy_node *node) {
    uint32_t deeper = t->depth - t->calm_depth;
    if (deeper == 0) return (uint64_t)gsy_node_origin(node);
    if (deeper <= 2) return node->max;
    uint64_t min = (uint64_t)gsy_node_min(node);
    return random_integer(t, &t->random, &t->recent_count, min, node->max - min);
}

uint64_t gsy_settle(gsy_case *t, gsy_node *node, const gsy_node *planned) {
    if (t->input && !t->calm_depth) return node->value = gsy_input_integer(t, node);
    if (gsy_searching(t)) return node->value = calm_integer(t, node);
    gsy_number value = planned ? gsy_node_value(planned) : 0;
    gsy_number min = gsy_node_min(node), max = gsy_node_max(node);
    t->record.misfits += planned && (value < min || value > max);
    return node->value = (uint64_t)(value < min ? min : value > max ? max : value);
}

static __attribute__((noinline)) uint64_t
follow_integer(gsy_case *t, const char *label, uint64_t min, uint64_t max, gsy_node_kind kind) {
    if (kind == GSY_NODE_INT && (int64_t)min > (int64_t)max)
        gsy_misuse(t, "gsy_int `%s`: min %" PRId64 " is above max %" PRId64, label ? label : "",
                   (int64_t)min, (int64_t)max);
    if (kind != GSY_NODE_INT && min > max)
        gsy_misuse(t, "gsy_uint `%s`: min %" PRIu64 " is above max %" PRIu64, label ? label : "",
                   min, max);
    const gsy_node *planned;
    gsy_node *node = gsy_follow(t, kind, label, &planned);
    node->min = min;
    node->max = max;
    return gsy_settle(t, node, planned);
}

int64_t gsy_int(gsy_case *t, const char *label, int64_t min, int64_t max) {
    uint64_t low = (uint64_t)min, high = (uint64_t)max;
    if (GSY_UNLIKELY(!gsy_fast(t) || min > max))
        return (int64_t)follow_integer(t, label, low, high, GSY_NODE_INT);
    gsy_node *node = gsy_put(t, GSY_NODE_INT, 0, low, high);
    return (int64_t)(node->value =
                         random_integer(t, &t->random, &t->recent_count, low, high - low));
}

uint64_t gsy_uint(gsy_case *t, const char *label, uint64_t min, uint64_t max) {
    if (GSY_UNLIKELY(!gsy_fast(t) || min > max))
        return follow_integer(t, label, min, max, GSY_NODE_UINT);
    gsy_node *node = gsy_put(t, GSY_NODE_UINT, 0, min, max);
    return node->value = random_integer(t, &t->random, &t->recent_count, min, max - min);
}

bool gsy_bool(gsy_case *t, const char *label) {
    if (!gsy_fast(t)) return follow_integer(t, label, 0, 1, GSY_NODE_BOOL);
    return gsy_put(t, GSY_NODE_BOOL, gsy_random(&t->random) >> 63, 0, 1)->value;
}

uint64_t gsy_decide(gsy_case *t, const char *label, uint64_t min, uint64_t max, uint64_t proposal) {
    if (!gsy_fast(t)) return follow_integer(t, label, min, max, GSY_NODE_UINT);
    return gsy_put(t, GSY_NODE_UINT, proposal, min, max)->value;
}

void gsy_draw_integers(gsy_case *t, gsy_node_kind kind, size_t count, uint64_t min, uint64_t max) {
    gsy_node *first = t->record.next;
    if (t->fast_end - first < (ptrdiff_t)count) {
        while (count--)
            follow_integer(t, NULL, min, max, kind);
        return;
    }
    uint64_t random = t->random;
    uint32_t recent_count = t->recent_count;
    gsy_node node = {0, min, max, 0, (uint16_t)t->depth, (uint8_t)kind, 0};
    for (size_t i = 0; i < count; i++) {
        first[i] = node;
        first[i].value = random_integer(t, &random, &recent_count, min, max - min);
    }
    t->random = random;
    t->recent_count = recent_count;
    t->record.next = first + count;
}
