/* Each format, full of awkward text, as another program reads it. pages.cjs does the same for HTML.
 */
#include "awkward.h"

#include "support/verdict.h"

#define SUBJECTS BUILD_DIR "/tests/report_subjects --seed 1 --cases 50 "
#define TOOL BUILD_DIR "/bin/gainsay "

static const char *const test_names[] = {"failing", "passing", "doubtful", "graph", "simulation"};
enum { TESTS = sizeof test_names / sizeof *test_names };

static const char *output_of(const char *command) {
    finished run = shell("%s", command);
    if (run.status) fail_msg("%s:\n%s%s", command, run.out, run.err);
    return run.out;
}

static void assert_only_text(const char *text) {
    assert_contains(text, MARKUP);
    write_file("text", text);
    assert_string_equal(output_of("iconv -f UTF-8 -t UTF-8 text"), text);
    for (const char *at = text; *at; at++)
        assert_true(*at == '\n' || (unsigned char)*at >= ' ');
    assert_lacks(text, "\xe2\x80\x8f");
}

TEST(a_terminal_gets_only_text) {
    enter_scratch();
    finished run = shell(SUBJECTS "--json report");
    assert_only_text(run.out);
    static const char *const shown[] = {"FAIL failing", "`rule",          "group",  "draw",
                                        "=choice",      "pool",           "result", "label",
                                        "`never",       "steps of state", "action", "emits event"};
    for (size_t i = 0; i < sizeof shown / sizeof *shown; i++)
        assert_contains(run.out, formatted("%s%s", shown[i], AWKWARD_PLAIN));
    assert_only_text(shell(TOOL "merge report").out);
    assert_only_text(output_of(SUBJECTS "--list"));
    assert_only_text(shell("cat .gainsay/*/*").out);

    write_file("word", AWKWARD);
    assert_only_text(shell(SUBJECTS "\"$(cat word)\"").err);
    assert_only_text(shell(SUBJECTS "--replay \"$(cat word)\"").err);
    assert_only_text(shell(TOOL "merge \"$(cat word)\"").err);
    assert_only_text(shell(TOOL "check --model register \"$(cat word)\"").err);
}

TEST(jansson_reads_the_json) {
    enter_scratch();
    verdict run = judge(SUBJECTS);
    for (size_t i = 0; i < TESTS; i++)
        assert_string_equal(
            json_string_value(json_object_get(json_array_get(run.tests, i), "name")),
            formatted("%s%s", test_names[i], AWKWARD_JSON));
    assert_contains(run.message, "message" AWKWARD_JSON);
    assert_string_equal(run.output, "output" AWKWARD_JSON);
    assert_contains(run.trace, "text=\"\\033\" bytes=bytes \"80\"");
    assert_int_equal(count_of(judge(SUBJECTS "'passing*'"), "label" AWKWARD_JSON), 50);
}

TEST(a_merge_of_one_report_changes_nothing) {
    enter_scratch();
    shell(SUBJECTS "--json first; " TOOL "merge first --json second");
    json_t *first = json_load_file("first", 0, NULL), *second = json_load_file("second", 0, NULL);
    for (size_t i = 0; i < TESTS; i++) {
        json_t *before = json_array_get(json_object_get(first, "tests"), i);
        json_t *after = json_array_get(json_object_get(second, "tests"), i);
        json_object_del(json_array_get(json_object_get(after, "failures"), 0), "reports");
        json_object_set(after, "seconds", json_object_get(before, "seconds"));
        assert_true(json_equal(before, after));
    }
    json_decref(first);
    json_decref(second);
}

static void assert_xpath(const char *path, const char *expected) {
    assert_string_equal(output_of(formatted("xmllint --xpath 'string(%s)' report", path)),
                        formatted("%s\n", expected));
}

TEST(libxml2_reads_the_junit_xml) {
    enter_scratch();
    shell(SUBJECTS "--junit report");
    for (size_t i = 0; i < TESTS; i++)
        assert_xpath(formatted("/testsuites/testsuite/testcase[%zu]/@name", i + 1),
                     formatted("%s%s", test_names[i], AWKWARD_PLAIN));
    assert_xpath("concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)", "521");
    assert_xpath("concat(count(//testcase), count(//failure), count(//error), count(//img))",
                 "5210");
    assert_xpath("//testcase[1]/failure/@message",
                 "check failed in step 1 `rule" AWKWARD_PLAIN "`");
    assert_xpath("//testcase[3]/error/@type", "inconclusive");
    const char *account = output_of("xmllint --xpath 'string(//failure)' report");
    assert_contains(account, "result" AWKWARD_PLAIN);
    assert_contains(account, "\\357\\277\\277");
}

TEST(perl_reads_the_tap) {
    static const char reader[] =
        "my $p = TAP::Parser->new({source => \"report.tap\"});"
        "while (my $r = $p->next) {"
        "  print $r->ok, $r->directive, \" \", $r->description =~ s/\\\\(.)/$1/gr, \"\\n\" if "
        "$r->is_test;"
        "  print \"message \", $r->data->{message}, \"\\n\" if $r->is_yaml;"
        "  die $r->raw if $r->is_unknown }"
        "print \"failed @{[$p->failed]} of \", $p->tests_planned; exit $p->parse_errors";
    enter_scratch();
    assert_int_equal(shell(SUBJECTS "--tap - >report.tap").status, 1);
    const char *read = output_of(formatted("perl -MTAP::Parser -e '%s'", reader));
    for (size_t i = 0; i < TESTS; i++)
        assert_contains(read, formatted("%s - %s%s\n", i % 2 ? "\nok" : "not ok", test_names[i],
                                        AWKWARD_PLAIN));
    assert_contains(read, "message check failed in step 1 `rule" AWKWARD_PLAIN "`\n");
    assert_contains(read, "failed 1 3 5 of 5");
}

TEST(graphviz_draws_the_names_as_they_are) {
    enter_scratch();
    shell(SUBJECTS "--graphviz graph.dot");
    const char *drawn = output_of("dot -Tjson graph.dot");
    static const char *const labels[] = {"graph" AWKWARD_PLAIN, "state" AWKWARD_PLAIN,
                                         "action" AWKWARD_PLAIN " (1)"};
    json_t *graph = json_loads(drawn, 0, NULL);
    const json_t *parts[] = {graph, json_array_get(json_object_get(graph, "objects"), 0),
                             json_array_get(json_object_get(graph, "edges"), 1)};
    for (size_t i = 0; i < 3; i++) {
        const json_t *operations = json_object_get(parts[i], "_ldraw_"), *text = NULL;
        for (size_t at = 0; at < json_array_size(operations) && !text; at++)
            text = json_object_get(json_array_get(operations, at), "text");
        assert_non_null(text);
        assert_string_equal(json_string_value(text), labels[i]);
    }
    json_decref(graph);
}

TEST(observations_have_exactly_the_fields_that_tyche_reads) {
    enter_scratch();
    verdict run = judge(SUBJECTS "--observe lines");
    const char *text = read_file("lines");
    long long passes = 0, failures = 0;
    for (size_t length; *text; text += length + 1) {
        json_t *line = json_loadb(text, length = strcspn(text, "\n"), JSON_REJECT_DUPLICATES, NULL);
        const char *type, *status, *reason, *shown, *property, *origin;
        json_t *arguments, *features, *metadata, *timing;
        double start;
        assert_int_equal(json_unpack(line, "{ss ss ss ss ss ss so so so so sn sf !}", "type", &type,
                                     "status", &status, "status_reason", &reason, "representation",
                                     &shown, "property", &property, "how_generated", &origin,
                                     "arguments", &arguments, "features", &features, "metadata",
                                     &metadata, "timing", &timing, "coverage", "run_start", &start),
                         0);
        assert_string_equal(type, "test_case");
        assert_true(json_is_object(arguments) && json_is_object(metadata) &&
                    json_is_object(timing));
        if (strcmp(property, "passing" AWKWARD_JSON) == 0) {
            passes += strcmp(status, "passed") == 0;
            assert_non_null(json_object_get(features, "label:label" AWKWARD_JSON));
            assert_contains(shown, "rule" AWKWARD_PLAIN);
        }
        failures += strcmp(property, "failing" AWKWARD_JSON) == 0 && strcmp(status, "failed") == 0;
        json_decref(line);
    }
    assert_int_equal(passes, verdict_of(run, 1, 0).cases);
    assert_int_equal(failures, 2); /* as it was found, and shrunk */
}

static void build_with_pasted(const char *flags) {
    output_of(formatted(COMPILE
                        " -std=c11 -Wall -Werror -I. -DPASTED='\"pasted.h\"' %s -I" SOURCE_DIR
                        "/include " SOURCE_DIR "/tests/report/subjects.c " LIBRARY
                        " -pthread -ldl -o pasted",
                        flags));
}

TEST(a_compiler_reads_a_saved_case_and_a_scenario) {
    enter_scratch();
    verdict run = judge(SUBJECTS "'failing*' 'simulation*'");
    verdict simulation = verdict_of(run, 1, 0);
    const char *start = strstr(run.out, "static gsy_scenario *");
    assert_non_null(start);
    write_file("pasted.h", formatted("GSY_REGRESSION(\n%s);\n%.*s\n}\n", read_file(run.file),
                                     (int)(strstr(start, "\n  }\n") - start), start));
    start += strlen("static gsy_scenario *");
    build_with_pasted(formatted("-DPASTED_SCENARIO=%.*s", (int)strcspn(start, "("), start));
    verdict again = judge("./pasted 'failing*' 'simulation*' --no-db --cases 1");
    assert_int_equal(again.cases, 1);
    assert_string_equal(again.trace, run.trace);
    assert_string_equal(verdict_of(again, 1, 0).trace, simulation.trace);
}

TEST(a_shell_reads_the_replay_command) {
    static const char *const rows[] = {"--db \"$(cat word)\"", "--no-db"};
    for (size_t i = 0; i < 2; i++) {
        enter_scratch();
        write_file("word", AWKWARD);
        verdict run = judge(SUBJECTS "'failing*' --text \"$(cat word)\" %s", rows[i]);
        assert_only_text(run.out);
        const char *command = strstr(run.out, "replay: ") + strlen("replay: ");
        write_file("replay", formatted("%.*s \"$@\"", (int)strcspn(command, "\n"), command));
        assert_string_equal(judge("sh replay").trace, run.trace);
        assert_string_equal(judge("bash replay").trace, run.trace);
    }
}

TEST(reports_go_where_they_are_sent_or_say_why_not) {
    enter_scratch();
    finished run = shell(SUBJECTS "'passing*' --html -");
    assert_true(strncmp(run.out, "<!doctype html>", 15) == 0);
    assert_int_equal(occurrences(run.out, "</script"), 2);
    assert_contains(run.err, "PASS passing");
    run = shell(SUBJECTS "'passing*' --html no/page");
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "cannot write no/page");
    assert_contains(shell(SUBJECTS "--tap same --junit same").err, "cannot both go to `same`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_terminal_gets_only_text),
        cmocka_unit_test(jansson_reads_the_json),
        cmocka_unit_test(a_merge_of_one_report_changes_nothing),
        cmocka_unit_test(libxml2_reads_the_junit_xml),
        cmocka_unit_test(perl_reads_the_tap),
        cmocka_unit_test(graphviz_draws_the_names_as_they_are),
        cmocka_unit_test(observations_have_exactly_the_fields_that_tyche_reads),
        cmocka_unit_test(a_compiler_reads_a_saved_case_and_a_scenario),
        cmocka_unit_test(a_shell_reads_the_replay_command),
        cmocka_unit_test(reports_go_where_they_are_sent_or_say_why_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
