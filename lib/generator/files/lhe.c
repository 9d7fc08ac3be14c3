/* Les Houches event files, version 3 (arXiv:1405.1067). */
#include "lib/generator/files/files.h"
#include "lib/generator/files/header.h"
#include "lib/generator/files/number.h"
#include "lib/generator/files/record.h"
#include "lib/generator/process/core.h"

#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 1 << 16, LONGEST_PIECE = 512 };

/* Threads write runs of events into pages of their own. */
enum { PAGE_EVENTS = 16, N_PAGES = 64, LONGEST_LINE = 256 };

typedef struct lhe_writer {
    bgme_writer base;
    bgme_generator_sink *sink;
    void *context;
    locale_t plain;
    bool failed;
    int n_jets[BGME_MAX_PROCESSES];
    const bgme_generator *generator;
    const void *events; /* Those in hand. */
    size_t n_events, page_bytes, page_used[N_PAGES];
    char *pages;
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

static void print_weight_group(lhe_writer *w, const bgme_variation *first, int count)
{
    for (const bgme_variation *v = first; v < first + count; v++)
        print(w,
              "<weight id=\"%s\" MUR=\"%.1f\" MUF=\"%.1f\" PDF=\"%d\"> muR=%.1f muF=%.1f member=%d "
              "</weight>\n",
              v->name, v->factors[BGME_MUR], v->factors[BGME_MUF], v->pdf_id, v->factors[BGME_MUR],
              v->factors[BGME_MUF], v->member);
    print(w, "</weightgroup>\n");
}

static void print_attribute(lhe_writer *w, const char *name, const char *text)
{
    print(w, " %s=\"", name);
    for (const char *c = text; *c; c++)
        print(w, "%c", strchr("<>&\"", *c) || *c < ' ' || *c > '~' ? '_' : *c);
    print(w, "\"");
}

static void print_weights(lhe_writer *w, const bgme_generator *g)
{
    const bgme_variations *list = &g->variations;
    if (!list->count) return;
    print(w, "<initrwgt>\n");
    if (list->n_of_scales) {
        print(w, "<weightgroup name=\"scale_variation\" combine=\"envelope\">\n");
        print_weight_group(w, list->items, list->n_of_scales);
    }
    if (list->count > list->n_of_scales) {
        print(w, "<weightgroup");
        print_attribute(w, "name", bgme_pdf_facts_of(g->integrand.pdf)->set);
        print_attribute(w, "combine", bgme_pdf_facts_of(g->integrand.pdf)->error_type);
        print(w, ">\n");
        print_weight_group(w, list->items + list->n_of_scales, list->count - list->n_of_scales);
    }
    print(w, "</initrwgt>\n");
}

static bgme_status begin(bgme_writer *writer, const bgme_generator *g)
{
    lhe_writer *w = (lhe_writer *)writer;
    w->generator = g;
    w->plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    w->page_bytes = (size_t)PAGE_EVENTS * LONGEST_LINE * (BGME_MAX_NODES + 4 + g->variations.count);
    w->pages = malloc(N_PAGES * w->page_bytes);
    if (!w->plain || !w->pages) return BGME_NO_MEMORY();
    bgme_header header;
    const bgme_status status = bgme_header_fill(g, &header);
    if (status == BGME_OK) print_header(w, &header);
    bgme_header_free(&header);
    if (status != BGME_OK) return status;
    print_weights(w, g);

    const bgme_beams b = bgme_beams_of(g);
    const int n_processes = g->integrand.subprocesses.n_processes;
    print(w, "</header>\n<init>\n%d %d %.14e %.14e 0 0 %d %d %d %d\n", b.pdg[0], b.pdg[1],
          b.energy[0], b.energy[1], b.pdf_id[0], b.pdf_id[1], BGME_WEIGHTING_STRATEGY, n_processes);
    for (int i = 0; i < n_processes; i++) {
        const bgme_process_line line = bgme_process_line_of(g, i);
        print(w, "%.10e %.10e %.10e %d\n", line.value, line.error, g->estimate.unit_weight, i + 1);
        w->n_jets[i] = line.n_jets;
    }
    print(w, "<generator name=\"bgme\" version=\"%s\"></generator>\n</init>\n", bgme_version());
    return status_of(w);
}

/* Each of these writes its text and a blank, and returns the end. */

static char *put_integer(char *text, int value, int width)
{
    char digits[BGME_NUMBER_BYTES];
    const int length = (int)(bgme_write_integer(digits, value) - digits);
    for (int i = length; i < width; i++) *text++ = ' ';
    return stpcpy(mempcpy(text, digits, (size_t)length), " ");
}

static char *put_number(char *text, double value, int decimals)
{
    return stpcpy(bgme_write_number(text, value, decimals, true), " ");
}

static char *put_line(char *text, const bgme_line *l)
{
    text = put_integer(put_integer(text, l->pdg, 3), l->status, 2);
    for (int i = 0; i < 4; i++)
        text =
            i < 2 ? put_integer(text, l->mothers[i], 2) : put_integer(text, l->colours[i - 2], 3);
    for (int k = 1; k < 4; k++)
        text = put_number(signbit(l->p[k]) ? text : stpcpy(text, "+"), l->p[k], 14);
    text = put_number(text, l->p[0], 14);
    return put_integer(stpcpy(bgme_write_number(text, l->mass, 15, false), " 0 "), l->spin, 1);
}

/* SCALUP is the factorisation scale, so the other one is given only where it differs. */
static char *put_extras(const bgme_variations *variations, const bgme_event *event, double weight,
                        char *text)
{
    const double *scales = event->flavours.scales;
    if (scales[BGME_MUR] != scales[BGME_MUF]) {
        text = bgme_write_number(stpcpy(text, "<scales muf=\""), scales[BGME_MUF], 10, true);
        text = bgme_write_number(stpcpy(text, "\" mur=\""), scales[BGME_MUR], 10, true);
        text = stpcpy(text, "\"></scales>\n");
    }
    if (!variations->count) return text;
    text = stpcpy(text, "<rwgt>\n");
    for (int i = 0; i < variations->count; i++) {
        text = stpcpy(stpcpy(stpcpy(text, "<wgt id=\""), variations->items[i].name), "\"> ");
        text = stpcpy(put_number(text, weight * event->ratios[i], 10), "</wgt>\n");
    }
    return stpcpy(text, "</rwgt>\n");
}

/* With several processes, a merging shower is told the number of partons, as MadGraph does. */
static char *put_event(const lhe_writer *w, const bgme_event *event, char *text)
{
    const bgme_generator *g = w->generator;
    bgme_record r;
    bgme_record_fill(g, event, true, &r);
    text = stpcpy(text, "<event");
    if (g->integrand.subprocesses.n_processes > 1)
        text = stpcpy(put_integer(stpcpy(text, " npLO=\" "), w->n_jets[r.process - 1], 1),
                      "\" npNLO=\" -1 \"");
    text = put_integer(put_integer(stpcpy(text, ">\n"), r.n_lines, 1), r.process, 1);
    text = put_number(put_number(text, r.weight, 10), event->flavours.scales[BGME_MUF], 10);
    text = put_number(put_number(text, r.alpha, 10), r.alpha_s, 14);
    text[-1] = '\n';
    for (const bgme_line *l = r.lines; l < r.lines + r.n_lines; l++)
        (text = put_line(text, l))[-1] = '\n';
    return stpcpy(put_extras(&g->variations, event, r.weight, text), "</event>\n");
}

static void fill_page(void *writer, size_t page)
{
    lhe_writer *w = writer;
    char *const start = w->pages + page * w->page_bytes, *end = start;
    for (size_t i = page * PAGE_EVENTS; i < (page + 1) * PAGE_EVENTS && i < w->n_events; i++)
        end = put_event(w, bgme_event_at(w->events, &w->generator->variations, i), end);
    w->page_used[page] = (size_t)(end - start);
}

static bgme_status add(bgme_writer *writer, const bgme_generator *g, const void *events,
                       size_t count)
{
    lhe_writer *w = (lhe_writer *)writer;
    if (w->used) flush(w);
    for (size_t done = 0; done < count && !w->failed; done += w->n_events) {
        w->events = bgme_event_at(events, &g->variations, done);
        w->n_events = count - done < (size_t)N_PAGES * PAGE_EVENTS ? count - done
                                                                   : (size_t)N_PAGES * PAGE_EVENTS;
        const size_t n_pages = (w->n_events + PAGE_EVENTS - 1) / PAGE_EVENTS;
        bgme_workers_run(&g->integrand.workers, n_pages, fill_page, w);
        for (size_t page = 0; page < n_pages && !w->failed; page++)
            w->failed =
                w->sink(w->context, w->pages + page * w->page_bytes, w->page_used[page]) != 0;
    }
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
    free(w->pages);
    return status;
}

bgme_status bgme_lhe_write(bgme_generator *g, uint64_t n_events, bgme_generator_sink *sink,
                           void *context)
{
    lhe_writer writer = {.base = {begin, add, end}, .sink = sink, .context = context};
    return bgme_run_generate(g, n_events, &writer.base);
}
