#include "lib/sampling/brems_file.h"

#include "lib/core/support/error.h"
#include "lib/core/support/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS BGME_BLANKS ",;"
#define FAIL_AT(reader, format, ...)                                                               \
    BGME_FAIL(BGME_ERR_FILE, "line %zu: " format, (reader)->line, __VA_ARGS__)

enum { MAX_NODES = 1000 };

typedef struct reader {
    const char *cursor;
    size_t line; /* Of the last word. */
} reader;

/* The next word outside a comment; empty at the end of the text. */
static bgme_span next_word(reader *r)
{
    size_t line = r->line;
    for (const char *c; *(c = r->cursor) && strchr(SEPARATORS "#", *c);) {
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
        r->cursor += *c == '#' ? strcspn(c, "\r\n") : 1;
    }
    if (*r->cursor) r->line = line;
    return bgme_take_until(&r->cursor, SEPARATORS "#");
}

static bgme_status read_header(reader *r, bgme_brems *brems)
{
    int field[3] = {0};
    for (int i = 0; i < 3; i++) {
        const bgme_span word = next_word(r);
        if (!word.length) return FAIL_AT(r, "the file ends after %d of its first three numbers", i);
        if (!bgme_span_to_int(word, &field[i]))
            return FAIL_AT(r,
                           "expected three whole numbers such as '4 32 57', but found '%.*s'; "
                           "a title needs a # in front",
                           BGME_SPAN_ARGS(word));
        if (i > 0 && (field[i] < 2 || field[i] > MAX_NODES))
            return FAIL_AT(r, "an axis has from 2 to %d nodes, not %d", MAX_NODES, field[i]);
    }
    brems->n_fractions = (uint32_t)field[1];
    brems->n_energies = (uint32_t)field[2];
    return BGME_OK;
}

static bgme_status read_number(reader *r, const char *what, double least, double most, double *out)
{
    const bgme_span word = next_word(r);
    if (!word.length) return FAIL_AT(r, "the file ends where %s should follow", what);
    if (!bgme_span_to_double(word, out))
        return FAIL_AT(r, "%s is '%.*s', which is not a number", what, BGME_SPAN_ARGS(word));
    if (*out < least || *out > most)
        return FAIL_AT(r, "%s is %g, which is outside %g to %g", what, *out, least, most);
    return BGME_OK;
}

static bgme_status read_axis(reader *r, const char *what, double least, double most, size_t n_nodes,
                             double *nodes)
{
    for (size_t i = 0; i < n_nodes; i++) {
        const bgme_status status = read_number(r, what, least, most, &nodes[i]);
        if (status != BGME_OK) return status;
        if (i > 0 && nodes[i] <= nodes[i - 1])
            return FAIL_AT(r, "%s must increase, but %g follows %g", what, nodes[i], nodes[i - 1]);
    }
    return BGME_OK;
}

static bgme_status read_row(reader *r, size_t n_values, double *chi, double *largest)
{
    for (size_t i = 0; i < n_values; i++) {
        const bgme_status status = read_number(r, "a cross section", 0, 1e100, &chi[i]);
        if (status != BGME_OK) return status;
        *largest = fmax(*largest, chi[i]);
    }
    return *largest > 0 ? BGME_OK : FAIL_AT(r, "all %zu cross sections are zero", n_values);
}

static bgme_status read_body(reader *r, size_t n_fractions, size_t n_energies, double *fractions)
{
    double *energies = fractions + n_fractions, *chi = energies + n_energies;
    double *largest = chi + n_energies * n_fractions;
    bgme_status status = read_axis(r, "k/T", 0, 1, n_fractions, fractions);
    if (status == BGME_OK && fractions[n_fractions - 1] != 1)
        status = FAIL_AT(r, "the last k/T must be 1, not %g", fractions[n_fractions - 1]);
    if (status == BGME_OK) status = read_axis(r, "ln(T/MeV)", -20, 20, n_energies, energies);
    for (size_t i = 0; status == BGME_OK && i < n_energies; i++)
        status = read_row(r, n_fractions, chi + i * n_fractions, &largest[i]);
    if (status != BGME_OK) return status;
    const bgme_span extra = next_word(r);
    if (!extra.length) return BGME_OK;
    return FAIL_AT(r, "'%.*s' follows the %zu rows that the first line announces",
                   BGME_SPAN_ARGS(extra), n_energies);
}

bgme_status bgme_brems_parse(const char *text, bgme_brems *out)
{
    reader r = {strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text, 1};
    *out = (bgme_brems){0};
    const bgme_status status = read_header(&r, out);
    if (status != BGME_OK) return status;
    double *numbers = calloc(bgme_brems_count(*out), sizeof *numbers);
    if (!numbers) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory");
    out->numbers = numbers;
    return read_body(&r, out->n_fractions, out->n_energies, numbers);
}

bgme_status bgme_brems_read(bgme_span path, bgme_brems *out)
{
    char *text = NULL;
    *out = (bgme_brems){0};
    bgme_status status = bgme_read_text_file(path, 4, &text);
    if (status == BGME_OK) status = bgme_brems_parse(text, out);
    if (status != BGME_OK) bgme_error_prepend("data '%.*s': ", (int)path.length, path.start);
    free(text);
    return status;
}
