#define BGME_KERNEL static inline
#include "lib/sampling/models.h"

#include "lib/core/support/error.h"
#include "lib/sampling/brems_file.h"
#include "lib/sampling/kernels/spectra.h"

#include <stdlib.h>

/* In GeV. Beyond these the models mean nothing, and doubles begin to run out. */
static const double least_energy = 1e-12, greatest_energy = 1e6;

enum { ROWS_PER_DECADE = 16, LEAST_ROWS = 17 };

/* A spectrum changes fastest just above its threshold, so rows are this much closer there. */
enum { CROWDING_AT_THRESHOLD = 8 };

/* One model at one energy. Its variable is y = ln(1 + excess) / ln(1 + reach), from 0 to 1. */
typedef struct spectrum {
    const bgme_source *source;
    double energy, reach, log_reach;
    interval brems_row;
} spectrum;

static spectrum spectrum_at(const bgme_source *source, double energy)
{
    const reach_law law = reach_law_of(source);
    spectrum s = {.source = source, .energy = energy};
    s.reach = fmax(law.slope * energy + law.offset, 0);
    s.log_reach = log1p(s.reach);
    if (source->model == BGME_SELTZER_BERGER) s.brems_row = brems_row(source->brems, energy);
    return s;
}

/* dsigma/dy, up to a factor that depends on the energy. */
static double density_at(const spectrum *s, double y)
{
    if (s->reach < 1e-14 && s->source->model != BGME_COMPTON) return 1; /* At threshold. */
    const double excess = expm1(y * s->log_reach), e = 1 / (1 + excess);
    const double x = s->source->cut / s->energy * (1 + excess);
    switch (s->source->model) {
    case BGME_COMPTON: return (1 + e * e) * compton_shape(excess, s->reach);
    case BGME_MOLLER: return e * moller_shape(moller_g(s->energy), x);
    case BGME_BHABHA: return e * bhabha_shape(bhabha_terms_at(s->energy), x);
    default: return brems_shape(s->source->brems, s->brems_row, x);
    }
}

/* A bgme_sampler_density whose context is the spectrum of the last call. */
static double tabulated_density(double y, double energy, void *context)
{
    spectrum *s = context;
    if (energy != s->energy) *s = spectrum_at(s->source, energy);
    return density_at(s, y);
}

static bgme_status find_model(const char *name, int *model, bgme_origin *origin)
{
    static const char *const names[] = {"compton", "moller", "bhabha", "seltzer-berger"};
    static const bgme_origin origins[] = {BGME_FROM_PHOTON_MODEL, BGME_FROM_COLLISION_MODEL,
                                          BGME_FROM_COLLISION_MODEL, BGME_FROM_DATA_MODEL};
    for (*model = 0; *model < BGME_PLAIN_TABLE; ++*model) {
        *origin = origins[*model];
        if (bgme_span_is(bgme_span_of(name), names[*model])) return BGME_OK;
    }
    bgme_error_set("unknown model '%.80s'; the models are", name);
    for (int i = 0; i < BGME_PLAIN_TABLE; i++) bgme_error_append(" %s", names[i]);
    return BGME_ERR_PROCESS;
}

/* Gives the ends of the energy axis their defaults, and checks that the model covers them. */
static bgme_status settle_range(const bgme_source *source, bgme_sampler_settings *settings)
{
    double least = least_energy, most = greatest_energy;
    if (!(source->cut >= least && source->cut <= most))
        return BGME_FAIL(BGME_ERR_OPTION, "cut is %g; it takes %g to %g GeV", source->cut, least,
                         most);
    if (source->model != BGME_COMPTON) least = source->cut / greatest_share(source->model);
    if (source->model == BGME_SELTZER_BERGER) {
        /* Files round their logarithms: 9.2103 stands for 10 GeV. */
        const double *log_mev = source->brems.numbers + source->brems.n_fractions, slack = 1e-4;
        least = fmax(least, 1e-3 * exp(log_mev[0] - slack));
        most = 1e-3 * exp(log_mev[source->brems.n_energies - 1] + slack);
    }
    if (isnan(settings->energy_min))
        settings->energy_min = source->model == BGME_COMPTON ? 1e-7 : least;
    if (isnan(settings->energy_max)) settings->energy_max = fmin(most, 100);
    if (least <= settings->energy_min && settings->energy_min < settings->energy_max &&
        settings->energy_max <= most)
        return BGME_OK;
    return BGME_FAIL(BGME_ERR_OPTION,
                     "energy_min=%g and energy_max=%g must make a range within %g to %g GeV, "
                     "which is what this model%s covers",
                     settings->energy_min, settings->energy_max, least, most,
                     source->model == BGME_COMPTON ? "" : ", with this cut,");
}

static size_t count_rows(const bgme_sampler_settings *settings)
{
    if (settings->energies) return (size_t)settings->energies;
    const double decades =
        log10(1 + (settings->energy_max / settings->energy_min - 1) * settings->crowding);
    return (size_t)fmax(1 + round(ROWS_PER_DECADE * decades), LEAST_ROWS);
}

bgme_status bgme_secondaries_build(const char *name, const char *options,
                                   bgme_sampler_settings *settings, bgme_tabulation *table)
{
    bgme_source *source = &table->source;
    bgme_origin origin;
    bgme_status status = find_model(name, &source->model, &origin);
    if (status == BGME_OK) status = bgme_sampler_settings_parse(options, origin, settings);
    if (status != BGME_OK) return status;

    source->cut = settings->cut;
    settings->values = BGME_VALUES_WITHIN_BINS;
    if (source->model != BGME_COMPTON) settings->crowding = CROWDING_AT_THRESHOLD;
    if (source->model == BGME_SELTZER_BERGER && !settings->data.length)
        return BGME_FAIL(BGME_ERR_OPTION, "seltzer-berger needs data=FILE, an element's table from "
                                          "Geant4, such as $G4LEDATA/brem_SB/br29 for copper");
    if (settings->data.length) status = bgme_brems_read(settings->data, &source->brems);
    if (status == BGME_OK) status = settle_range(source, settings);
    if (status == BGME_OK) status = bgme_tabulation_set_axis(table, settings, count_rows(settings));
    if (status != BGME_OK || source->method == BGME_REJECTION) return status;

    spectrum last = {.source = source, .energy = NAN};
    const bgme_rows rows = {.density = tabulated_density, .context = &last};
    return bgme_tabulation_fill(table, settings, (size_t)settings->bins + 1, NULL, rows);
}

void bgme_secondaries_range(const bgme_source *source, double energy, double *lowest,
                            double *highest)
{
    const double reach = spectrum_at(source, energy).reach;
    const bool photon = source->model == BGME_COMPTON;
    *lowest = photon ? 0 : source->cut;
    *highest = photon ? energy / (1 + reach) * reach : greatest_share(source->model) * energy;
}

/* The y of a secondary's energy, clamped to [0, 1]. */
static double variable_of(const spectrum *s, double value)
{
    double lowest, highest;
    bgme_secondaries_range(s->source, s->energy, &lowest, &highest);
    if (value <= lowest || value >= highest) return value > lowest;
    const bool photon = s->source->model == BGME_COMPTON;
    const double excess = photon ? value / (s->energy - value) : (value - lowest) / lowest;
    return fmin(log1p(excess) / s->log_reach, 1);
}

/* Gauss-Legendre with two points. */
static double integral(const spectrum *s, double from, double to)
{
    const double middle = (from + to) / 2, half = (to - from) / 2, offset = half / sqrt(3);
    return half * (density_at(s, middle - offset) + density_at(s, middle + offset));
}

static bgme_status exact_cdf(const spectrum *s, size_t n_values, const double *values,
                             double *probability)
{
    enum { PANELS = 1 << 14 };
    double *up_to = calloc(PANELS + 1, sizeof *up_to);
    if (!up_to) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory");
    for (int i = 0; i < PANELS; i++)
        up_to[i + 1] = up_to[i] + integral(s, (double)i / PANELS, (double)(i + 1) / PANELS);
    const double total = up_to[PANELS];
    for (size_t i = 0; i < n_values; i++) {
        const double y = variable_of(s, values[i]);
        const int panel = (int)(y * PANELS);
        probability[i] = (up_to[panel] + integral(s, (double)panel / PANELS, y)) / total;
    }
    free(up_to);
    if (total > 0) return BGME_OK;
    return BGME_FAIL(BGME_ERR_ARGUMENT, "at the energy %g the data vanish above the cut",
                     s->energy);
}

bgme_status bgme_secondaries_cdf(const bgme_tabulation *table, double energy, size_t n_values,
                                 const double *values, double *probability)
{
    const spectrum s = spectrum_at(&table->source, energy);
    if (table->source.method == BGME_REJECTION) return exact_cdf(&s, n_values, values, probability);
    for (size_t i = 0; i < n_values; i++)
        probability[i] = bgme_tabulation_cdf(table, energy, variable_of(&s, values[i]));
    return BGME_OK;
}
