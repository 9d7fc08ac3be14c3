#include "tests/cuda/double/points.h"

#include "lib/generator/phase_space/host.h"

#include "lib/generator/phase_space/point.h"

static void run_grid(void *arguments)
{
    const bgme_point_launch *launch = arguments;
    for (size_t thread = launch->points.count; thread-- > 0;)
        draw_point(&launch->space, &launch->points, thread);
}

void double_launch_points(const bgme_point_launch *launch, size_t n_blocks, size_t block_threads,
                          CUstream stream)
{
    const bgme_space *s = &launch->space;
    const bgme_points *p = &launch->points;
    REQUIRE(block_threads <= BGME_POINT_THREADS && n_blocks * block_threads >= p->count);
    const void *const arrays[] = {s->externals, s->channels, s->threshold, s->alias, s->edges,
                                  p->channel,   p->weight,   p->momenta,   p->bins};
    /* The guard pages see to their lengths. */
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        REQUIRE(double_may_use(stream, arrays[i], 1));
    double_counts.points += p->count;
    double_enqueue(stream, run_grid, launch, sizeof *launch);
}
