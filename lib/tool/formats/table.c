#include "lib/tool/formats/table.h"

#include "lib/tool/formats/row.h"

#include <string.h>
#include <strings.h>

static struct span skip(struct span span, const char *unwanted)
{
    while (span.length && strchr(unwanted, *span.start)) span.start++, span.length--;
    return span;
}

static bool take_prefix(struct span *span, const char *prefix)
{
    const size_t length = strlen(prefix);
    if (span->length < length || strncasecmp(span->start, prefix, length) != 0) return false;
    *span = (struct span){span->start + length, span->length - length};
    return true;
}

/* Match "# key: value", which a spreadsheet may have quoted, split into cells or padded. */
static bool is_header_line(struct span line, const char *key, struct span *value)
{
    if (!row_is_comment(line)) return false;
    line = skip(line, CELL_MARKS "#");
    if (!take_prefix(&line, key)) return false;
    line = skip(line, CELL_MARKS);
    if (!take_prefix(&line, ":")) return false;
    *value = skip(line, CELL_MARKS);
    return true;
}

/* A process has a comma before each decay, and bars between its arrows. Others only separate cells,
 * as do all in a line that was split at its blanks. */
static bool belongs_to_process(struct span value, size_t i)
{
    if (!strchr(",|", value.start[i]) || !memchr(value.start, ' ', i) ||
        !memchr(value.start, '>', i))
        return false;
    while (++i < value.length && !strchr(",#>", value.start[i])) continue;
    return i < value.length && value.start[i] == '>';
}

/* Add a header line's value as plain words. Only quotes that follow "=" are meant. */
static void add_value(struct text *words, struct span value)
{
    bool quoted = false;
    if (words->length) text_printf(words, " ");
    for (size_t i = 0; i < value.length && (quoted || value.start[i] != '#'); i++) {
        const char c = value.start[i];
        const bool is_quote = c == '"' && (quoted || (i > 0 && value.start[i - 1] == '='));
        if (is_quote) quoted = !quoted;
        const bool meant =
            quoted || is_quote || !strchr(CELL_MARKS, c) || belongs_to_process(value, i);
        text_printf(words, "%c", meant ? c : ' ');
    }
    while (words->length && words->chars[words->length - 1] == ' ')
        text_truncate(words, words->length - 1);
}

static bool next_line(struct table *table)
{
    if (table->line_is_pending) {
        table->line_is_pending = false;
        return true;
    }
    do {
        table->line_number = table->input->line;
        if (!input_take_line(table->input, &table->line)) return false;
        take_prefix(&table->line, "\xef\xbb\xbf"); /* A byte-order mark */
    } while (row_is_blank(table->line));
    return true;
}

static bool check_titles(const struct table *table)
{
    const int column = row_misplaced_px(table->line);
    return column == 0 ||
           input_fail(
               table->input, table->line_number,
               "px heads column %d, but each row must start with E px py pz of each leg in turn",
               column);
}

bool table_read_header(struct table *table)
{
    const bool is_first_section = table->line_number == 0;
    struct text options = {0};
    bool names_process = false;
    size_t title_line = 0;
    while (next_line(table)) {
        struct span value;
        if (is_header_line(table->line, "process", &value)) {
            if (names_process) text_truncate(&options, 0); /* They were an empty section's. */
            names_process = true;
            text_truncate(&table->process, 0);
            text_truncate(&table->options, 0);
            add_value(&table->process, value);
        } else if (is_header_line(table->line, "set", &value)) {
            add_value(&options, value);
        } else if (is_header_line(table->line, "model", &value) && span_is(value, "heft")) {
            text_add_words(&options, "model=heft");
        } else if (row_is_comment(table->line)) {
            continue;
        } else if (row_is_title(table->line)) {
            if (!title_line) title_line = table->line_number;
            if (!check_titles(table)) break;
        } else {
            table->line_is_pending = true;
            break;
        }
    }
    text_add_words(&table->options, text_string(&options));
    text_free(&options);
    table->decimal_mark = 0;
    if (!table->line_is_pending && title_line && is_first_section)
        input_fail(table->input, title_line, "no row of momenta follows, nor is this an LHE file");
    return table->line_is_pending;
}

bool table_read_row(struct table *table, int n_legs, double *momenta)
{
    struct span value;
    do {
        if (!next_line(table)) return false;
        table->line_is_pending = is_header_line(table->line, "process", &value) ||
                                 is_header_line(table->line, "set", &value);
        if (table->line_is_pending) return false;
    } while (row_is_comment(table->line));

    struct text fault = {0};
    const bool ok = row_read(table->line, 4 * n_legs, momenta, &table->decimal_mark, &fault);
    if (!ok) input_fail(table->input, table->line_number, "%s", text_string(&fault));
    text_free(&fault);
    return ok;
}

void table_free(struct table *table)
{
    text_free(&table->process);
    text_free(&table->options);
}
