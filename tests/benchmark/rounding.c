/* Measures rounding errors against double-double precision, and how well they are estimated.
 *
 * Usage: rounding EVENTS DECADES SQRT_S OPTIONS PROCESS...
 * DECADES is as for draw_singular_events(). */
#include "tests/support/singular.h"

#include <bgme/inspect.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct results {
    double *me2, *estimates;
} results;

static results evaluate(const char *name, const char *options, const char *more, size_t n_events,
                        const double *momenta)
{
    char all[512];
    snprintf(all, sizeof all, "%s %s", options, more);
    const results r = {calloc(n_events, sizeof(double)), calloc(n_events, sizeof(double))};
    bgme_process *process = NULL;
    char rescue[32] = "";
    bgme_status status =
        r.me2 && r.estimates ? bgme_process_create(name, all, &process) : BGME_ERR_MEMORY;
    if (status == BGME_OK)
        status = bgme_process_get_option(process, "rescue", rescue, sizeof rescue);
    const bgme_batch batch = {sizeof batch, n_events, momenta, r.me2,
                              .rounding_errors = rescue[1] == 'n' ? r.estimates : NULL};
    if (status == BGME_OK) status = bgme_evaluate_batch(process, &batch);
    if (status != BGME_OK && status != BGME_ERR_EVENT) {
        fprintf(stderr, "%s\n", bgme_last_error());
        exit(EXIT_FAILURE);
    }
    bgme_process_destroy(process);
    return r;
}

static void print_row(const char *name, const char *options, const char *precision, size_t n_events,
                      const double *momenta, const double *exact)
{
    char unchecked[64];
    snprintf(unchecked, sizeof unchecked, "%s rescue=off", precision);
    const results on = evaluate(name, options, precision, n_events, momenta),
                  off = evaluate(name, options, unchecked, n_events, momenta);
    double worst = 0, worst_off = 0, worst_ratio = 0, log_ratios = 0;
    size_t n_rescued = 0, n_bad = 0, n_kept = 0;
    for (size_t e = 0; e < n_events; e++) {
        n_bad += isnan(on.me2[e]) != 0;
        if (isnan(on.me2[e]) || isnan(exact[e]) || exact[e] == 0) continue;
        const double error = fabs(on.me2[e] / exact[e] - 1);
        worst = fmax(worst, error);
        worst_off = fmax(worst_off, fabs(off.me2[e] / exact[e] - 1));
        n_rescued += on.me2[e] != off.me2[e];
        if (on.me2[e] != off.me2[e] || error == 0) continue;
        n_kept++;
        worst_ratio = fmax(worst_ratio, error / on.estimates[e]);
        log_ratios += log(error / on.estimates[e]);
    }
    printf("%-26s %-16s %9.1e %9.1e %8.3f%% %8zu %9.1e %9.1e\n", name, precision, worst_off, worst,
           100.0 * (double)n_rescued / (double)n_events, n_bad, exp(log_ratios / (double)n_kept),
           worst_ratio);
    for (int i = 0; i < 2; i++) free((i ? on : off).me2), free((i ? on : off).estimates);
}

int main(int argc, char **argv)
{
    if (argc < 6) {
        fprintf(stderr, "Usage: %s EVENTS DECADES SQRT_S OPTIONS PROCESS...\n", argv[0]);
        return EXIT_FAILURE;
    }
    const size_t n_events = strtoul(argv[1], NULL, 10);
    printf("%43s %19s %9s %8s %19s\n%43s %9s %9s %18s %9s %9s\n", "", "largest error", "rescued",
           "bad", "error / estimate", "", "unchecked", "checked", "", "typical", "largest");
    for (int i = 5; i < argc; i++) {
        bgme_process *process = NULL;
        if (bgme_process_create(argv[i], argv[4], &process) != BGME_OK) {
            fprintf(stderr, "%s\n", bgme_last_error());
            return EXIT_FAILURE;
        }
        double *momenta = draw_singular_events(process, strtod(argv[3], NULL),
                                               strtod(argv[2], NULL), 1, n_events);
        const results exact =
            evaluate(argv[i], argv[4], "precision=double-double rescue=off", n_events, momenta);
        print_row(argv[i], argv[4], "precision=double", n_events, momenta, exact.me2);
        print_row(argv[i], argv[4], "precision=float", n_events, momenta, exact.me2);
        free(exact.me2);
        free(exact.estimates);
        free(momenta);
        bgme_process_destroy(process);
    }
    return EXIT_SUCCESS;
}
