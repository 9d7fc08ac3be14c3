#include "lib/generator/integrand/events.h"

#include "lib/generator/phase_space/host.h"

#include "lib/generator/integrand/rows.h"
#include "lib/generator/process/core.h"

#include <string.h>

enum { BATCH = 512 };

/* Events as the first rows of the job, whose points are done with. */
typedef struct slice {
    bgme_integrand *f;
    const bgme_variations *variations;
    void *events;
    size_t count;
    bool has_values; /* Whether the rows have their |M|^2. */
} slice;

static bgme_event *event_of(const slice *s, size_t row)
{
    return bgme_event_at(s->events, s->variations, row);
}

static bgme_status choose_flavours(const slice *s, size_t row)
{
    bgme_event *e = event_of(s, row);
    const bgme_job *job = &s->f->job;
    const bgme_status status =
        bgme_flavours_choose(s->f, e->point.channel, e->point.id, e->point.momenta, &e->flavours);
    if (!job->luminosity.is_left_out) e->point.weight *= e->flavours.luminosity;
    job->ids[row] = e->point.id;
    job->subprocess[row] = externals_of_channel(&job->space, e->point.channel)->index;
    job->alpha_s[row] = e->flavours.alpha_s;
    memcpy(momenta_of_row(job, row), e->point.momenta, job->space.max_legs * sizeof(double[4]));
    return status;
}

static void choose_without_callbacks(void *context, size_t row)
{
    choose_flavours(context, row);
}

static bgme_status choose_spins_and_colours(const slice *s)
{
    int8_t helicities[BATCH * BGME_MAX_LEGS];
    int32_t tags[BATCH * BGME_MAX_LEGS][2];
    bgme_batch batch = bgme_batch_of_rows(&s->f->job, 0, s->count);
    batch.me2 = NULL;
    batch.chosen_helicities = helicities;
    batch.colour_tags = tags[0];
    const bgme_process *group = s->f->screen.group ? s->f->screen.group : s->f->subprocesses.group;
    const bgme_status status = bgme_core(bgme_evaluate_batch(group, &batch));
    const size_t n_legs = s->f->job.space.max_legs;
    for (size_t i = 0; i < s->count && status == BGME_OK; i++) {
        memcpy(event_of(s, i)->helicities, helicities + i * n_legs, n_legs);
        memcpy(event_of(s, i)->colour_tags, tags + i * n_legs, n_legs * sizeof *tags);
    }
    return status;
}

/* The power of alpha_s in |M|^2, or -1 if it has several. */
static int power_of_alpha_s(const bgme_process *handle)
{
    int lowest = 0, highest = 0;
    bgme_process_alpha_s_powers(handle, &lowest, &highest);
    return lowest == highest ? lowest : -1;
}

static double varied_alpha_s(const bgme_event *e, const bgme_variation *v)
{
    return alpha_s_at(&v->table, v->factors[BGME_MUR] * e->flavours.scales[BGME_MUR]);
}

static double luminosity_with(const slice *s, bgme_event *e, const bgme_pdf_table *table,
                              double factor)
{
    densities d;
    look_up(table, &s->f->job.space, e->point.momenta, factor * e->flavours.scales[BGME_MUF], &d);
    return luminosity_of(&d, e->flavours.partons);
}

static void vary(void *context, size_t row)
{
    const slice *s = context;
    bgme_event *e = event_of(s, row);
    const int power = power_of_alpha_s(bgme_class_of_channel(s->f, e->point.channel)->handle);
    const double own = luminosity_with(s, e, &s->f->job.luminosity.pdf, 1);
    for (int i = 0; i < s->variations->count; i++) {
        const bgme_variation *v = &s->variations->items[i];
        e->ratios[i] = luminosity_with(s, e, &v->table, v->factors[BGME_MUF]) / own *
                       (power > 0 ? pow(varied_alpha_s(e, v) / e->flavours.alpha_s, power) : 1);
    }
}

/* Where the powers of alpha_s mix, each other value of it needs the matrix element again. */
static bgme_status vary_mixed_orders(slice *s, int index)
{
    double alpha_s[BATCH], me2[BATCH];
    bool is_mixed[BATCH], is_needed = false;
    for (size_t i = 0; i < s->count; i++) {
        const bgme_event *e = event_of(s, i);
        is_mixed[i] = power_of_alpha_s(bgme_class_of_channel(s->f, e->point.channel)->handle) < 0;
        alpha_s[i] =
            is_mixed[i] ? varied_alpha_s(e, &s->variations->items[index]) : e->flavours.alpha_s;
        is_needed |= alpha_s[i] != e->flavours.alpha_s;
    }
    if (!is_needed) return BGME_OK;
    bgme_batch batch = bgme_batch_of_rows(&s->f->job, 0, s->count);
    const bgme_process *group = s->f->subprocesses.group;
    bgme_status status = s->has_values ? BGME_OK : bgme_core(bgme_evaluate_batch(group, &batch));
    s->has_values = true;
    batch.alpha_s = alpha_s;
    batch.me2 = me2;
    if (status == BGME_OK) status = bgme_core(bgme_evaluate_batch(group, &batch));
    for (size_t i = 0; i < s->count && status == BGME_OK; i++)
        if (is_mixed[i]) event_of(s, i)->ratios[index] *= me2[i] / s->f->job.me2[i];
    return status;
}

static bgme_status fill_slice(slice *s)
{
    bgme_status status = BGME_OK;
    if (s->f->job.luminosity.is_left_out)
        for (size_t row = 0; row < s->count && status == BGME_OK; row++)
            status = choose_flavours(s, row);
    else
        bgme_workers_run(&s->f->workers, s->count, choose_without_callbacks, s);
    if (status == BGME_OK) status = choose_spins_and_colours(s);
    if (status == BGME_OK && s->variations->count)
        bgme_workers_run(&s->f->workers, s->count, vary, s);
    for (int i = 0; i < s->variations->count && status == BGME_OK; i++)
        status = vary_mixed_orders(s, i);
    return status;
}

bgme_status bgme_events_make(bgme_integrand *f, const bgme_variations *variations, void *events)
{
    bgme_status status = BGME_OK;
    for (size_t done = 0; done < f->counts.n_accepted && status == BGME_OK && !f->is_interrupted;) {
        const size_t left = f->counts.n_accepted - done;
        slice s = {f, variations, bgme_event_at(events, variations, done),
                   bgme_pace_begin(&f->event_pace, left < BATCH ? left : BATCH), false};
        for (size_t row = 0; row < s.count; row++)
            event_of(&s, row)->point = f->job.accepted[done++];
        status = fill_slice(&s);
        bgme_pace_end(&f->event_pace, s.count);
        f->is_interrupted = s.count < left && bgme_watch_interrupts(&f->watch);
    }
    return status;
}
