/* Each term is well sorted, and means the same as SMT-LIB text and through Z3's C API. A slip in
 * either would make a sound solver look wrong. */
#include "support/support.h"

#include "maker.h"
#include "z3/api.h"

/* Z3 leaks. NOLINTNEXTLINE(bugprone-reserved-identifier) */
const char *__asan_default_options(void) { return "detect_leaks=0"; }

static smt_z3 *z3;

static void write_command(FILE *out, smt_command command) {
    char *text = smt_command_text(&command);
    fputs(text, out);
    free(text);
}

static char *script_of(const smt_maker *maker, const smt_term *term) {
    char *script;
    size_t size;
    FILE *out = open_memstream(&script, &size);
    for (const smt_declaration *at = maker->none.next; at; at = at->next)
        write_command(out, (smt_command){at->sort ? SMT_DECLARE_SORT : SMT_DECLARE_SYMBOL,
                                         .sort = at->sort, .symbol = at->symbol});
    write_command(out, (smt_command){SMT_ASSERT, .terms = &term, .count = 1});
    fclose(out);
    return script;
}

static bool uses(const smt_term *term, const smt_operator *op) {
    bool found = term->op == op;
    for (unsigned i = 0; i < term->arity; i++)
        found = found || uses(term->arguments[i], op);
    return found;
}

static void expect_every_operator(const smt_maker *maker, const smt_term *term) {
    for (size_t i = 0; i < maker->operator_count; i++)
        if (strcmp(maker->operators[i]->name, "call") != 0 &&
            strcmp(maker->operators[i]->name, "defined") != 0)
            gsy_sometimes(maker->t, maker->operators[i]->name, uses(term, maker->operators[i]));
}

/* Z3 refuses some valid terms, as its profile says. */
static void check_no_error(gsy_case *t) {
    const char *error = z3->base.run(&z3->base, &(smt_command){.verb = SMT_MAKE_TERM}).text;
    gsy_assume(t, !smt_find_part(&z3->base.profile.unsupported, error));
    GSY_CHECK_TEXT(t, error, "");
}

/* The two write some literals and chains in different ways. */
static bool are_alike(Z3_ast built, Z3_ast parsed) {
    Z3_context c = z3->context;
    if (built == parsed) return true;
    Z3_app a = Z3_to_app(c, built), b = Z3_to_app(c, parsed);
    unsigned arity = Z3_get_app_num_args(c, a);
    bool alike =
        Z3_get_app_decl(c, a) == Z3_get_app_decl(c, b) && arity == Z3_get_app_num_args(c, b);
    for (unsigned i = 0; alike && i < arity; i++)
        alike = are_alike(Z3_get_app_arg(c, a, i), Z3_get_app_arg(c, b, i));
    if (alike) return true;
    built = smt_z3_keep(z3, Z3_simplify(c, built));
    return built && built == smt_z3_keep(z3, Z3_simplify(c, parsed));
}

static void end_z3(void *unused) { z3->base.end(&z3->base, !unused); }

static void compare_readings(gsy_case *t, void *data) {
    smt_maker maker;
    z3->base.begin(&z3->base, t);
    gsy_defer(t, end_z3, NULL);
    smt_maker_start(&maker, t, *(const smt_theory_set *)data, z3->base.gaps.operators, 0);
    const smt_term *term = smt_draw_term(&maker, smt_plain_sort(&maker, SMT_BOOL));
    Z3_ast built = smt_z3_term(z3, term);
    check_no_error(t);

    Z3_context c = z3->context;
    char *script = script_of(&maker, term);
    gsy_note(t, "%s", script);
    Z3_ast_vector assertions = Z3_parse_smtlib2_string(c, script, 0, NULL, NULL, 0, NULL, NULL);
    free(script);
    check_no_error(t);
    Z3_ast parsed = smt_z3_keep(z3, Z3_ast_vector_get(c, assertions, 0));
    expect_every_operator(&maker, term);
    GSY_CHECK(t, are_alike(built, parsed));
}

static void compare_theories(smt_theory_set theories, uint64_t cases) {
    gsy_options options = GSY_INIT(gsy_options, .cases = cases);
    gsy_test *test = gsy_test_new("terms", compare_readings, &theories, &options);
    assert_int_equal(gsy_run(test, 4, (char *[]){"terms", "--no-db", "--seed", "1", NULL}), 0);
    gsy_test_free(test);
}

TEST(bit_vectors) { compare_theories(SMT_BIT(SMT_BIT_VECTORS), 1000); }

TEST(arithmetic) {
    compare_theories(SMT_BIT(SMT_INTEGERS) | SMT_BIT(SMT_REALS) | SMT_BIT(SMT_NONLINEAR), 1000);
}

TEST(floats) {
    compare_theories(SMT_BIT(SMT_FLOATS) | SMT_BIT(SMT_BIT_VECTORS) | SMT_BIT(SMT_REALS), 3000);
}

TEST(words) {
    compare_theories(SMT_BIT(SMT_STRINGS) | SMT_BIT(SMT_SEQUENCES) | SMT_BIT(SMT_INTEGERS), 2000);
}

TEST(arrays_and_functions) {
    compare_theories(SMT_BIT(SMT_ARRAYS) | SMT_BIT(SMT_FUNCTIONS) | SMT_BIT(SMT_DEFINITIONS), 600);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bit_vectors),
        cmocka_unit_test(arithmetic),
        cmocka_unit_test(floats),
        cmocka_unit_test(words),
        cmocka_unit_test(arrays_and_functions),
    };
    z3 = (smt_z3 *)smt_z3_new();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    z3->base.release(&z3->base);
    return failures;
}
