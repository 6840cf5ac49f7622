/* A solver that is missing, dead, slow or babbling gives a clear message and leaves no process. */
#include "tool.h"

/* Every script starts a bystander, and writes down both process ids. */
static void write_watched_solver(const char *script) {
    enter_scratch();
    write_solver(formatted("sleep 600 >/dev/null 2>&1 &\necho $$ $! >>pids\n%s", script));
}

/* A killed process may take a moment to go, and stay a zombie if nothing reaps orphans. */
static void assert_nothing_left(void) {
    assert_string_not_equal(read_file("pids"), "");
    assert_int_equal(shell("for try in $(seq 100); do\n"
                           "  sed 's|[0-9][0-9]*|/proc/&/stat|g' pids | xargs cat 2>/dev/null |\n"
                           "    grep -qv ') [ZX] ' || exit 0\n"
                           "  sleep 0.05\n"
                           "done; exit 1")
                         .status,
                     0);
}

static void expect_refusal(const char *script, const char *message) {
    write_watched_solver(script);
    assert_usage_error(shell(SMT " --solver ./solver"), message);
    assert_nothing_left();
}

TEST(what_is_no_solver_is_refused_at_once) {
    assert_contains(shell(SMT " --solver ./absent").err,
                    "`./absent` cannot be started: No such file or directory");
    assert_contains(shell(SMT " --cross-check 'z3 | cat'").err, "no shell runs it");
    assert_contains(shell(SMT " --solver ''").err, "give a program");
    expect_refusal("echo bad flag >&2; exit 3", "exited with status 3: bad flag");
    expect_refusal("kill -SEGV $$", "killed by signal 11");
    expect_refusal("exec yes", "an answer that is not SMT-LIB's: `y`");
    expect_refusal("exec yes success", "an answer that is not SMT-LIB's: `success`");
    expect_refusal("exec yes '('", "more than 16 MiB");
}

/* It greets like a solver, acknowledges every command, and meets a check with `on_check`. */
static verdict run_impostor(const char *on_check, const char *flags) {
    write_watched_solver(formatted("while read -r line; do case $line in\n"
                                   "*:name\\)) echo '(:name \"impostor\")';;\n"
                                   "*:reason*) echo '(:reason-unknown incomplete)';;\n"
                                   "*probe*) probed=1; echo success;;\n"
                                   "?check-sat*) if [ $probed ]; then echo sat; else %s; fi;;\n"
                                   "*) echo success;; esac; done",
                                   on_check));
    verdict run = judge(SMT " --solver ./solver --seed 1 --shrink-time 0.1 %s", flags);
    assert_nothing_left();
    return run;
}

TEST(a_solver_that_breaks_down_later_is_a_finding) {
    assert_contains(run_impostor("echo bye >&2; exit 0", "--timeout-ms 5000").message,
                    "impostor broke down in check-sat: it exited with status 0: bye");
    assert_contains(run_impostor("yes hello", "--timeout-ms 5000").message,
                    "not SMT-LIB's: `hello`");
}

TEST(a_solver_that_decides_nothing_is_counted_and_does_not_pass) {
    verdict run = run_impostor("echo unknown", "--cases 5 --timeout-ms 5000");
    assert_int_equal(run.exit_status, 3);
    assert_int_equal(count_of(run, "unknown"), 5);
    run = run_impostor("echo unsupported", "--cases 5 --timeout-ms 5000");
    assert_int_equal(run.exit_status, 3);
    assert_int_equal(count_of(run, "impostor gave up: unsupported"), 5);
    run = run_impostor("sleep 600", "--cases 3 --timeout-ms 100");
    assert_int_equal(run.exit_status, 3);
    assert_int_equal(count_of(run, "slow cases"), 3);
}

/* It finds everything sat and true, but for the arms of a shell's `case` in `quirks`. */
static verdict run_optimist(const char *quirks) {
    enter_scratch();
    write_solver(formatted("while read -r line; do case $line in\n%s\n"
                           "*:name\\)) echo '(:name \"optimist\")';; ?check-sat*) echo sat;;\n"
                           "?get-value*) echo '((x true))';; ?get-model*) echo '()';;\n"
                           "*) echo success;; esac; done",
                           quirks));
    return judge(SMT " --theories booleans --solver ./solver --seed 1 --cases 40 "
                     "--shrink-time 1e-9 --timeout-ms 5000");
}

TEST(a_crash_in_a_probe_is_no_refusal) {
    assert_contains(run_optimist("*xor*) echo not supported >&2; kill -SEGV $$;;").message,
                    "killed by signal 11");
    assert_contains(run_optimist("?push*) exit 139;;").message, "broke down in push");
    assert_int_equal(run_optimist("*xor*) echo not supported >&2; kill -ABRT $$;;").exit_status, 0);
}

TEST(a_run_that_judges_no_model_does_not_pass) {
    static const char *const quirks[] = {"?get-value*) echo unsupported;;",
                                         "*produce-models*) echo unsupported;;"};
    for (size_t i = 0; i < sizeof quirks / sizeof *quirks; i++) {
        verdict run = run_optimist(quirks[i]);
        assert_int_equal(run.exit_status, 3);
        assert_contains(run.out, "`get-value judges a model`");
    }
}

TEST(a_limit_is_no_defect_however_it_is_told) {
    static const char *const quirks[] = {
        "?check-sat-*) echo '(error \"out of memory\")' >&2; exit 101;;",
        "?check-sat-*) echo std::bad_alloc >&2; kill -ABRT $$;;",
        "?check-sat-*) echo '(error \"push canceled\")';;",
        "?check-sat-*) echo '(error \"expected constant term inside array constant\")';;",
        "'(reset)') echo unsupported;;"};
    for (size_t i = 0; i < sizeof quirks / sizeof *quirks; i++)
        assert_int_equal(run_optimist(quirks[i]).exit_status, 0);
}

static void expect_bad_usage(const char *flags, const char *message) {
    assert_string_equal(assert_usage_error(shell(SMT " %s --cases 1", flags), message).out, "");
}

TEST(flags_that_would_test_something_else_are_refused) {
    enter_scratch();
    write_file("a.json", "{\"theories\": [\"bags\"]}");
    expect_bad_usage("--theories integers,sets", "Z3 lacks the theory `sets`");
    expect_bad_usage("--profile=a.json", "Z3 lacks the theory `bags`");
    expect_bad_usage("--theories integers --theories reals", "give it once");
    expect_bad_usage("--api z3 --solver z3", "not both");
    write_solver("while read -r line; do case $line in *:name\\)) echo '(:name \"small\")';;\n"
                 "*Int*) echo unsupported;; *) echo success;; esac; done");
    expect_bad_usage("--theories integers --cross-check ./solver",
                     "the second solver, small, lacks the theory `integers`");
}

TEST(flags_restrict_what_is_sent) {
    enter_scratch();
    write_solver("tee -a sent | z3 -in");
    judge(SMT " --theories bit-vectors --without bvadd,concat --solver ./solver --options "
              "smt.relevancy --seed 1 --cases 30 --timeout-ms 5000");
    const char *sent = shell("sed -n '/^(check-sat/,$p' sent").out;
    assert_contains(sent, "bvsub");
    assert_contains(sent, ":smt.relevancy");
    const char *const absent[] = {"bvadd", "concat", "Int", "Array", "forall", ":smt.random_seed"};
    for (size_t i = 0; i < 6; i++)
        assert_int_equal(occurrences(sent, absent[i]), 0);
}

/* Z3 looks at these only when it first has work to do. */
TEST(a_bad_value_of_an_option_is_no_defect) {
    static const char *const settings[] = {"\"smt.string_solver\": \"other\"",
                                           "\"smt.phase_selection\": 99"};
    enter_scratch();
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        write_file("a.json", formatted("{\"required\": {%s}}", settings[i]));
        verdict run = judge(SMT " --profile a.json --options none --seed 1 --cases 5");
        assert_string_equal(run.status, "inconclusive");
    }
    write_file("a.json", "{\"limits\": {\"rlimit\": [0.5, 10000]}}");
    verdict run = judge(SMT " --profile a.json --options none --seed 1 --cases 5");
    assert_true(count_of(run, "Z3 gave up: was given argument of type") > 0);
    write_file("a.json", "{\"required\": {\"rlimit\": 0.5}}");
    assert_contains(shell(SMT " --profile a.json").err, "Z3 refuses the option `rlimit`");
}

TEST(a_misspelt_option_is_named) {
    enter_scratch();
    write_file("a.json", "{\"required\": {\"smt.relevanci\": 0}}");
    write_file("b.json", "{\"limits\": {\"rlimt\": [1000]}}");
    write_file("c.json", "{\"options\": {\"rewriter.flot\": [true, false], \"smt.mbqi\": [true],"
                         " \"rewriter.flat\": [true], \":smt.relevancy\": [2, 0]}}");
    static const char *const solvers[] = {"", "--theories integers --solver z3"};
    for (size_t i = 0; i < sizeof solvers / sizeof *solvers; i++) {
        finished run = shell(SMT " %s --profile a.json --cases 3 2>&1", solvers[i]);
        assert_int_equal(run.status, 2);
        assert_contains(run.out, "Z3 refuses the option `smt.relevanci` under the profile's `req");
        run = shell(SMT " --profile c.json %s --describe 2>&1", solvers[i]);
        assert_contains(run.out, "refuses the profile's option `rewriter.flot`, so it is left out");
        assert_contains(run.out, "options: smt.relevancy smt.mbqi rewriter.flat\n");
    }
    assert_contains(shell(SMT " --profile b.json 2>&1").out,
                    "`rlimt` under the profile's `limits`");
    const char *out = shell(SMT " --profile c.json --no-db --seed 1 --cases 20 2>&1").out;
    assert_int_equal(occurrences(out, "flot"), 1);
}

TEST(options_none_holds_for_both_solvers) {
    enter_scratch();
    const char *out = shell(SMT " --options none --cross-check z3 --describe").out;
    assert_int_equal(occurrences(out, "options:\n"), 2);
}

TEST(a_bad_profile_is_refused) {
    enter_scratch();
    assert_contains(shell(SMT " --profile absent.json").err, "absent.json: No such file");
    assert_contains(shell(SMT " --profile .").err, "Is a directory");
    assert_contains(shell("printf '{\\0}' >a; " SMT " --profile a").err, "save it as UTF-8");
    assert_contains(shell("yes | head -c 2000000 >a; " SMT " --profile a").err, "limit of 1 MiB");
    assert_contains(shell(SMT " --second-profile a").err, "give --cross-check first");
}

static const char *description(const char *flags) { return shell(SMT " %s --describe", flags).out; }

/* It is Z3 under another name, without ALL, arrays, `bvadd` and scopes, and cannot solve floats. */
TEST(a_solver_with_no_profile_is_probed) {
    enter_scratch();
    write_solver("sed -u -E 's/logic (HO_)?ALL/logic NONE/; s/Array|bvadd|push/nonsense/;"
                 " s/.*fp.abs.*/(echo \"success\")(echo \"unimplemented\")/' |\n"
                 "z3 -in | sed -u 's/Z3/stranger/'");
    const char *out = description("--theories bit-vectors,arrays,floats,sets --solver ./solver");
    assert_contains(out, "stranger\n  theories: booleans bit-vectors\n");
    assert_contains(out, " bvadd ");
    assert_contains(out, " push\n");
    assert_lacks(out, "bvsub");
    verdict run =
        judge(SMT " --theories integers --solver ./solver --seed 1 --cases 30 --timeout-ms 5000");
    assert_int_equal(run.exit_status, 0);
    assert_lacks(run.out, "refused");
}

TEST(cvc4_raises_no_false_alarm) {
    enter_scratch();
    /* It reads floats, and aborts when it must solve them. */
    assert_contains(
        description("--theories datatypes,sequences,floats --solver 'cvc4 --lang smt2'"),
        "theories: booleans integers datatypes\n");
    verdict run = judge(SMT " --theories datatypes,integers --solver 'cvc4 --lang smt2' "
                            "--seed 1 --cases 30 --timeout-ms 5000");
    assert_int_equal(run.exit_status, 0);
    assert_true(count_of(run, "sat") > 0 && count_of(run, "unsat") > 0);
}

TEST(the_limits_that_cvc4_meets_are_no_defects) {
    static const char *const cases[][2] = {
        {"strings", "is=choice \"=\" sort=Int term { is=value size=huge number=4294967296 } "
                    "term { is=choice \"str.len\" term { is=fresh } }"},
        {"transcendentals", "is=choice \"<:real\" term { is=exp term { is=value size=huge "
                            "number=2147483647 fraction=false } } term { is=fresh }"}};
    enter_scratch();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_file("a.case",
                   formatted("gainsay case 1 test smt\n"
                             "step \"new -> required-options\" { theories=[ { theory=%s } ] }\n"
                             "step \"require-options -> logic\"\n"
                             "step \"set-logic -> assertions\" { logic=ALL }\n"
                             "step \"assert -> check\" { term { %s } }\n"
                             "step \"check-sat -> decide\" end\n",
                             cases[i][0], cases[i][1]));
        assert_int_equal(judge(SMT " --solver 'cvc4 --lang smt2' --replay a.case").exit_status, 0);
    }
}

/* A slip in a sample would silently leave its operator out for every solver. */
TEST(z3_or_cvc5_has_each_operator_and_lists_its_options) {
    enter_scratch();
    write_file("z3", description("--solver z3"));
    write_file("cvc5", description("--solver cvc5"));
    assert_string_equal(
        shell("grep -h without: z3 cvc5 | tr ' ' '\\n' | sort | uniq -d | xargs").out,
        "without:\n");
    assert_contains(read_file("z3"), " definitions lambdas horn");
    assert_contains(read_file("z3"), " rewriter.flat");
    assert_contains(read_file("z3"), " solve-eqs");
    assert_lacks(read_file("z3"), "ignore_int");
    assert_contains(read_file("cvc5"), " sets bags tuples relations transcendentals");
    assert_contains(read_file("cvc5"), " dt-share-sel");
}

TEST(a_profile_takes_options_from_the_solvers_list) {
    enter_scratch();
    write_file("a.json", "{\"options\": {}, \"listed\": [\"smt.bv.r*\"]}");
    assert_contains(description("--profile a.json"), "options: smt.bv.reflect\n");
    assert_contains(description("--profile a.json --solver z3"), "options: smt.bv.reflect\n");
}

TEST(finite_fields_are_sent_to_a_solver_that_takes_them) {
    enter_scratch();
    write_solver("tee -a sent | while read -r line; do case $line in\n"
                 "*:name\\)) echo '(:name \"fields\")';; *:reason*) echo '(:reason-unknown x)';;\n"
                 "?check-sat*) echo unknown;; *) echo success;; esac; done");
    judge(SMT " --theories finite-fields --solver ./solver --seed 1 --cases 20 --timeout-ms 5000");
    assert_int_equal(
        shell("grep -v probe sent | grep -E 'ff[.]mul .*[(]as ff[0-9]+ [(]_ FiniteField [0-9]+[)]'")
            .status,
        0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_no_solver_is_refused_at_once),
        cmocka_unit_test(a_solver_that_breaks_down_later_is_a_finding),
        cmocka_unit_test(a_solver_that_decides_nothing_is_counted_and_does_not_pass),
        cmocka_unit_test(a_crash_in_a_probe_is_no_refusal),
        cmocka_unit_test(a_run_that_judges_no_model_does_not_pass),
        cmocka_unit_test(a_limit_is_no_defect_however_it_is_told),
        cmocka_unit_test(flags_that_would_test_something_else_are_refused),
        cmocka_unit_test(flags_restrict_what_is_sent),
        cmocka_unit_test(a_bad_value_of_an_option_is_no_defect),
        cmocka_unit_test(a_solver_with_no_profile_is_probed),
        cmocka_unit_test(cvc4_raises_no_false_alarm),
        cmocka_unit_test(the_limits_that_cvc4_meets_are_no_defects),
        cmocka_unit_test(z3_or_cvc5_has_each_operator_and_lists_its_options),
        cmocka_unit_test(a_profile_takes_options_from_the_solvers_list),
        cmocka_unit_test(finite_fields_are_sent_to_a_solver_that_takes_them),
        cmocka_unit_test(a_misspelt_option_is_named),
        cmocka_unit_test(options_none_holds_for_both_solvers),
        cmocka_unit_test(a_bad_profile_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
