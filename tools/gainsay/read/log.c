/* Jepsen's log lines: a process, a type, an f, a value and perhaps an error, alone or after the
 * logger's own words.
 *
 *     INFO  jepsen.util - 3   :ok   :cas   [1 4]
 *
 * Other messages of the logger are passed over, with the lines that continue them. Any other line
 * is an error, since an event that was dropped could change the verdict. */
#include "read/read.h"

#include <ctype.h>
#include <string.h>

enum { MOST_LEADING_WORDS = 16, MOST_WORDS_BEFORE_LEVEL = 4 };

typedef struct {
    const char *text;
    size_t size;
} word;

static word next_word(gsy_cursor *line) {
    gsy_skip_blank(line);
    const char *start = line->at;
    for (gsy_cursor ahead = *line; line->at < line->end; ahead.at = ++line->at)
        if (isspace((unsigned char)*line->at) || gsy_take(&ahead, "\xc2\xa0")) break;
    return (word){start, (size_t)(line->at - start)};
}

/* `choices` has a space after each. */
static bool is_one_of(word given, const char *choices) {
    for (const char *end; (end = strchr(choices, ' ')); choices = end + 1)
        if ((size_t)(end - choices) == given.size && !memcmp(choices, given.text, given.size))
            return true;
    return false;
}

static bool is_process(word given) {
    size_t digits = 0;
    while (digits < given.size && isdigit((unsigned char)given.text[digits]))
        digits++;
    return (digits && digits == given.size) || is_one_of(given, ":nemesis ");
}

/* Returns where the line's event starts, or NULL. Notes whether the logger wrote the line. */
static const char *find_event(gsy_cursor line, bool *logged) {
    word previous = {0};
    bool previous_leads = false, leads = !*logged, after_logger = false;
    for (int i = 0; i < MOST_LEADING_WORDS; i++) {
        word current = next_word(&line);
        if (!current.size) break;
        if (i && is_one_of(current, ":invoke :ok :fail :info ") &&
            (previous_leads || is_process(previous)))
            return previous.text;
        if (i == 1 && is_process(previous) && *current.text == ':') return previous.text;
        if (after_logger && is_process(current)) return current.text;
        if (i < MOST_WORDS_BEFORE_LEVEL && is_one_of(current, "TRACE DEBUG INFO WARN ERROR FATAL "))
            *logged = true;
        previous = current;
        previous_leads = leads;
        leads = after_logger =
            is_one_of(current, "jepsen.util jepsen.util: jepsen.print jepsen.print: ") ||
            (after_logger && is_one_of(current, "- "));
    }
    return NULL;
}

static bool read_event(gsy_cursor *line) {
    gsy_recording *recording = line->recording;
    gsy_datum fields[GSY_FIELD_COUNT] = {0};
    for (int field = 0; field <= GSY_FIELD_VALUE; field++) {
        gsy_skip_blank(line);
        if (line->at == line->end)
            return gsy_refuse(recording, line->line, "the line ends before its \"%s\"",
                              gsy_field_names[field]);
        if (!gsy_read_edn_value(line, &fields[field])) return false;
    }
    gsy_skip_blank(line);
    if (line->at < line->end) {
        gsy_datum type = fields[GSY_FIELD_TYPE];
        if (gsy_is_named(&recording->data, type, "invoke") ||
            gsy_is_named(&recording->data, type, "ok"))
            return gsy_refuse(recording, line->line, "there is more after the value");
        fields[GSY_FIELD_ERROR] = gsy_datum_of(&recording->data, GSY_DATUM_STRING, line->at,
                                               (size_t)(line->end - line->at));
    }
    return gsy_add_event(recording, fields, line->line);
}

bool gsy_read_log(gsy_cursor *cursor) {
    bool in_message = false;
    for (gsy_skip_blank(cursor); cursor->at < cursor->end; gsy_skip_blank(cursor)) {
        gsy_cursor line = *cursor;
        while (cursor->at < cursor->end && *cursor->at != '\n' && *cursor->at != '\r')
            cursor->at++;
        line.end = cursor->at;

        const char *event = find_event(line, &in_message);
        if (!event && in_message) continue;
        if (!event)
            return gsy_refuse(cursor->recording, line.line,
                              "expected a Jepsen log line, an EDN map or a JSON object");
        line.at = event;
        in_message = gsy_take(&line, ":nemesis");
        if (!in_message && !read_event(&line)) return false;
    }
    return true;
}
