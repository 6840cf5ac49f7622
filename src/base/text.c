#include "base/base.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* mbrtoc32 and c32rtomb follow the process's locale, which belongs to the code under test. */
size_t gsy_utf8_decode(const char *text, size_t size, uint32_t *code_point) {
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (!size) return 0;
    uint32_t point = (unsigned char)text[0];
    size_t length = point < 0x80 ? 1 : point < 0xc0 ? 0 : point < 0xe0 ? 2 : point < 0xf0 ? 3 : 4;
    if (!length || length > size || point > 0xf4) return 0;
    if (length > 1) point &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        point = point << 6 | (text[i] & 0x3f);
    }
    if (point < lowest[length] || point > 0x10ffff || (point & ~0x7ffU) == 0xd800) return 0;
    *code_point = point;
    return length;
}

size_t gsy_utf8_encode(uint32_t code_point, char out[4]) {
    static const uint32_t lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code_point >>= 6)
        out[i] = (char)(0x80 | (code_point & 0x3f));
    out[0] = (char)(lead[length] | code_point);
    return length;
}

/* Controls, line separators and the marks that hide or reorder text. */
static bool is_invisible(uint32_t point) {
    return point < 0x20 || (point >= 0x7f && point < 0xa0) || point == 0xfeff ||
           (point >= 0x200b && point <= 0x200f) || (point >= 0x2028 && point <= 0x202e) ||
           (point >= 0x2060 && point <= 0x2069);
}

/* Escapes are octal, which unlike hexadecimal cannot run into the next character. */
static void write_escaped(FILE *out, const char *text, size_t size, bool quoted) {
    for (size_t at = 0, length; at < size; at += length) {
        uint32_t point = 0;
        length = gsy_utf8_decode(text + at, size - at, &point);
        bool trigraph = point == '?' && at > 0 && text[at - 1] == '?';
        if (point == '\n' || point == '\t' || point == '\r') {
            fputs(point == '\n' ? "\\n" : point == '\t' ? "\\t" : "\\r", out);
        } else if (!length || is_invisible(point)) {
            fprintf(out, "\\%03o", (unsigned char)text[at]);
            length = 1;
        } else {
            if (quoted && (point == '"' || point == '\\' || trigraph)) fputc('\\', out);
            fwrite(text + at, 1, length, out);
        }
    }
}

void gsy_write_plain(FILE *out, const char *text, size_t size) {
    write_escaped(out, text, size, false);
}

void gsy_write_c_string(FILE *out, const char *text, size_t size) {
    fputc('"', out);
    write_escaped(out, text, size, true);
    fputc('"', out);
}

void gsy_write_json_string(FILE *out, const char *text, size_t size) {
    fputc('"', out);
    for (size_t at = 0, length; at < size; at += length) {
        uint32_t point = 0;
        length = gsy_utf8_decode(text + at, size - at, &point);
        if (!length) {
            /* JSON has no way to hold the byte, so the string spells it out. */
            fprintf(out, "\\\\%03o", (unsigned char)text[at]);
            length = 1;
        } else if (point == '\n') {
            fputs("\\n", out);
        } else if (is_invisible(point)) {
            fprintf(out, "\\u%04x", point);
        } else {
            if (point == '"' || point == '\\') fputc('\\', out);
            fwrite(text + at, 1, length, out);
        }
    }
    fputc('"', out);
}

/* Not every shell has $'', so what cannot be shown comes from printf. Command substitution drops
 * final newlines, so it takes in the character after them too; at the very end only $'' will do. */
static size_t write_shell_escapes(FILE *out, const char *text, size_t size) {
    size_t newlines = strspn(text, "\n"), length = GSY_MIN(newlines + 1, size);
    fputs(newlines == size ? "'$'" : "'\"$(printf '", out);
    for (size_t i = 0; i < length; i++)
        fprintf(out, "\\%03o", (unsigned char)text[i]);
    fputs(newlines == size ? "''" : "')\"'", out);
    return length;
}

void gsy_write_shell_word(FILE *out, const char *text) {
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                               "0123456789_-+./:,@%";
    size_t size = strlen(text);
    if (size && strspn(text, safe) == size) {
        fputs(text, out);
        return;
    }
    fputc('\'', out);
    for (size_t at = 0, length; at < size; at += length) {
        uint32_t point = 0;
        length = gsy_utf8_decode(text + at, size - at, &point);
        if (!length || is_invisible(point))
            length = write_shell_escapes(out, text + at, size - at);
        else if (point == '\'')
            fputs("'\\''", out);
        else
            fwrite(text + at, 1, length, out);
    }
    fputc('\'', out);
}

static locale_t enter_c_locale(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) gsy_out_of_memory();
    return uselocale(plain);
}

static void leave_c_locale(locale_t previous) { freelocale(uselocale(previous)); }

void gsy_write_double(FILE *out, double value) {
    char digits[40];
    locale_t previous = enter_c_locale();
    for (int precision = 1; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        bool needless_exponent = strstr(digits, "e+") && value < 1e15 && value > -1e15;
        if (!needless_exponent && strtod(digits, NULL) == value) break;
    }
    leave_c_locale(previous);
    fputs(digits, out);
    if (isfinite(value) && !strpbrk(digits, ".e")) fputs(".0", out);
}

double gsy_read_double(const char *text, char **end) {
    locale_t previous = enter_c_locale();
    double value = strtod(text, end);
    leave_c_locale(previous);
    return value;
}
