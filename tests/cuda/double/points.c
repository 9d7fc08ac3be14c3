/* The generator's kernels, with the lanes and tiles of a GPU's thread. */
#include "tests/cuda/double/points.h"

#include "lib/generator/phase_space/host.h"

#define BGME_TILE 1
#define BGME_CELL_REALS 1
typedef float real;

#include "lib/core/kernels/scalar.h"

#include "lib/generator/integrand/draw.h"

#include <string.h>

static void draw_grid(void *arguments)
{
    const bgme_job *job = arguments;
    for (uint32_t thread = job->points.count; thread-- > 0;) draw_tile(job, thread, 1);
}

static void finish_grid(void *arguments)
{
    const bgme_job *job = arguments;
    for (size_t thread = job->counts->n_rows; thread-- > 0;) finish_row(job, thread);
}

bool double_launch_points(const char *name, const bgme_job *job, size_t n_blocks,
                          size_t block_threads, CUstream stream)
{
    const bool draws = strcmp(name, BGME_POINT_KERNEL) == 0;
    if (!draws && strcmp(name, BGME_ROW_KERNEL) != 0) return false;
    REQUIRE(block_threads <= BGME_POINT_THREADS && n_blocks * block_threads >= job->points.count);
    const bgme_proposal *q = &job->proposal;
    const bgme_luminosity *l = &job->luminosity;
    const void *const arrays[] = {job->space.externals,
                                  job->space.channels,
                                  job->space.peaks,
                                  q->probabilities,
                                  q->threshold,
                                  q->alias,
                                  q->edges,
                                  q->weights,
                                  l->pdf.knots,
                                  l->pdf.xf,
                                  l->partons,
                                  job->points.weight,
                                  job->points.channel,
                                  job->points.density,
                                  job->points.answers,
                                  job->counts,
                                  job->ids,
                                  job->subprocess,
                                  job->momenta,
                                  job->alpha_s,
                                  job->me2,
                                  job->accepted};
    /* The guard pages see to their lengths. */
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        REQUIRE(!arrays[i] || double_may_use(stream, arrays[i], 1));
    if (draws) double_counts.points += job->points.count;
    double_enqueue(stream, draws ? draw_grid : finish_grid, job, sizeof *job);
    return true;
}
