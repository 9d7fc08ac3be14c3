#include "lib/tool/formats/row.h"

#include "lib/tool/support/number.h"

#include <string.h>
#include <strings.h>

enum { MIN_COLUMNS = 12, MAX_QUOTED_LENGTH = 40 };

struct splitter {
    const char *start, *next, *end;
    bool at_commas; /* If not, a comma is part of a field. */
};

static bool is_padding(char c)
{
    return c == ' ' || c == '\t' || c == '"';
}

/* A spreadsheet's #N/A or #DIV/0! stands for a number, and skipping it would lose an event. */
static bool starts_comment(const char *c)
{
    if (*c != '#') return false;
    const size_t length = 1 + strspn(c + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return strncmp(c, "#N/A", 4) != 0 && !(length > 3 && (c[length] == '!' || c[length] == '?'));
}

static bool ends_field(const char *c, const char *end, bool at_commas)
{
    if (*c == ',') return at_commas || c + 1 == end || is_padding(c[1]);
    return is_padding(*c) || *c == ';' || *c == '|' || starts_comment(c);
}

static struct splitter split(struct span line, bool at_commas)
{
    struct splitter splitter = {line.start, line.start, line.start + line.length, at_commas};
    while (splitter.next < splitter.end && (is_padding(*splitter.next) || *splitter.next == '|'))
        splitter.next++;
    return splitter;
}

/* Two separators in a row give an empty field; blanks do not. */
static bool next_field(struct splitter *splitter, struct span *field)
{
    const char *c = splitter->next, *end = splitter->end;
    if (c == end || starts_comment(c)) return false;
    const bool quoted = c > splitter->start && c[-1] == '"';
    while (c < end && !ends_field(c, end, splitter->at_commas && !quoted)) c++;
    *field = (struct span){splitter->next, c - splitter->next};
    while (c < end && is_padding(*c)) c++;
    if (c < end && strchr(",;|", *c)) c++;
    while (c < end && is_padding(*c)) c++;
    splitter->next = c;
    return true;
}

bool row_is_blank(struct span line)
{
    return strspn(line.start, CELL_MARKS) >= line.length;
}

bool row_is_comment(struct span line)
{
    return starts_comment(line.start + strspn(line.start, CELL_MARKS));
}

int row_misplaced_px(struct span title)
{
    struct splitter splitter = split(title, true);
    int n_columns = 0, first_px = 0;
    for (struct span field; next_field(&splitter, &field);) {
        n_columns++;
        if (!first_px && strncasecmp(field.start, "px", 2) == 0) first_px = n_columns;
    }
    return n_columns >= MIN_COLUMNS && first_px != 2 ? first_px : 0;
}

/* Generous, because a misspelt row must end in an error and not be skipped as a title. */
static bool looks_like_number(struct span field)
{
    double unused;
    const char first = field.start[*field.start == '-' || *field.start == '+'];
    return (first >= '0' && first <= '9') || parse_number(field, '.', &unused);
}

bool row_is_title(struct span line)
{
    struct splitter splitter = split(line, true);
    int surplus_of_numbers = 0;
    for (struct span field; next_field(&splitter, &field);)
        if (field.length) surplus_of_numbers += looks_like_number(field) ? 1 : -1;
    return surplus_of_numbers <= 0;
}

/* Commas separate the columns unless something else does. */
static bool commas_separate(struct span line, int count)
{
    struct splitter splitter = split(line, false);
    if (memchr(splitter.next, ';', splitter.end - splitter.next)) return false;
    int n_fields = 0;
    for (struct span field; n_fields < count && next_field(&splitter, &field);) n_fields++;
    return n_fields < count;
}

/* In "1,234" the mark may set off thousands; in "0,234" or "1,2345" it cannot. */
static bool may_group_thousands(struct span field, const char *mark)
{
    const char *digits = field.start + (*field.start == '-' || *field.start == '+');
    return field.start + field.length - mark == 4 && strspn(mark + 1, "0123456789") == 3 &&
           mark > digits && mark - digits <= 3 && *digits != '0';
}

static int quoted_length(struct span field)
{
    return field.length < MAX_QUOTED_LENGTH ? (int)field.length : MAX_QUOTED_LENGTH;
}

/* A point is taken at its word, but commas are decimal only if one of them must be. */
static bool find_decimal_mark(struct splitter splitter, int count, char *decimal_mark,
                              struct text *fault)
{
    struct span field, doubtful = {0};
    bool has_point = false, has_decimal_comma = false;
    for (int column = 0; column < count && next_field(&splitter, &field); column++) {
        const char *comma = memchr(field.start, ',', field.length);
        if (memchr(field.start, '.', field.length))
            has_point = true;
        else if (comma && may_group_thousands(field, comma))
            doubtful = field;
        else if (comma)
            has_decimal_comma = true;
    }
    if (has_point || has_decimal_comma) {
        *decimal_mark = has_point ? '.' : ',';
    } else if (doubtful.length) {
        text_printf(fault,
                    "the comma in '%.*s' may be a decimal mark or set off thousands; save the "
                    "table with decimal points and without grouping",
                    quoted_length(doubtful), doubtful.start);
        return false;
    }
    return true;
}

static void explain_bad_field(struct span field, int column, struct text *fault)
{
    double unused;
    if (field.length == 0) {
        text_printf(fault, "column %d is empty", column);
        return;
    }
    text_printf(fault, "column %d, '%.*s', ", column, quoted_length(field), field.start);
    if (parse_number(field, '.', &unused) || parse_number(field, ',', &unused) ||
        (memchr(field.start, '.', field.length) && memchr(field.start, ',', field.length)))
        text_printf(fault, "is ambiguous, as the table has both points and commas in its numbers; "
                           "save it with decimal points and without grouping");
    else
        text_printf(fault, "is not a number");
}

bool row_read(struct span line, int count, double *numbers, char *decimal_mark, struct text *fault)
{
    const bool has_commas = *decimal_mark != ',' && memchr(line.start, ',', line.length);
    struct splitter splitter = split(line, has_commas && commas_separate(line, count));
    if (!*decimal_mark && !find_decimal_mark(splitter, count, decimal_mark, fault)) return false;

    for (int column = 0; column < count; column++) {
        struct span field;
        if (!next_field(&splitter, &field)) {
            text_printf(fault, "%d numbers, but %d legs need %d (E px py pz for each)", column,
                        count / 4, count);
            return false;
        }
        if (!parse_number(field, *decimal_mark ? *decimal_mark : '.', &numbers[column])) {
            explain_bad_field(field, column + 1, fault);
            return false;
        }
    }
    return true;
}
