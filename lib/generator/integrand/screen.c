#include "lib/generator/integrand/screen.h"

#include "lib/generator/phase_space/host.h"

#include "lib/core/support/pairs.h"
#include "lib/generator/integrand/integrand.h"
#include "lib/generator/integrand/rows.h"
#include "lib/generator/process/core.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Ten times the bound on the error of a value in single precision. */
#define MARGIN 0.01

/* No value in single precision claims a smaller error, so one that does has been computed twice.
 * Beyond some share of those, as with fast W and Z bosons, the screen costs more than it saves. */
#define LEAST_ERROR 1e-7
#define MOST_RESCUED 0.3
enum { ROWS_TO_JUDGE_BY = 1000 };

/* A pipe would be empty when the screen came to read it. */
static bool names_a_stream(pair p)
{
    if (!bgme_span_is(p.key, "model") && !bgme_span_is(p.key, "param_card")) return false;
    char path[PATH_MAX];
    struct stat file;
    snprintf(path, sizeof path, "%.*s", (int)p.value.length, p.value.start);
    return stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
}

/* Options that say how to compute are followed to the letter. Compiled code has no single
 * precision, and a GPU keeps its points to itself. */
static bool suits(const char *options, const bgme_process *exact)
{
    for (pair p; next_pair(&options, &p) == BGME_OK && p.key.length;)
        if (bgme_span_is(p.key, "precision") || bgme_span_is(p.key, "rescue") || names_a_stream(p))
            return false;
    return !bgme_core_chose(exact, "compile", "on") && bgme_core_chose(exact, "backend", "cpu");
}

bgme_status bgme_screen_open(const char *process, const bgme_settings *settings,
                             const char *options, const bgme_process *exact, bgme_screen *screen)
{
    if (!suits(options, exact)) return BGME_OK;
    char *all = NULL;
    screen->rounding_errors = calloc(settings->block, sizeof *screen->rounding_errors);
    if (!screen->rounding_errors || asprintf(&all, "%s precision=float backend=cpu", options) < 0)
        return BGME_NO_MEMORY();
    const bgme_status status = bgme_subprocesses_plan(process, settings, all, &screen->group);
    free(all);
    if (status != BGME_ERR_LIMIT) return status;
    bgme_screen_free(screen);
    return BGME_OK;
}

void bgme_screen_free(bgme_screen *screen)
{
    bgme_process_destroy(screen->group);
    free(screen->rounding_errors);
    *screen = (bgme_screen){0};
}

/* Whether the exact value would have the same outcome. That is never so for NaN. */
static bool is_settled(const bgme_job *job, size_t row)
{
    const uint64_t id = job->ids[row];
    const double weight = job->points.weight[id - job->points.first_id] * job->me2[row];
    const double ratio = fabs(weight) / job->max_weight, threshold = threshold_of(job, id);
    const double least = (1 - MARGIN) * ratio, most = (1 + MARGIN) * ratio;
    return most < threshold || (least > threshold && most < 1);
}

/* Ranks may differ in this, so it must change no event: spins and colours stay with the screen. */
static bool pays(const bgme_screen *screen)
{
    return screen->n_rescued < MOST_RESCUED * fmax(screen->n_rows, ROWS_TO_JUDGE_BY);
}

bgme_status bgme_screen_rows(bgme_screen *screen, const bgme_job *job, size_t first, size_t *count)
{
    if (!screen->group || job->max_weight == 0 || job->keeps_weights || !pays(screen))
        return BGME_OK;
    bgme_batch batch = bgme_batch_of_rows(job, first, *count);
    batch.rounding_errors = screen->rounding_errors;
    const bgme_status status = bgme_core(bgme_evaluate_batch(screen->group, &batch));
    if (status != BGME_OK && status != BGME_ERR_EVENT) return status;
    screen->n_rows += (double)batch.n_events;
    *count = 0;
    for (size_t i = 0; i < batch.n_events; i++) {
        screen->n_rescued += screen->rounding_errors[i] < LEAST_ERROR;
        if (!is_settled(job, first + i)) swap_rows(job, first + (*count)++, first + i);
    }
    return BGME_OK;
}
