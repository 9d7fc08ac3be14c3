#include "tests/cuda/double/blocks.h"

typedef struct block_grid {
    bgme_block_launch launch;
    bool single;
} block_grid;

static void run_block_grid(void *arguments)
{
    const block_grid *g = arguments;
    for (size_t first = 0; first < g->launch.n_lanes; first += 1U << g->launch.shape.event_bits) {
        const char *fault =
            (g->single ? host_block_run_single : host_block_run_double)(&g->launch, first);
        if (fault) double_abort("a block program", fault);
        double_counts.blocks++;
    }
}

void double_launch_blocks(const bgme_block_launch *launch, bool single, unsigned n_blocks,
                          unsigned block_threads, unsigned shared_bytes, CUstream stream)
{
    const bgme_block_shape *shape = &launch->shape;
    const size_t n_warps = (launch->n_lanes + BGME_WARP - 1) / BGME_WARP;
    REQUIRE(shape->n_warps <= BGME_MAX_BLOCK_WARPS); /* The launch bounds. */
    REQUIRE(block_threads == (unsigned)shape->n_warps * BGME_WARP);
    REQUIRE((size_t)(n_blocks - 1) << shape->event_bits < launch->n_lanes);
    REQUIRE(shared_bytes >= bgme_slot_bytes(single) * shape->n_slots << shape->event_bits);
    REQUIRE(launch->squares + (size_t)shape->n_warps <= launch->warp_cells);
    REQUIRE(double_may_use(stream, launch->arena,
                           n_warps * launch->warp_cells * BGME_WARP * sizeof(double)));
    const void *const tables[] = {launch->steps, launch->factors, launch->matrices, launch->rows};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        REQUIRE(double_may_use(stream, tables[i], 1));
    REQUIRE((uintptr_t)launch->steps % 16 == 0);
    const block_grid g = {*launch, single};
    double_enqueue(stream, run_block_grid, &g, sizeof g);
}
