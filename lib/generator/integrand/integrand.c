#include "lib/generator/integrand/integrand.h"

#include "lib/generator/phase_space/host.h"

#include "lib/generator/integrand/flavours.h"
#include "lib/generator/integrand/rows.h"
#include "lib/generator/process/channels.h"
#include "lib/generator/process/core.h"
#include "lib/generator/process/externals.h"
#include "lib/generator/process/pdf_table.h"
#include "lib/generator/sampler/vegas.h"

#define PB_TIMES_GEV2 0.3893793721e9

enum { CHUNK_POINTS = 64 }; /* That a thread takes at a time. */

/* Leptons or photons give all their energy to the hard process, and so does a decay. A shower must
 * then start from there. */
static bgme_scale default_scale(const bgme_space *space)
{
    const int *beams = space->externals->pdg;
    const bool colourless = (bgme_is_lepton(beams[0]) || beams[0] == 22) &&
                            (bgme_is_lepton(beams[1]) || beams[1] == 22);
    return colourless || space->n_incoming == 1 ? (bgme_scale){BGME_FIXED_SCALE, space->sqrt_s}
                                                : (bgme_scale){BGME_HALF_HT, 0};
}

/* |M|^2 is averaged over two helicities of every fermion that is not polarised, but a beam of
 * neutrinos has only one. */
static double unit_of(const bgme_integrand *f)
{
    if (f->job.space.n_incoming == 1) return 1;
    double factor = PB_TIMES_GEV2;
    for (int beam = 0; beam < 2; beam++) {
        const int pdg = f->job.space.externals->pdg[beam];
        if (bgme_is_lepton(pdg) && pdg % 2 == 0 &&
            !bgme_core_polarises(f->subprocesses.group, beam))
            factor *= 2;
    }
    return factor;
}

static bgme_partons partons_of(const bgme_integrand *f, const int *pdg, int member, bool mirrored)
{
    bgme_partons partons = {{0, 0}, mirrored, member};
    for (int leg = 0; leg < 2; leg++) {
        const bool from_antiproton =
            f->settings.antiproton && (leg ^ mirrored) == f->job.space.is_hadron[1];
        if (f->job.space.is_hadron[leg])
            partons.column[leg] = (uint8_t)bgme_pdf_column(from_antiproton ? -pdg[leg] : pdg[leg]);
    }
    return partons;
}

static bgme_status list_partons(bgme_integrand *f)
{
    bgme_luminosity *l = &f->job.luminosity;
    l->partons = calloc(bgme_process_subprocess_count(f->subprocesses.group), sizeof *l->partons);
    if (!l->partons) return BGME_NO_MEMORY();
    for (size_t i = 0; i < f->subprocesses.classes.count; i++) {
        const bgme_subprocess_class *sub = &f->subprocesses.classes.items[i];
        bgme_externals *o = &f->job.space.externals[i];
        o->first_partons = l->n_partons;
        for (int k = 0; k < (int)sub->members.count; k++)
            for (int mirrored = 0; mirrored <= sub->members.items[k].mirrored; mirrored++)
                l->partons[l->n_partons++] = partons_of(f, sub->members.items[k].pdg, k, mirrored);
        o->n_partons = l->n_partons - o->first_partons;
    }
    return BGME_OK;
}

bgme_status bgme_integrand_prepare(bgme_integrand *f)
{
    bgme_job *job = &f->job;
    bgme_luminosity *l = &job->luminosity;
    for (int i = 0; i < 2; i++) {
        if (f->settings.scales[i].kind == BGME_DEFAULT_SCALE)
            f->settings.scales[i] = default_scale(&job->space);
        l->scales[i] = f->settings.scales[i];
        l->factors[i] = f->settings.factors[i];
    }
    l->unit = unit_of(f);
    bgme_status status = list_partons(f);
    if (status == BGME_OK && f->pdf) status = bgme_pdf_table_fill(f->pdf, &l->pdf);
    if (status != BGME_OK) return status;

    const size_t n = job->points.count = (uint32_t)f->settings.block;
    job->counts = &f->counts;
    job->points.weight = calloc(n, sizeof *job->points.weight);
    job->points.channel = calloc(n, sizeof *job->points.channel);
    job->ids = calloc(n, sizeof *job->ids);
    job->subprocess = calloc(n, sizeof *job->subprocess);
    job->momenta = calloc(n, job->space.max_legs * sizeof(double[4]));
    job->alpha_s = calloc(n, sizeof *job->alpha_s);
    job->me2 = calloc(n, sizeof *job->me2);
    job->accepted = calloc(n, sizeof *job->accepted);
    if (!job->points.weight || !job->points.channel || !job->ids || !job->subprocess ||
        !job->momenta || !job->alpha_s || !job->me2 || !job->accepted)
        return BGME_NO_MEMORY();
    const bgme_process *group = f->subprocesses.group;
    f->alpha = fmax(0, 1 / bgme_core_parameter(group, "aEWM1"));
    f->alpha_s = fmax(0, bgme_core_parameter(group, "aS"));
    f->workers = bgme_workers_for(group);
    return bgme_core_chose(group, "backend", "cuda")
               ? bgme_device_open(bgme_core_number(group, "device", 0), &f->device)
               : BGME_OK;
}

void bgme_integrand_forget_answers(bgme_integrand *f)
{
    free(f->job.points.density);
    free(f->job.points.answers);
    f->job.points.density = f->job.points.answers = NULL;
}

bgme_status bgme_integrand_keep_answers(bgme_integrand *f)
{
    bgme_points *points = &f->job.points;
    if (points->answers) return BGME_OK;
    points->density = calloc(points->count, sizeof(float));
    points->answers = calloc(points->count, f->job.space.max_steps * sizeof(float));
    if (points->density && points->answers) return BGME_OK;
    bgme_integrand_forget_answers(f);
    return BGME_NO_MEMORY();
}

void bgme_integrand_free(bgme_integrand *f)
{
    bgme_job *job = &f->job;
    bgme_device_close(f->device);
    bgme_subprocesses_free(&f->subprocesses);
    bgme_screen_free(&f->screen);
    bgme_space_free(&job->space);
    bgme_proposal_free(&job->proposal);
    bgme_pdf_table_free(&job->luminosity.pdf);
    bgme_pdf_close(f->pdf);
    bgme_integrand_forget_answers(f);
    void *const arrays[] = {job->luminosity.partons,
                            job->points.weight,
                            job->points.channel,
                            job->ids,
                            job->subprocess,
                            job->momenta,
                            job->alpha_s,
                            job->me2,
                            job->accepted};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
}

bgme_batch bgme_batch_of_rows(const bgme_job *job, size_t first_row, size_t count)
{
    return (bgme_batch){.size = sizeof(bgme_batch),
                        .n_events = count,
                        .momenta = momenta_of_row(job, first_row),
                        .me2 = job->me2 + first_row,
                        .alpha_s = job->luminosity.pdf.knots ? job->alpha_s + first_row : NULL,
                        .subprocess = job->subprocess + first_row,
                        .event_ids = job->ids + first_row};
}

static void draw_chunk(void *integrand, size_t chunk)
{
    const bgme_integrand *f = integrand;
    const uint32_t first = (uint32_t)chunk * CHUNK_POINTS, count = f->job.points.count;
    f->workers.draw(&f->job, first, count - first < CHUNK_POINTS ? count : first + CHUNK_POINTS);
}

/* A row that the cut rejects gives its place to the last. */
static bgme_status ask_callbacks(bgme_integrand *f)
{
    bgme_job *job = &f->job;
    for (size_t row = f->counts.n_rows; row-- > 0;) {
        const size_t point = job->ids[row] - job->points.first_id;
        bgme_flavours chosen;
        const bgme_status status =
            bgme_flavours_choose(f, job->points.channel[point], job->ids[row],
                                 (double(*)[4])momenta_of_row(job, row), &chosen);
        if (status != BGME_OK) return status;
        job->points.weight[point] *= chosen.luminosity;
        job->alpha_s[row] = chosen.alpha_s;
        f->counts.n_outside_pdf += chosen.luminosity != 0 && chosen.is_extrapolated;
        if (chosen.luminosity == 0) swap_rows(job, row, --f->counts.n_rows);
    }
    return BGME_OK;
}

/* Callbacks need the points on the host. */
static bgme_device *device_in_use(const bgme_integrand *f)
{
    return f->job.luminosity.is_left_out ? NULL : f->device;
}

static bgme_status draw(bgme_integrand *f)
{
    f->counts = (bgme_counts){0};
    f->n_evaluated = 0;
    if (device_in_use(f)) return bgme_device_draw(f->device, &f->job, f->proposal_has_changed);
    bgme_workers_run(&f->workers, (f->job.points.count + CHUNK_POINTS - 1) / CHUNK_POINTS,
                     draw_chunk, f);
    return f->job.luminosity.is_left_out ? ask_callbacks(f) : BGME_OK;
}

static bgme_status evaluate_rows(bgme_integrand *f, size_t first, size_t count)
{
    const bgme_process *group = f->subprocesses.group;
    if (device_in_use(f)) return bgme_device_evaluate(f->device, group, first, count);
    const bgme_status status = bgme_screen_rows(&f->screen, &f->job, first, &count);
    const bgme_batch batch = bgme_batch_of_rows(&f->job, first, count);
    return status == BGME_OK ? bgme_core(bgme_evaluate_batch(group, &batch)) : status;
}

static bgme_status evaluate(bgme_integrand *f)
{
    while (f->n_evaluated < f->counts.n_rows && !f->is_interrupted) {
        const size_t count = bgme_pace_begin(&f->value_pace, f->counts.n_rows - f->n_evaluated);
        const bgme_status status = evaluate_rows(f, f->n_evaluated, count);
        if (status != BGME_OK && status != BGME_ERR_EVENT) return status;
        bgme_pace_end(&f->value_pace, count);
        f->n_evaluated += count;
        f->is_interrupted = f->n_evaluated < f->counts.n_rows && bgme_watch_interrupts(&f->watch);
    }
    return BGME_OK;
}

static int by_id(const void *first, const void *second)
{
    const bgme_accepted *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

bgme_status bgme_integrand_sample(bgme_integrand *f, uint64_t index)
{
    bgme_job *job = &f->job;
    const uint64_t first_id = index * job->points.count;
    const bool is_kept =
        f->is_drawn && !f->proposal_has_changed && job->points.first_id == first_id;
    job->points.first_id = first_id;
    f->is_interrupted = f->is_drawn = false;
    bgme_watch_restart(&f->watch);
    bgme_status status = is_kept ? BGME_OK : draw(f);
    if (status != BGME_OK) return status;
    f->proposal_has_changed = false;
    status = evaluate(f);
    f->is_drawn = f->is_interrupted;
    if (status != BGME_OK || f->is_interrupted) return status;
    if (device_in_use(f))
        status = bgme_device_finish(f->device, job);
    else
        for (size_t row = 0; row < f->counts.n_rows; row++) finish_row(job, row);
    if (status == BGME_OK) qsort(job->accepted, f->counts.n_accepted, sizeof *job->accepted, by_id);
    return status;
}
