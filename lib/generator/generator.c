/* The public functions. */
#include "lib/generator/phase_space/host.h"

#include "lib/core/support/fpenv.h"
#include "lib/generator/files/files.h"
#include "lib/generator/phase_space/rambo.h"
#include "lib/generator/process/channels.h"
#include "lib/generator/process/core.h"
#include "lib/generator/run/schedule.h"

#include <stdlib.h>
#include <string.h>

const char *bgme_generator_last_error(void)
{
    return bgme_error_message();
}

static bgme_status missing(const char *what)
{
    return BGME_FAIL(BGME_ERR_ARGUMENT, "the %s is NULL", what);
}

static bgme_status leave(bgme_fpenv host, bgme_status status)
{
    bgme_fpenv_leave(host);
    return status;
}

static bgme_status set_up(bgme_generator *g)
{
    if (!g->process || !g->settings || !g->options) return BGME_NO_MEMORY();
    bgme_integrand *f = &g->integrand;
    f->watch = (bgme_watch){.wants_to_stop = bgme_run_wants_to_stop, .context = g};
    bgme_status status = bgme_settings_parse(g->settings, &f->settings);
    if (status == BGME_OK && *f->settings.pdf) status = bgme_pdf_open(f->settings.pdf, &f->pdf);
    if (status == BGME_OK)
        status = bgme_subprocesses_find(g->process, &f->settings, g->options, &f->subprocesses);
    if (status == BGME_OK) status = bgme_space_build(&f->subprocesses, &f->settings, &f->job.space);
    if (status == BGME_OK)
        status = bgme_screen_open(g->process, &f->settings, g->options, f->subprocesses.group,
                                  &f->screen);
    f->job.proposal.seed = f->settings.seed;
    if (status == BGME_OK) status = bgme_vegas_begin(&g->vegas, &f->job.space, &f->job.proposal);
    if (status == BGME_OK) status = bgme_integrand_prepare(f);
    if (status == BGME_OK) status = bgme_variations_list(f, &g->variations);
    g->estimate = (bgme_estimate){0, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    g->points_left = NAN;
    return status == BGME_OK ? bgme_ranks_set(&g->ranks, 0, 1, NULL, NULL) : status;
}

bgme_status bgme_generator_create(const char *process, const char *settings, const char *options,
                                  bgme_generator **out)
{
    if (!out) return missing("pointer for the new generator");
    *out = NULL;
    if (!process) return missing("process string");
    bgme_generator *g = calloc(1, sizeof *g);
    if (!g) return BGME_NO_MEMORY();
    g->process = strdup(process);
    g->settings = strdup(settings ? settings : "");
    g->options = strdup(options ? options : "");
    const bgme_fpenv host = bgme_fpenv_enter();
    const bgme_status status = leave(host, set_up(g));
    if (status == BGME_OK)
        *out = g;
    else
        bgme_generator_destroy(g);
    return status;
}

void bgme_generator_destroy(bgme_generator *generator)
{
    if (!generator) return;
    bgme_integrand_free(&generator->integrand);
    bgme_ranks_free(&generator->ranks);
    bgme_variations_free(&generator->variations);
    bgme_vegas_free(&generator->vegas);
    bgme_schedule_free(&generator->schedule);
    free(generator->process);
    free(generator->settings);
    free(generator->options);
    free(generator);
}

bgme_status bgme_generator_set_monitor(bgme_generator *generator, bgme_generator_monitor *monitor,
                                       void *context)
{
    if (!generator) return missing("generator");
    generator->monitor = monitor;
    generator->monitor_context = context;
    return BGME_OK;
}

static bgme_status set_callbacks(bgme_generator *g, bgme_callbacks callbacks)
{
    if (g->next_block > 0 || g->integrand.is_drawn)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "a cut or scales must be set before the run begins or is loaded");
    g->integrand.callbacks = callbacks;
    g->integrand.job.luminosity.is_left_out = callbacks.cut || callbacks.scales;
    return BGME_OK;
}

bgme_status bgme_generator_set_cut(bgme_generator *generator, bgme_generator_cut *cut,
                                   void *context)
{
    if (!generator) return missing("generator");
    const bgme_callbacks old = generator->integrand.callbacks;
    return set_callbacks(generator, (bgme_callbacks){cut, old.scales, context, old.scales_context});
}

bgme_status bgme_generator_set_scales(bgme_generator *generator, bgme_generator_scales *scales,
                                      void *context)
{
    if (!generator) return missing("generator");
    const bgme_callbacks old = generator->integrand.callbacks;
    return set_callbacks(generator, (bgme_callbacks){old.cut, scales, old.cut_context, context});
}

const bgme_process *bgme_generator_process(const bgme_generator *generator)
{
    return generator ? generator->integrand.subprocesses.group : NULL;
}

bgme_status bgme_generator_save(const bgme_generator *generator, bgme_generator_sink *sink,
                                void *context)
{
    if (!generator || !sink) return missing(generator ? "sink" : "generator");
    const bgme_fpenv host = bgme_fpenv_enter();
    return leave(host, bgme_state_save(generator, sink, context));
}

bgme_status bgme_generator_load(bgme_generator *generator, const void *bytes, size_t size)
{
    if (!generator || !bytes) return missing(generator ? "state" : "generator");
    const bgme_fpenv host = bgme_fpenv_enter();
    return leave(host, bgme_state_load(generator, bytes, size));
}

bgme_status bgme_generator_set_ranks(bgme_generator *generator, int rank, int n_ranks,
                                     bgme_generator_gather *gather, void *context)
{
    if (!generator) return missing("generator");
    if (rank < 0 || rank >= n_ranks)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "there is no rank %d among %d", rank, n_ranks);
    if (n_ranks > 1 && !gather) return missing("gather function");
    return bgme_ranks_set(&generator->ranks, rank, n_ranks, gather, context);
}

bgme_status bgme_generator_integrate(bgme_generator *generator)
{
    if (!generator) return missing("generator");
    const bgme_fpenv host = bgme_fpenv_enter();
    return leave(host, bgme_run_integrate(generator, 0));
}

bgme_status bgme_generator_write_lhe(bgme_generator *generator, uint64_t n_events,
                                     bgme_generator_sink *sink, void *context)
{
    if (!generator || !sink) return missing(generator ? "sink" : "generator");
    const bgme_fpenv host = bgme_fpenv_enter();
    return leave(host, bgme_lhe_write(generator, n_events, sink, context));
}

bgme_status bgme_generator_write_lheh5(bgme_generator *generator, uint64_t n_events,
                                       const char *path)
{
    if (!generator || !path) return missing(generator ? "path" : "generator");
#if HAVE_HDF5
    const bgme_fpenv host = bgme_fpenv_enter();
    return leave(host, bgme_lheh5_write(generator, n_events, path));
#else
    (void)n_events;
    return BGME_FAIL(BGME_ERR_BACKEND, "this bgme was built without HDF5, so it cannot write "
                                       "LHEH5; configure it with -Dhdf5=enabled");
#endif
}

static bgme_status find_result(const bgme_generator *g, const char *name, double *value)
{
    const bgme_integrand *f = &g->integrand;
    size_t n_subprocesses = 0;
    int missing_parton = 0;
    for (size_t i = 0; i < f->subprocesses.classes.count; i++) {
        const bgme_subprocess_class *sub = &f->subprocesses.classes.items[i];
        for (size_t k = 0; k < sub->members.count; k++) {
            const bgme_flavour_choice *member = &sub->members.items[k];
            n_subprocesses += 1 + member->mirrored;
            for (int beam = 0; beam < 2 && f->pdf; beam++)
                if (f->job.space.is_hadron[beam] && !bgme_pdf_has(f->pdf, member->pdg[beam]))
                    missing_parton = abs(member->pdg[beam]);
        }
    }
    const bool is_decay = f->job.space.n_incoming == 1;
    const struct {
        const char *name;
        double value;
    } results[] = {
        {"cross_section_pb", is_decay ? NAN : g->estimate.mean},
        {"error_pb", is_decay ? NAN : g->estimate.error},
        {"width_gev", is_decay ? g->estimate.mean : NAN},
        {"width_error_gev", is_decay ? g->estimate.error : NAN},
        {"tail_index", g->estimate.tail_index},
        {"heavy_tail", bgme_run_has_heavy_tail(g)},
        {"network", f->job.proposal.weights != NULL},
        {"cut_efficiency", g->estimate.cut_efficiency},
        {"unweighting_efficiency", bgme_efficiency_of(&g->estimate) / g->estimate.cut_efficiency},
        {"points", (double)(g->next_block * f->settings.block)},
        {"points_left", g->points_left},
        {"bad_points", g->n_bad},
        {"share_outside_pdf", g->estimate.share_outside_pdf},
        {"parton_missing_in_pdf", missing_parton},
        {"subprocesses", (double)n_subprocesses},
        {"plans", (double)f->subprocesses.classes.count},
        {"channels", f->job.space.n_channels},
        {"stopped", g->stopped},
        {"events", (double)g->n_events},
        {"overweight_events", (double)g->n_overweight},
        {"overweight_share", g->sum_of_excess / g->sum_of_sizes},
        {"largest_weight", g->largest_size},
    };
    const size_t count = sizeof results / sizeof *results;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name, results[i].name) != 0) continue;
        *value = results[i].value;
        return BGME_OK;
    }
    bgme_error_set("unknown result '%.80s'; the results are", name);
    for (size_t i = 0; i < count; i++) bgme_error_append(" %s", results[i].name);
    return BGME_ERR_ARGUMENT;
}

bgme_status bgme_generator_result(const bgme_generator *generator, const char *name, double *value)
{
    if (!value) return missing("pointer for the value");
    *value = NAN;
    if (!generator || !name) return missing(generator ? "name" : "generator");
    const bgme_fpenv host = bgme_fpenv_enter();
    return leave(host, find_result(generator, name, value));
}

bgme_status bgme_generator_rambo(uint64_t seed, uint64_t id, double sqrt_s, int n,
                                 const double *masses, double *momenta, double *weight)
{
    if (!masses || !momenta) return missing(masses ? "array of momenta" : "array of masses");
    if (n < 2 || n > BGME_MAX_LEGS)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "RAMBO takes 2 to %d particles, not %d", BGME_MAX_LEGS,
                         n);
    const bgme_fpenv host = bgme_fpenv_enter();
    double threshold = 0;
    for (int i = 0; i < n; i++) threshold += masses[i] >= 0 ? masses[i] : NAN;
    if (!(sqrt_s > threshold && isfinite(sqrt_s)))
        return leave(host, BGME_FAIL(BGME_ERR_ARGUMENT, "the masses must not be negative, and must "
                                                        "add up to less than sqrt_s"));
    random_stream d = stream_for(seed, id);
    const double volume = rambo(&d, n, sqrt_s, masses, (double(*)[4])momenta);
    if (weight) *weight = volume;
    return leave(host, BGME_OK);
}
