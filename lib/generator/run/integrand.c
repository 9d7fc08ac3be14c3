/* d sigma = f(x1) f(x2) dx1 dx2 |M|^2 dPhi / flux */
#include "lib/generator/run/integrand.h"

#include "lib/generator/phase_space/host.h"

#include "lib/core/support/text.h"
#include "lib/generator/phase_space/point.h"
#include "lib/generator/process/channels.h"
#include "lib/generator/process/core.h"

#include <stdlib.h>
#include <string.h>

#define PB_TIMES_GEV2 0.3893793721e9

/* The GPU that the matrix elements run on, or -1. */
static int device_of(const bgme_process *handle)
{
    char value[BGME_OPTION_SIZE];
    int number = -1;
    if (bgme_core_chose(handle, "backend", "cuda") &&
        bgme_process_get_option(handle, "device", value, sizeof value) == BGME_OK)
        bgme_span_to_int(bgme_span_of(value), &number);
    return number;
}

static bool is_lepton(int pdg)
{
    return abs(pdg) >= 11 && abs(pdg) <= 16;
}

/* Leptons or photons give all their energy to the hard process, so a shower must start from there.
 */
static double default_scale(const bgme_integrand *f)
{
    const int *beams = f->space.externals->pdg;
    const bool colourless =
        (is_lepton(beams[0]) || beams[0] == 22) && (is_lepton(beams[1]) || beams[1] == 22);
    return colourless ? f->settings.sqrt_s : 0;
}

/* |M|^2 is averaged over two helicities of every fermion that is not polarised, but a beam of
 * neutrinos has only one. */
static double neutrino_factor(const bgme_integrand *f)
{
    double factor = 1;
    for (int beam = 0; beam < 2; beam++) {
        const int pdg = f->space.externals->pdg[beam];
        if (is_lepton(pdg) && pdg % 2 == 0 && !bgme_core_polarises(f->subprocesses.group, beam))
            factor *= 2;
    }
    return factor;
}

bgme_status bgme_integrand_prepare(bgme_integrand *f)
{
    if (isnan(f->settings.scale)) f->settings.scale = default_scale(f);
    const size_t n = f->settings.block, event_bytes = f->space.n_legs * sizeof(double[4]);
    bgme_points *p = &f->points;
    *p = (bgme_points){.count = n,
                       .channel = calloc(n, sizeof *p->channel),
                       .weight = calloc(n, sizeof *p->weight),
                       .momenta = calloc(n, event_bytes),
                       .bins = calloc(n, f->space.max_dims)};
    f->point_of_row = calloc(n, sizeof *f->point_of_row);
    f->subprocess = calloc(n, sizeof *f->subprocess);
    f->ids = calloc(n, sizeof *f->ids);
    f->momenta = calloc(n, event_bytes);
    f->alpha_s = calloc(n, sizeof *f->alpha_s);
    f->me2 = calloc(n, sizeof *f->me2);
    if (!p->channel || !p->weight || !p->momenta || !p->bins || !f->point_of_row ||
        !f->subprocess || !f->ids || !f->momenta || !f->alpha_s || !f->me2)
        return BGME_NO_MEMORY();
    const int device = device_of(f->subprocesses.group);
    return device < 0 ? BGME_OK : bgme_device_open(device, &f->space, n, &f->device);
}

void bgme_integrand_free(bgme_integrand *f)
{
    bgme_device_close(f->device);
    bgme_subprocesses_free(&f->subprocesses);
    bgme_space_free(&f->space);
    bgme_pdf_close(f->pdf);
    void *const arrays[] = {
        f->points.channel, f->points.weight, f->points.momenta, f->points.bins, f->point_of_row,
        f->subprocess,     f->ids,           f->momenta,        f->alpha_s,     f->me2};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
}

static const bgme_subprocess_class *class_of(const bgme_integrand *f, size_t row)
{
    const int channel = f->points.channel[f->point_of_row[row]];
    return &f->subprocesses.classes.items[f->space.channels[channel].subprocess];
}

static void collect_rows(bgme_integrand *f)
{
    const size_t stride = 4 * (size_t)f->space.n_legs;
    f->n_rows = 0;
    for (size_t i = 0; i < f->points.count; i++) {
        if (f->points.weight[i] == 0) continue;
        const size_t row = f->n_rows++;
        f->point_of_row[row] = (uint32_t)i;
        f->subprocess[row] = class_of(f, row)->index;
        f->ids[row] = f->points.first_id + i;
        memcpy(f->momenta + row * stride, f->points.momenta + i * stride, stride * sizeof(double));
    }
}

static const double *momentum(const bgme_integrand *f, size_t row, int leg)
{
    return f->momenta + 4 * (row * f->space.n_legs + leg);
}

static bgme_batch batch_of(const bgme_integrand *f, size_t first_row, size_t count)
{
    return (bgme_batch){.size = sizeof(bgme_batch),
                        .n_events = count,
                        .momenta = momentum(f, first_row, 0),
                        .me2 = f->me2 + first_row,
                        .alpha_s = f->pdf ? f->alpha_s + first_row : NULL,
                        .subprocess = f->subprocess + first_row,
                        .event_ids = f->ids + first_row};
}

/* HT is the sum of the outgoing transverse masses. */
static double scale_of(const bgme_integrand *f, const bgme_subprocess_class *sub, size_t row)
{
    if (f->settings.scale > 0) return f->settings.scale;
    double ht = 0;
    for (int leg = 2; leg < f->space.n_legs; leg++)
        ht += sqrt(square(sub->externals.mass[leg]) + pt2_of(momentum(f, row, leg)));
    return ht / 2;
}

typedef struct densities {
    bool hadronic;
    double scale, x[2], xf[2][BGME_PDF_FLAVOURS];
} densities;

/* Also sets the row's alpha_s, if it runs. */
static bgme_status look_up(bgme_integrand *f, const bgme_subprocess_class *sub, size_t row,
                           densities *d)
{
    *d = (densities){.hadronic = f->pdf};
    if (!d->hadronic) return BGME_OK;
    for (int beam = 0; beam < 2; beam++)
        d->x[beam] = 2 * momentum(f, row, beam)[0] / f->space.sqrt_s;
    d->scale = scale_of(f, sub, row);
    return bgme_pdf_evaluate(f->pdf, d->x, d->scale, d->xf, &f->alpha_s[row]);
}

/* Beams and cuts are symmetric, so a mirror image adds as much again. */
static double luminosity(const densities *d, const bgme_flavour_choice *member)
{
    double product = member->mirrored ? 2 : 1;
    for (int beam = 0; beam < 2 && d->hadronic; beam++)
        product *= d->xf[beam][bgme_pdf_column(member->pdg[beam])] / d->x[beam];
    return product;
}

static bgme_status add_luminosities(bgme_integrand *f)
{
    for (size_t row = 0; row < f->n_rows; row++) {
        const bgme_subprocess_class *sub = class_of(f, row);
        densities d;
        const bgme_status status = look_up(f, sub, row, &d);
        if (status != BGME_OK) return status;
        f->n_outside_pdf += f->pdf && !bgme_pdf_covers(f->pdf, fmin(d.x[0], d.x[1]), d.scale);
        double sum = 0;
        for (size_t i = 0; i < sub->members.count; i++)
            sum += luminosity(&d, &sub->members.items[i]);
        f->points.weight[f->point_of_row[row]] *= sum;
    }
    return BGME_OK;
}

static bgme_status add_matrix_elements(bgme_integrand *f)
{
    while (f->n_evaluated < f->n_rows) {
        const size_t count = bgme_pace_begin(&f->value_pace, f->n_rows - f->n_evaluated);
        const bgme_batch batch = batch_of(f, f->n_evaluated, count);
        const bgme_status status = bgme_evaluate_batch(f->subprocesses.group, &batch);
        if (status != BGME_OK && status != BGME_ERR_EVENT) return bgme_core(status);
        bgme_pace_end(&f->value_pace, count);
        f->n_evaluated += count;
        f->is_interrupted = f->n_evaluated < f->n_rows && bgme_watch_interrupts(&f->watch);
        if (f->is_interrupted) return BGME_OK;
    }
    const double to_pb = neutrino_factor(f) * PB_TIMES_GEV2;
    for (size_t row = 0; row < f->n_rows; row++) {
        const double *a = momentum(f, row, 0), *b = momentum(f, row, 1);
        const double flux = 4 * (a[3] * b[0] - a[0] * b[3]);
        double *weight = &f->points.weight[f->point_of_row[row]];
        *weight *= f->me2[row] * to_pb / flux;
        if (isfinite(*weight)) continue;
        *weight = 0;
        f->n_bad++;
    }
    return BGME_OK;
}

bgme_status bgme_integrand_sample(bgme_integrand *f, uint64_t index)
{
    if (f->points.first_id != index * f->points.count) f->n_evaluated = 0;
    f->points.first_id = index * f->points.count;
    f->n_bad = f->n_outside_pdf = 0;
    f->is_interrupted = false;
    bgme_watch_restart(&f->watch);
    bgme_status status = f->device ? bgme_device_draw(f->device, &f->space, &f->points) : BGME_OK;
    if (status != BGME_OK) return status;
    for (size_t i = 0; i < f->points.count && !f->device; i++) draw_point(&f->space, &f->points, i);
    collect_rows(f);
    status = add_luminosities(f);
    return status == BGME_OK ? add_matrix_elements(f) : status;
}

/* In proportion to |luminosity|, which a PDF can make negative; the weight then makes up for it. */
static void choose_member(const bgme_subprocess_class *sub, const densities *d, double u,
                          bgme_event *e)
{
    double sum = 0, sum_of_sizes = 0;
    for (size_t i = 0; i < sub->members.count; i++) {
        sum += luminosity(d, &sub->members.items[i]);
        sum_of_sizes += fabs(luminosity(d, &sub->members.items[i]));
    }
    double left = u * sum_of_sizes, chosen = 0;
    for (size_t i = 0; i < sub->members.count && left >= 0; i++) {
        const double value = luminosity(d, &sub->members.items[i]);
        if (value == 0) continue;
        e->member = (int)i;
        chosen = value;
        left -= fabs(value);
    }
    e->weight *= copysign(sum_of_sizes, chosen) / sum;
}

static bgme_status fill_event(bgme_integrand *f, const bgme_subprocess_class *sub, size_t row,
                              bgme_event *e)
{
    const size_t point = f->point_of_row[row];
    *e = (bgme_event){.channel = f->points.channel[point],
                      .weight = f->points.weight[point],
                      .scale = scale_of(f, sub, row)};
    memcpy(e->momenta, momentum(f, row, 0), f->space.n_legs * sizeof *e->momenta);
    densities d;
    const bgme_status status = look_up(f, sub, row, &d);
    if (status != BGME_OK) return status;
    const philox_block random =
        philox(f->space.seed, f->ids[row], BGME_STREAM_GENERATOR, BGME_UNWEIGHTING_BLOCK);
    choose_member(sub, &d, random.word[2] * 0x1p-32, e);
    e->mirrored = sub->members.items[e->member].mirrored && random.word[3] % 2;
    e->alpha_s = f->pdf ? f->alpha_s[row] : fmax(0, bgme_core_parameter(sub->handle, "aS"));
    return BGME_OK;
}

enum { DETAIL_BATCH = 256 };

static bgme_status fill_events(bgme_integrand *f, size_t first, size_t count, bgme_event *events)
{
    bgme_status status = BGME_OK;
    for (size_t i = 0; i < count && status == BGME_OK; i++)
        status = fill_event(f, class_of(f, first + i), first + i, &events[i]);

    int8_t helicities[DETAIL_BATCH * BGME_MAX_LEGS];
    int32_t tags[DETAIL_BATCH * BGME_MAX_LEGS][2];
    bgme_batch batch = batch_of(f, first, count);
    batch.chosen_helicities = helicities;
    batch.colour_tags = tags[0];
    if (status == BGME_OK) status = bgme_core(bgme_evaluate_batch(f->subprocesses.group, &batch));

    const size_t n_legs = f->space.n_legs;
    for (size_t i = 0; i < count && status == BGME_OK; i++) {
        memcpy(events[i].helicities, helicities + i * n_legs, n_legs);
        memcpy(events[i].colour_tags, tags + i * n_legs, n_legs * sizeof *tags);
    }
    return status;
}

bgme_status bgme_integrand_make_events(bgme_integrand *f, bgme_event *events, size_t *n_events)
{
    collect_rows(f);
    f->n_evaluated = 0;
    bgme_status status = BGME_OK;
    for (*n_events = 0; *n_events < f->n_rows && status == BGME_OK && !f->is_interrupted;) {
        const size_t left = f->n_rows - *n_events;
        const size_t count =
            bgme_pace_begin(&f->event_pace, left < DETAIL_BATCH ? left : DETAIL_BATCH);
        status = fill_events(f, *n_events, count, events + *n_events);
        bgme_pace_end(&f->event_pace, count);
        *n_events += count;
        f->is_interrupted = count < left && bgme_watch_interrupts(&f->watch);
    }
    return status;
}
