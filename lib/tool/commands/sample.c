/* bgme sample: a histogram of the secondaries of an electromagnetic model. */
#include "lib/tool/bench/histogram.h"
#include "lib/tool/commands/command.h"
#include "lib/tool/support/output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BINS = 1 << 20 };

static const char *const quantities[] = {"energy", "secondary-cosine", "scattered-cosine"};

static enum quantity quantity_argument(const struct arguments *arguments)
{
    const char *name = flag_text(arguments, "of");
    for (enum quantity q = SECONDARY_ENERGY; q <= SCATTERED_COSINE; q++)
        if (!name || strcmp(name, quantities[q]) == 0) return q;
    usage_error(arguments, "--of takes %s, %s or %s, not '%s'", quantities[0], quantities[1],
                quantities[2], name);
}

/* `exact` and `drawn` are the probabilities of the bins, or NULL. */
static void describe(struct text *text, const char *model, const struct histogram *h,
                     const double *exact, const double *drawn)
{
    text_printf(text, "# model: %s\n# energy: %.17g\n# of: %s\n", model, h->energy,
                quantities[h->quantity]);
    text_printf(text, "# draws: %" PRIu64 "\n", h->n_draws);
    if (h->n_draws) text_printf(text, "# trials: %.4f\n", (double)h->n_trials / (double)h->n_draws);
    const struct chi_square test = exact ? histogram_test(h, exact) : (struct chi_square){0};
    if (test.degrees)
        text_printf(text, "# chi2: %.1f\n# degrees: %d\n# p: %.3g\n", test.value, test.degrees,
                    test.p);
    text_printf(text, "# from to count%s\n", exact ? " exact tabulated" : "");
    for (size_t i = 0; i < h->n_bins; i++) {
        text_printf(text, "%.12g %.12g %" PRIu64, h->edges[i], h->edges[i + 1], h->counts[i]);
        if (exact) text_printf(text, " %.12g %.12g", exact[i], drawn[i]);
        text_printf(text, "\n");
    }
}

static enum exit_status run(const struct arguments *arguments)
{
    const char *model = arguments->operand, *options = flag_text(arguments, "options");
    if (!model) usage_error(arguments, "name a model: compton, moller, bhabha or seltzer-berger");
    if (!flag_text(arguments, "energy")) usage_error(arguments, "give the primary's --energy");
    const uint64_t n_draws = flag_integer(arguments, "draws", 0, MAX_DRAWS, 1000000);
    struct histogram h = {.quantity = quantity_argument(arguments),
                          .energy = flag_number(arguments, "energy", 0),
                          .n_bins = flag_integer(arguments, "bins", 1, MAX_BINS, 100)};

    bgme_sampler *sampler = NULL, *reference = NULL;
    double *exact = NULL, *drawn = NULL;
    struct output output;
    bool ok = output_open(&output, flag_text(arguments, "output")) &&
              open_sampler(model, options, NULL, &sampler) && histogram_fill(&h, sampler, n_draws);
    if (ok && h.quantity == SECONDARY_ENERGY) {
        exact = resize(NULL, h.n_bins, sizeof *exact);
        drawn = resize(NULL, h.n_bins, sizeof *drawn);
        ok = open_sampler(model, options, "method=rejection backend=cpu", &reference) &&
             histogram_predict(&h, reference, exact) && histogram_predict(&h, sampler, drawn);
    }
    struct text text = {0};
    if (ok) describe(&text, model, &h, exact, drawn);
    ok = output_close(&output, ok && output_write(&output, text_span(&text)));

    text_free(&text);
    free(exact);
    free(drawn);
    histogram_free(&h);
    bgme_sampler_destroy(sampler);
    bgme_sampler_destroy(reference);
    return ok ? STATUS_OK : STATUS_FAILED;
}

const struct command sample_command = {
    .name = "sample",
    .summary = "draw secondaries from a model, and write a histogram",
    .synopsis = "[FLAG...] --energy GEV MODEL",
    .description =
        "Draw from compton, moller, bhabha or seltzer-berger, and write a line for each\n"
        "bin: edges, count and, for energies, the exact and the tabulated probability.\n",
    .flags =
        (const struct flag[]){
            {.name = "energy", .value = "GEV", .help = "the primary's kinetic energy"},
            {.name = "options",
             .value = "O",
             .help = "sampler options, such as \"method=cdf cut=1e-5 seed=7\";\n"
                     "seltzer-berger needs data=FILE"},
            {.name = "of",
             .value = "WHAT",
             .help = "energy (the secondary's; default), secondary-cosine\nor scattered-cosine"},
            {.name = "draws", .value = "N", .help = "how many (default: 1000000)"},
            {.name = "bins", .value = "N", .help = "of the histogram (default: 100)"},
            {.name = "output",
             .letter = 'o',
             .value = "FILE",
             .help = "where to write (default: standard output)"},
            {0},
        },
    .run = run,
};
