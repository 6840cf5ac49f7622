/* The list of theories. To add one, write its file and add a line here and in term.h. */
#include "maker.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

const smt_theory *const smt_theories[SMT_THEORY_COUNT] = {
    [SMT_BOOLEANS] = &smt_booleans,   [SMT_BIT_VECTORS] = &smt_bit_vectors,
    [SMT_INTEGERS] = &smt_integers,   [SMT_REALS] = &smt_reals,
    [SMT_NONLINEAR] = &smt_nonlinear, [SMT_ARRAYS] = &smt_arrays,
    [SMT_FLOATS] = &smt_floats,       [SMT_STRINGS] = &smt_strings,
    [SMT_SEQUENCES] = &smt_sequences, [SMT_FUNCTIONS] = &smt_functions,
    [SMT_DATATYPES] = &smt_datatypes, [SMT_QUANTIFIERS] = &smt_quantifiers,
};

const smt_kind_facts smt_kinds[SMT_SORT_KINDS] = {
    [SMT_BOOL] = {"Bool", SMT_BOOLEANS, smt_draw_boolean},
    [SMT_BIT_VECTOR] = {"BitVec", SMT_BIT_VECTORS, smt_draw_bits},
    [SMT_INT] = {"Int", SMT_INTEGERS, smt_draw_number},
    [SMT_REAL] = {"Real", SMT_REALS, smt_draw_number},
    [SMT_FLOAT] = {"FloatingPoint", SMT_FLOATS, smt_draw_float},
    [SMT_ROUNDING_MODE] = {"RoundingMode", SMT_FLOATS, smt_draw_rounding_mode},
    [SMT_STRING] = {"String", SMT_STRINGS, smt_draw_string},
    [SMT_UNINTERPRETED] = {"uninterpreted", SMT_FUNCTIONS, NULL},
    [SMT_DATATYPE] = {"datatype", SMT_DATATYPES, NULL},
    [SMT_ARRAY] = {"Array", SMT_ARRAYS, NULL},
    [SMT_SEQUENCE] = {"Seq", SMT_SEQUENCES, smt_draw_sequence},
    [SMT_REGEX] = {"RegLan", SMT_STRINGS, smt_draw_regex},
};

smt_sort_kind smt_kind_of_letter(char letter) {
    switch (letter) {
    case 'B': return SMT_BOOL;
    case 'V':
    case 'W': return SMT_BIT_VECTOR;
    case 'I': return SMT_INT;
    case 'R': return SMT_REAL;
    case 'F':
    case 'G': return SMT_FLOAT;
    case 'M': return SMT_ROUNDING_MODE;
    case 'S': return SMT_STRING;
    case 'D': return SMT_DATATYPE;
    case 'A': return SMT_ARRAY;
    case 'Q': return SMT_SEQUENCE;
    case 'L': return SMT_REGEX;
    default: return SMT_SORT_KINDS;
    }
}

static smt_theory_set theories_of_signature(const char *signature) {
    smt_theory_set theories = 0;
    for (; *signature; signature++) {
        smt_sort_kind kind = smt_kind_of_letter((char)toupper(*signature));
        if (kind != SMT_SORT_KINDS) theories |= SMT_BIT(smt_kinds[kind].theory);
    }
    return theories;
}

static smt_listed_operator listed[SMT_MAX_OPERATORS];
static size_t listed_count;

static void list_theory(smt_theory_id theory) {
    for (const smt_operator *op = smt_theories[theory]->operators; op->name; op++) {
        assert(listed_count < SMT_MAX_OPERATORS);
        smt_theory_set needs = SMT_BIT(theory) | op->needs | theories_of_signature(op->signature);
        listed[listed_count++] = (smt_listed_operator){op, needs};
    }
}

const smt_listed_operator *smt_operators(size_t *count) {
    if (!listed_count)
        for (smt_theory_id theory = 0; theory < SMT_THEORY_COUNT; theory++)
            list_theory(theory);
    *count = listed_count;
    return listed;
}

int smt_find_operator(const char *name) {
    size_t count;
    const smt_listed_operator *all = smt_operators(&count);
    for (size_t i = 0; i < count; i++)
        if (strcmp(all[i].op->name, name) == 0) return (int)i;
    return -1;
}

int smt_find_theory(const char *name) {
    for (int theory = 0; theory < SMT_THEORY_COUNT; theory++)
        if (strcmp(smt_theories[theory]->name, name) == 0) return theory;
    return -1;
}
