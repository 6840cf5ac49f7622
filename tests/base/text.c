#include "support/support.h"

#include "base/base.h"

#include <float.h>
#include <jansson.h>
#include <math.h>

static const char awkward[] = "a\"b\\c'\n\033[31m \xff é\xe2\x80\x8b?\?/ $(x)";

static const char *written(void (*write)(FILE *, const char *, size_t), const char *text) {
    static char buffer[256];
    FILE *out = fmemopen(buffer, sizeof buffer, "w");
    write(out, text, strlen(text));
    fclose(out);
    return buffer;
}

TEST(utf8_round_trips_and_rejects_what_is_not_utf8) {
    uint32_t back;
    for (uint32_t point = 0; point <= 0x10ffff; point++) {
        char bytes[4];
        size_t length = gsy_utf8_encode(point, bytes);
        bool surrogate = point >= 0xd800 && point <= 0xdfff;
        assert_int_equal(gsy_utf8_decode(bytes, length, &back), surrogate ? 0 : length);
        assert_true(surrogate || back == point);
        assert_int_equal(gsy_utf8_decode(bytes, length - 1, &back), 0);
    }
    const char *invalid[] = {"\xc0\x80", "\xe0\x80\x80", "\xf4\x90\x80\x80", "\x80", "\xf8pppp"};
    for (size_t i = 0; i < GSY_COUNT(invalid); i++)
        assert_int_equal(gsy_utf8_decode(invalid[i], strlen(invalid[i]), &back), 0);
}

TEST(plain_text_and_c_strings_escape_what_would_act) {
    assert_string_equal(written(gsy_write_plain, awkward),
                        "a\"b\\c'\\n\\033[31m \\377 é\\342\\200\\213?\?/ $(x)");
    assert_string_equal(written(gsy_write_c_string, awkward),
                        "\"a\\\"b\\\\c'\\n\\033[31m \\377 é\\342\\200\\213?\\?/ $(x)\"");
}

TEST(jansson_reads_our_strings) {
    json_t *value = json_loads(written(gsy_write_json_string, awkward), JSON_DECODE_ANY, NULL);
    assert_non_null(value);
    assert_string_equal(json_string_value(value),
                        "a\"b\\c'\n\033[31m \\377 é\xe2\x80\x8b?\?/ $(x)");
    json_decref(value);
}

TEST(a_shell_reads_our_words) {
    enter_scratch();
    FILE *script = fopen("script", "w");
    fputs("printf %s ", script);
    gsy_write_shell_word(script, awkward);
    fclose(script);
    assert_string_equal(shell("bash script").out, awkward);
    assert_string_equal(shell("sh script").out, awkward);

    script = fopen("script", "w");
    fputs("printf %s ", script);
    gsy_write_shell_word(script, "\n\né\n\n");
    fclose(script);
    assert_string_equal(shell("bash script").out, "\n\né\n\n");
}

TEST(doubles_are_short_and_exact) {
    const struct {
        double value;
        const char *text;
    } rows[] = {{0.1, "0.1"},        {100, "100.0"},     {-0.0, "-0.0"},
                {1e300, "1e+300"},   {5e-324, "5e-324"}, {DBL_MAX, "1.7976931348623157e+308"},
                {-INFINITY, "-inf"}, {NAN, "nan"}};
    for (size_t i = 0; i < GSY_COUNT(rows); i++) {
        char text[64];
        FILE *out = fmemopen(text, sizeof text, "w");
        gsy_write_double(out, rows[i].value);
        fclose(out);
        assert_string_equal(text, rows[i].text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(utf8_round_trips_and_rejects_what_is_not_utf8),
        cmocka_unit_test(plain_text_and_c_strings_escape_what_would_act),
        cmocka_unit_test(jansson_reads_our_strings),
        cmocka_unit_test(a_shell_reads_our_words),
        cmocka_unit_test(doubles_are_short_and_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
