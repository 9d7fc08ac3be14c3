/* Les Houches event files, version 3 (arXiv:1405.1067). */
#include "lib/generator/files/files.h"
#include "lib/generator/files/header.h"
#include "lib/generator/files/record.h"
#include "lib/generator/process/core.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>

enum { BUFFER_BYTES = 1 << 16, LONGEST_PIECE = 512 };

typedef struct lhe_writer {
    bgme_writer base;
    bgme_generator_sink *sink;
    void *context;
    locale_t plain;
    bool failed;
    size_t used;
    char buffer[BUFFER_BYTES];
} lhe_writer;

static void flush(lhe_writer *w)
{
    w->failed = w->failed || w->sink(w->context, w->buffer, w->used) != 0;
    w->used = 0;
}

__attribute__((format(printf, 2, 3))) static void print(lhe_writer *w, const char *format, ...)
{
    if (w->used + LONGEST_PIECE > BUFFER_BYTES) flush(w);
    const locale_t hosts = uselocale(w->plain);
    va_list values;
    va_start(values, format);
    w->used += vsnprintf(w->buffer + w->used, LONGEST_PIECE, format, values);
    va_end(values);
    uselocale(hosts);
}

static bgme_status status_of(const lhe_writer *w)
{
    return w->failed ? BGME_FAIL(BGME_ERR_FILE, "the events could not be written") : BGME_OK;
}

static void print_escaped(lhe_writer *w, const char *text)
{
    for (const char *c = text; *c; c++)
        if (*c == '<' || *c == '>' || *c == '&')
            print(w, "&%s;", *c == '<' ? "lt" : *c == '>' ? "gt" : "amp");
        else
            print(w, "%c", *c);
}

static void print_header(lhe_writer *w, const bgme_header *header)
{
    static const char *const elements[BGME_HEADER_CARD] = {"process", "settings", "options",
                                                           "parameters"};
    print(w, "<LesHouchesEvents version=\"3.0\">\n<header>\n<bgme>\n");
    for (int i = 0; i < BGME_HEADER_CARD; i++) {
        print(w, "  <%s>", elements[i]);
        print_escaped(w, header->text[i]);
        print(w, "</%s>\n", elements[i]);
    }
    print(w, "</bgme>\n");
    if (!*header->text[BGME_HEADER_CARD]) return;
    print(w, "<slha>\n");
    print_escaped(w, header->text[BGME_HEADER_CARD]);
    print(w, "</slha>\n");
}

static bgme_status begin(bgme_writer *writer, const bgme_generator *g)
{
    lhe_writer *w = (lhe_writer *)writer;
    w->plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!w->plain) return BGME_NO_MEMORY();
    bgme_header header;
    const bgme_status status = bgme_header_fill(g, &header);
    if (status == BGME_OK) print_header(w, &header);
    bgme_header_free(&header);
    if (status != BGME_OK) return status;

    const bgme_beams b = bgme_beams_of(g);
    print(w, "</header>\n<init>\n%d %d %.14e %.14e 0 0 %d %d %d 1\n", b.pdg[0], b.pdg[1],
          b.energy[0], b.energy[1], b.pdf_id, b.pdf_id, BGME_WEIGHTING_STRATEGY);
    print(w, "%.10e %.10e %.10e 1\n", g->estimate.mean, g->estimate.error, g->estimate.unit_weight);
    print(w, "<generator name=\"bgme\" version=\"%s\"></generator>\n</init>\n", bgme_version());
    return status_of(w);
}

static bgme_status add(bgme_writer *writer, const bgme_generator *g, const bgme_event *event)
{
    lhe_writer *w = (lhe_writer *)writer;
    bgme_record r;
    bgme_record_fill(g, event, true, &r);
    print(w, "<event>\n%d 1 %.10e %.10e %.10e %.14e\n", r.n_lines, r.weight, event->scale, r.alpha,
          event->alpha_s);
    for (const bgme_line *l = r.lines; l < r.lines + r.n_lines; l++)
        print(w, "%3d %2d %2d %2d %3d %3d %+.14e %+.14e %+.14e %.14e %.15g 0 %d\n", l->pdg,
              l->status, l->mothers[0], l->mothers[1], l->colours[0], l->colours[1], l->p[1],
              l->p[2], l->p[3], l->p[0], l->mass, l->spin);
    print(w, "</event>\n");
    return status_of(w);
}

static bgme_status end(bgme_writer *writer, bgme_status status)
{
    lhe_writer *w = (lhe_writer *)writer;
    if (status == BGME_OK) {
        print(w, "</LesHouchesEvents>\n");
        flush(w);
        status = status_of(w);
    }
    if (w->plain) freelocale(w->plain);
    return status;
}

bgme_status bgme_lhe_write(bgme_generator *g, uint64_t n_events, bgme_generator_sink *sink,
                           void *context)
{
    lhe_writer writer = {.base = {begin, add, end}, .sink = sink, .context = context};
    return bgme_run_generate(g, n_events, &writer.base);
}
