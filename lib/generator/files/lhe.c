/* Les Houches event files, version 3 (arXiv:1405.1067). */
#include "lib/core/model/particles.h"
#include "lib/generator/files/files.h"
#include "lib/generator/files/record.h"
#include "lib/generator/process/core.h"

#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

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

/* The caller's text stays text: it goes on one line, and neither markup nor bytes beyond ASCII,
 * whose encoding is unknown, pass as they are. */
static void print_element(lhe_writer *w, const char *name, const char *text)
{
    print(w, "  <%s>", name);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '<' || *c == '>' || *c == '&')
            print(w, "&%s;", *c == '<' ? "lt" : *c == '>' ? "gt" : "amp");
        else if (*c > '~')
            print(w, "%%%02X", *c);
        else
            print(w, "%c", *c < ' ' ? ' ' : *c);
    }
    print(w, "</%s>\n", name);
}

/* The fewest digits that give the value back. */
static int digits_of(double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.15g", value);
    return strtod(text, NULL) == value ? 15 : 17;
}

static void print_entry(lhe_writer *w, const bgme_process *handle, const char *start, int code,
                        bgme_parameter parameter)
{
    if (parameter == BGME_ZERO) return;
    const char *name = bgme_parameter_name(parameter);
    const double value = bgme_core_parameter(handle, name);
    print(w, "%s %d %.*g # %s\n", start, code, digits_of(value), value, name);
}

static void print_card(lhe_writer *w, const bgme_process *handle)
{
    if (isnan(bgme_core_parameter(handle, "MZ"))) return;
    static const bgme_parameter inputs[] = {BGME_AEWM1, BGME_GF, BGME_AS};
    const bgme_particles all = bgme_particles_of(BGME_MODEL_SM);
    const bgme_particle *p, *const end = all.items + all.count;
    print(w, "<slha>\nBlock SMINPUTS\n");
    for (int i = 0; i < 3; i++) print_entry(w, handle, "", i + 1, inputs[i]);
    print(w, "Block MASS\n");
    for (p = all.items; p < end; p++) print_entry(w, handle, "", p->pdg, p->mass);
    print(w, "Block YUKAWA\n");
    for (p = all.items; p < end; p++) print_entry(w, handle, "", p->pdg, p->yukawa);
    print(w, "Block WOLFENSTEIN\n");
    for (int i = 0; i < 4; i++) print_entry(w, handle, "", i + 1, BGME_LAMWS + i);
    for (p = all.items; p < end; p++) print_entry(w, handle, "DECAY", p->pdg, p->width);
    print(w, "</slha>\n");
}

static bgme_status begin(bgme_writer *writer, const bgme_generator *g)
{
    lhe_writer *w = (lhe_writer *)writer;
    w->plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!w->plain) return BGME_NO_MEMORY();
    print(w, "<LesHouchesEvents version=\"3.0\">\n<header>\n<bgme>\n");
    print_element(w, "process", g->process);
    print_element(w, "settings", g->settings);
    print_element(w, "options", g->options);
    print(w, "</bgme>\n");
    print_card(w, g->integrand.subprocesses.items[0].handle);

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
