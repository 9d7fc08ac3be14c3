#include "backends/cuda/module/blocks.h"

#include <stdlib.h>

static size_t real_bytes(const bgme_block_program *program)
{
    return bgme_slot_bytes(program->single) / 4;
}

static bgme_status no_memory(void)
{
    return BGME_FAIL(BGME_ERR_MEMORY, "no memory for a block program");
}

static bgme_status upload_reals(const bgme_gpu *gpu, const double *numbers, size_t count,
                                bool single, void **out)
{
    if (!single || !count) return bgme_gpu_upload(gpu, numbers, count * sizeof *numbers, out);
    float *floats = malloc(count * sizeof *floats);
    if (!floats) return no_memory();
    for (size_t i = 0; i < count; i++) floats[i] = (float)numbers[i];
    const bgme_status status = bgme_gpu_upload(gpu, floats, count * sizeof *floats, out);
    free(floats);
    return status;
}

/* On failure too, `copy` holds no pointer but those to free. */
static bgme_status upload_program(const bgme_gpu *gpu, const bgme_block_program *p,
                                  bgme_block_program *copy)
{
    const size_t factor_bytes = p->n_factors * sizeof *p->factors;
    void *steps = NULL, *rows = NULL, *matrices = NULL, *factors = malloc(factor_bytes);
    bgme_status status = factors
                             ? bgme_gpu_upload(gpu, p->steps, p->n_steps * sizeof *p->steps, &steps)
                             : no_memory();
    if (status == BGME_OK)
        status = bgme_gpu_upload(gpu, p->rows, p->n_rows * sizeof *p->rows, &rows);
    if (status == BGME_OK)
        status = upload_reals(gpu, p->matrices, p->n_matrices, p->single, &matrices);
    *copy = *p;
    copy->prologue = NULL;
    copy->steps = steps;
    copy->rows = rows;
    copy->matrices = matrices;
    copy->factors = factors ? memcpy(factors, p->factors, factor_bytes) : NULL;
    return status;
}

bgme_status bgme_blocks_create(const bgme_gpu *gpu, const bgme_block_program *program,
                               bgme_blocks **out)
{
    CUfunction kernel = gpu->run_blocks[program->single];
    const size_t bytes = bgme_block_shared_bytes(program);
    int each = 0;
    *out = NULL;
    if (bytes > gpu->chip.block_bytes) return BGME_OK;
    BGME_TRY(BGME_CU(cuOccupancyMaxActiveBlocksPerMultiprocessor, &each, kernel,
                     program->shape.n_warps * BGME_WARP, bytes));
    if (!each) return BGME_OK;
    if (!(*out = malloc(sizeof **out))) return no_memory();
    **out = (bgme_blocks){.kernel = kernel, .resident = (size_t)each * gpu->n_multiprocessors};
    return upload_program(gpu, program, &(*out)->program);
}

void bgme_blocks_destroy(bgme_blocks *blocks, bool on_device)
{
    if (!blocks) return;
    if (on_device) {
        bgme_gpu_free(blocks->program.steps);
        bgme_gpu_free(blocks->program.rows);
        bgme_gpu_free(blocks->program.matrices);
        bgme_gpu_free(blocks->factors);
    }
    free(blocks->program.factors);
    free(blocks);
}

bgme_status bgme_blocks_bind(bgme_blocks *blocks, const bgme_gpu *gpu, size_t n_tables,
                             size_t n_couplings, const double *tables)
{
    const bgme_block_program *p = &blocks->program;
    double *values = calloc(n_tables * p->n_factors, sizeof *values);
    if (!values) return no_memory();
    for (size_t table = 0; table < n_tables; table++)
        for (size_t i = 0; i < p->n_factors; i++)
            values[table * p->n_factors + i] =
                p->factors[i].sign * tables[table * n_couplings + p->factors[i].coupling];
    void *factors = NULL;
    const bgme_status status =
        upload_reals(gpu, values, n_tables * p->n_factors, p->single, &factors);
    free(values);
    if (status != BGME_OK) return status;
    bgme_gpu_free(blocks->factors);
    blocks->factors = factors;
    return BGME_OK;
}

bgme_status bgme_blocks_enqueue(const bgme_blocks *blocks, const bgme_launch *prologue,
                                CUstream stream)
{
    const bgme_block_program *p = &blocks->program;
    bgme_block_launch launch = {.shape = p->shape,
                                .steps = p->steps,
                                .factors = (char *)blocks->factors +
                                           prologue->events.table * p->n_factors * real_bytes(p),
                                .matrices = p->matrices,
                                .rows = p->rows,
                                .arena = prologue->arena,
                                .warp_cells = prologue->warp_cells,
                                .n_lanes = prologue->events.count << prologue->program.spread,
                                .squares = prologue->program.squares,
                                .spread = prologue->program.spread,
                                .live_count = prologue->events.live_count,
                                .n_before = prologue->events.n_before};
    const size_t needed = ((launch.n_lanes - 1) >> p->shape.event_bits) + 1;
    void *arguments[] = {&launch};
    return BGME_CU(cuLaunchKernel, blocks->kernel,
                   (unsigned)(needed < blocks->resident ? needed : blocks->resident), 1, 1,
                   (unsigned)p->shape.n_warps * BGME_WARP, 1, 1,
                   (unsigned)bgme_block_shared_bytes(p), stream, arguments, NULL);
}
