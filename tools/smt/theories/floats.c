/* IEEE 754 floating point, in formats of any size. */
#include "maker.h"

static const smt_term *draw_field(smt_maker *maker, const char *label, unsigned width) {
    GSY_GROUP(maker->t, label);
    return smt_draw_bits(maker, smt_bit_vector_sort(maker, width));
}

const smt_term *smt_draw_float(smt_maker *maker, const smt_sort *sort) {
    smt_term *term = smt_apply(maker, "fp", sort, NULL);
    smt_add_argument(term, draw_field(maker, "sign", 1));
    smt_add_argument(term, draw_field(maker, "exponent", sort->exponent));
    smt_add_argument(term, draw_field(maker, "significand", sort->width - 1));
    return term;
}

const smt_term *smt_draw_rounding_mode(smt_maker *maker, const smt_sort *sort) {
    static const char *const modes[] = {"RNE", "RNA", "RTP", "RTN", "RTZ"};
    size_t mode = gsy_choice(maker->t, "mode", SMT_COUNT(modes), modes, NULL);
    return smt_apply(maker, modes[mode], sort, NULL);
}

static void index_by_format(smt_term *term) {
    term->indices[term->index_count++] = term->sort->exponent;
    term->indices[term->index_count++] = term->sort->width;
}

static void shape_format(smt_maker *maker, smt_term *term) {
    index_by_format(term);
    smt_draw_arguments(maker, term);
}

static void shape_from_bits(smt_maker *maker, smt_term *term) {
    index_by_format(term);
    unsigned width = term->sort->exponent + term->sort->width;
    smt_add_argument(term, smt_draw_term(maker, smt_bit_vector_sort(maker, width)));
}

static void shape_from_fields(smt_maker *maker, smt_term *term) {
    const unsigned widths[] = {1, term->sort->exponent, term->sort->width - 1};
    for (size_t i = 0; i < SMT_COUNT(widths); i++)
        smt_add_argument(term, smt_draw_term(maker, smt_bit_vector_sort(maker, widths[i])));
}

static void shape_width(smt_maker *maker, smt_term *term) {
    term->indices[term->index_count++] = term->sort->width;
    smt_draw_arguments(maker, term);
}

/* The circuit of a remainder doubles with each bit of the exponent. */
static bool has_small_exponent(const smt_maker *maker, const smt_sort *sort) {
    (void)maker;
    return sort->exponent <= 4;
}

static const smt_operator operators[] = {
    {"RNE", "M:", .weight = 0},
    {"RNA", "M:", .weight = 0},
    {"RTP", "M:", .weight = 0},
    {"RTN", "M:", .weight = 0},
    {"RTZ", "M:", .weight = 0},
    {"+zero", "F:", .weight = 1, .shape = shape_format},
    {"-zero", "F:", .weight = 1, .shape = shape_format},
    {"+oo", "F:", .weight = 1, .shape = shape_format},
    {"-oo", "F:", .weight = 1, .shape = shape_format},
    {"NaN", "F:", .weight = 1, .shape = shape_format},
    {"fp.abs", "F:F", .weight = 3},
    {"fp.neg", "F:F", .weight = 3},
    {"fp.add", "F:MFF", .weight = 3},
    {"fp.sub", "F:MFF", .weight = 3},
    {"fp.mul", "F:MFF", .weight = 3},
    {"fp.div", "F:MFF", .weight = 3},
    {"fp.fma", "F:MFFF", .weight = 3},
    {"fp.sqrt", "F:MF", .weight = 3},
    {"fp.roundToIntegral", "F:MF", .weight = 3},
    {"fp.rem", "F:FF", .weight = 2, .fits = has_small_exponent},
    {"fp.min", "F:FF", .weight = 1, .flags = SMT_OPEN},
    {"fp.max", "F:FF", .weight = 1, .flags = SMT_OPEN},
    {"fp.eq", "B:FF", .weight = 3},
    {"fp.lt", "B:FF", .weight = 3},
    {"fp.leq", "B:FF", .weight = 3},
    {"fp.gt", "B:FF", .weight = 3},
    {"fp.geq", "B:FF", .weight = 3},
    {"fp.isNormal", "B:F", .weight = 2},
    {"fp.isSubnormal", "B:F", .weight = 2},
    {"fp.isZero", "B:F", .weight = 2},
    {"fp.isInfinite", "B:F", .weight = 2},
    {"fp.isNaN", "B:F", .weight = 2},
    {"fp.isNegative", "B:F", .weight = 2},
    {"fp.isPositive", "B:F", .weight = 2},
    {"fp", "F:VVV", .weight = 2, .shape = shape_from_fields},
    {"to_fp:bits", "F:V", .weight = 2, .shape = shape_from_bits},
    {"to_fp:float", "F:MG", .weight = 3, .shape = shape_format},
    {"to_fp:real", "F:Mr", .weight = 2, .shape = shape_format},
    {"to_fp:signed", "F:MV", .weight = 2, .shape = shape_format},
    {"to_fp_unsigned", "F:MV", .weight = 2, .shape = shape_format},
    {"fp.to_ubv", "V:MF", .weight = 1, .flags = SMT_OPEN, .shape = shape_width},
    {"fp.to_sbv", "V:MF", .weight = 1, .flags = SMT_OPEN, .shape = shape_width},
    {"fp.to_real", "R:F", .weight = 1, .flags = SMT_OPEN},
    {0},
};

const smt_theory smt_floats = {"floats", 0, operators};
