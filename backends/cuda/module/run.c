#include "backends/cuda/module/run.h"

#include "backends/arrays.h"
#include "lib/core/input/options.h"

enum {
    CELL_BYTES = BGME_WARP * sizeof(double),
    /* colour_sum=auto takes cuBLAS from this side of the colour blocks on. */
    CUBLAS_SIDE = 48,
    /* The limits on the warps of one cuBLAS call. Even a single event pays for all of them. */
    GROUP_WARPS = 128,
    GROUP_BYTES = 64 << 20,
    /* A chunk has the lanes to fill the chip this many times over, if memory allows. */
    CHUNK_WAVES = 2
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* With sampled colours, one kernel takes each event from start to end. */
static bool walks(const bgme_program *program)
{
    return program->signature.strategy.colour == BGME_COLOUR_SAMPLED;
}

static size_t largest_side(const bgme_program *program)
{
    size_t side = 0;
    for (const bgme_op *op = program->ops; op < program->ops + program->n_ops; op++)
        if (op->kernel == BGME_OP_SQUARE && op->rows.count > side) side = op->rows.count;
    return side;
}

static bgme_status choose_colour_sum(bgme_runner *runner, const bgme_cuda_request *request)
{
    const bool automatic = request->colour_sum == BGME_COLOUR_SUM_AUTO;
    if (request->colour_sum == BGME_COLOUR_SUM_FUSED || walks(request->programs[0]) ||
        request->programs[0]->n_double_double_cells ||
        (automatic && (largest_side(request->programs[0]) < CUBLAS_SIDE ||
                       request->programs[0]->n_single_cells)))
        return BGME_OK;
    const bgme_status status = bgme_blas_create(runner->gpu, request->programs[0], &runner->blas);
    /* Only a missing library is passed over: the bits must not depend on a passing fault. */
    return automatic && status == BGME_ERR_BACKEND ? BGME_OK : status;
}

static void size_chunks(const bgme_runner *runner, bgme_variant *variant, size_t max_memory)
{
    variant->warp_cells = (size_t)variant->program.n_cells + BGME_PRODUCT_CELLS +
                          (runner->blas ? bgme_blas_product_cells(runner->blas)
                                        : (variant->program.n_single_cells + 1) / 2) +
                          2 * (size_t)variant->program.n_double_double_cells;
    const size_t warp_bytes = variant->warp_cells * CELL_BYTES;
    /* A call on host memory has two chunks under way. */
    const size_t allowed = smaller(max_memory, runner->gpu->total_bytes / 2) / 2;

    size_t group = runner->blas ? GROUP_WARPS : 1;
    while (group > 1 && group * warp_bytes > smaller(GROUP_BYTES, allowed)) group /= 2;
    variant->group_warps = group;

    /* Whole waves, since a part of one takes as long as all of it. */
    const size_t wave = runner->gpu->resident_lanes / BGME_WARP;
    size_t warps = smaller(CHUNK_WAVES * wave, allowed / warp_bytes / group * group);
    if (warps > wave) warps -= warps % wave;
    const size_t events = warps * BGME_WARP >> variant->program.spread;
    variant->chunk_events = events ? events : 1;
}

/* On failure too, `copy` holds no pointer but those to free. */
static bgme_status upload_program(const bgme_gpu *gpu, const bgme_program *p, bgme_program *copy)
{
    void *ops = NULL, *maps = NULL, *constants = NULL;
    bgme_status status = bgme_gpu_upload(gpu, p->ops, p->n_ops * sizeof *p->ops, &ops);
    if (status == BGME_OK)
        status = bgme_gpu_upload(gpu, p->maps, p->n_maps * sizeof *p->maps, &maps);
    if (status == BGME_OK)
        status =
            bgme_gpu_upload(gpu, p->constants, p->n_constants * sizeof *p->constants, &constants);
    *copy = *p;
    copy->ops = ops;
    copy->maps = maps;
    copy->constants = constants;
    return status;
}

/* The walk and cuBLAS work in double precision, whatever the option allows. */
static void keep_in_double(bgme_program *program)
{
    if (program->n_single_cells > program->n_cells) program->n_cells = program->n_single_cells;
    program->n_single_cells = 0;
    program->n_double_ops = program->n_ops;
}

static bgme_status add_variant(bgme_runner *runner, const bgme_program *program, size_t max_memory)
{
    bgme_variant *variant = &runner->variants[runner->n_variants++];
    BGME_TRY(upload_program(runner->gpu, program, &variant->program));
    if (runner->blas || walks(program)) keep_in_double(&variant->program);
    size_chunks(runner, variant, max_memory);
    return BGME_OK;
}

/* A compiled kernel comes first: it keeps a whole event in one thread's registers. */
static bgme_status try_blocks(bgme_runner *runner, const bgme_block_program *program)
{
    if (!runner->compiled.module)
        BGME_TRY(bgme_blocks_create(runner->gpu, program, &runner->blocks));
    runner->scheme.block = runner->blocks ? &runner->blocks->program : NULL;
    runner->scheme.why_not_block =
        runner->compiled.module ? "the plan is compiled" : "the GPU cannot give the shared memory";
    return BGME_OK;
}

bgme_status bgme_runner_init(bgme_runner *runner, const bgme_gpu *gpu,
                             const bgme_cuda_request *request)
{
    const bgme_program *bulk = request->programs[0];
    const bgme_block_program *block = request->scheme.block;
    *runner = (bgme_runner){.gpu = gpu,
                            .scheme = request->scheme,
                            .costed = {.spread = bulk->spread,
                                       .n_ops = bulk->n_ops,
                                       .n_couplings = bulk->n_couplings,
                                       .cost = bulk->cost,
                                       .unmerged_cost = bulk->unmerged_cost},
                            .n_legs = bulk->signature.n_legs};
    BGME_TRY(bgme_compiled_init(&runner->compiled, gpu, request));
    if (block) BGME_TRY(try_blocks(runner, block));
    if (block && runner->blocks) {
        BGME_TRY(add_variant(runner, block->prologue, request->max_memory));
    } else {
        if (!runner->compiled.module) BGME_TRY(choose_colour_sum(runner, request));
        /* Another spread would give cuBLAS other shapes. */
        for (int i = 0; i < (runner->blas ? 1 : request->n_programs); i++)
            BGME_TRY(add_variant(runner, request->programs[i], request->max_memory));
    }
    return bgme_runner_bind(runner, 1, request->programs[0]->couplings);
}

bgme_status bgme_runner_bind(bgme_runner *runner, size_t n_tables, const double *tables)
{
    const size_t n_couplings = runner->costed.n_couplings;
    void *uploaded = NULL;
    bgme_status status =
        bgme_gpu_upload(runner->gpu, tables, n_tables * n_couplings * sizeof *tables, &uploaded);
    if (status == BGME_OK && runner->blocks)
        status = bgme_blocks_bind(runner->blocks, runner->gpu, n_tables, n_couplings, tables);
    bgme_gpu_free(status == BGME_OK ? runner->tables : uploaded);
    if (status == BGME_OK) runner->tables = uploaded;
    return status;
}

void bgme_runner_release(bgme_runner *runner, bool on_device)
{
    bgme_blas_destroy(runner->blas, on_device);
    bgme_blocks_destroy(runner->blocks, on_device);
    if (on_device) bgme_compiled_release(&runner->compiled);
    if (on_device) bgme_gpu_free(runner->tables);
    for (int i = 0; i < runner->n_variants && on_device; i++) {
        const bgme_program *program = &runner->variants[i].program;
        bgme_gpu_free(program->ops);
        bgme_gpu_free(program->maps);
        bgme_gpu_free(program->constants);
    }
}

static size_t scratch_bytes(const bgme_runner *runner)
{
    return runner->blas ? BGME_BLAS_SCRATCH_BYTES : 0;
}

size_t bgme_runner_bytes(const bgme_runner *runner, const bgme_variant *variant, size_t n_events)
{
    const size_t group_lanes = variant->group_warps * BGME_WARP;
    const size_t n_groups = ((n_events << variant->program.spread) + group_lanes - 1) / group_lanes;
    return scratch_bytes(runner) + n_groups * group_lanes * variant->warp_cells * sizeof(double);
}

/* The least spread, and so the least work, that still fills the chip. */
static const bgme_variant *variant_for(const bgme_runner *runner, size_t n_events)
{
    const bgme_variant *variant = runner->variants;
    while (variant < runner->variants + runner->n_variants - 1 &&
           smaller(n_events, variant->chunk_events) << variant->program.spread <
               runner->gpu->resident_lanes / 2)
        variant++;
    return variant;
}

static double *table_for(const bgme_runner *runner, const bgme_events *events)
{
    return runner->tables + events->table * runner->variants[0].program.n_couplings;
}

static bgme_status enqueue_chunk(const bgme_runner *runner, const bgme_variant *variant,
                                 const bgme_events *events, CUdeviceptr memory, CUstream stream)
{
    const bgme_gpu *gpu = runner->gpu;
    const size_t n_lanes = events->count << variant->program.spread;
    bgme_launch launch = {.program = variant->program,
                          .events = *events,
                          .arena = bgme_device_pointer(memory + scratch_bytes(runner)),
                          .warp_cells = variant->warp_cells,
                          .end_op = variant->program.n_double_ops};
    launch.program.couplings = table_for(runner, events);
    if (walks(&variant->program))
        return bgme_gpu_launch(gpu->walk_lane, &launch, smaller(n_lanes, gpu->resident_lanes),
                               stream);
    const bool reverses = variant->program.adjoints && !variant->program.n_double_double_cells;
    BGME_TRY(bgme_gpu_launch(gpu->begin_lane, &launch, n_lanes, stream));
    BGME_TRY(runner->blas ? bgme_blas_run(runner->blas, &launch, variant->group_warps,
                                          bgme_device_pointer(memory), stream)
                          : bgme_gpu_launch(reverses ? gpu->run_gradient_lane : gpu->run_lane,
                                            &launch, n_lanes, stream));
    if (runner->blocks) BGME_TRY(bgme_blocks_enqueue(runner->blocks, &launch, stream));
    if (variant->program.n_double_ops < variant->program.n_ops)
        BGME_TRY(bgme_gpu_launch(variant->program.n_single_cells ? gpu->run_single_lane
                                                                 : gpu->run_double_double_lane,
                                 &launch, n_lanes, stream));
    return bgme_gpu_launch(gpu->finish_lanes, &launch, events->count, stream);
}

/* Halves *n_events until the device has the memory for them. */
static bgme_status take_memory(const bgme_runner *runner, const bgme_variant *variant,
                               size_t *n_events, CUstream stream, CUdeviceptr *memory)
{
    for (;; *n_events /= 2) {
        const size_t bytes = bgme_runner_bytes(runner, variant, *n_events);
        const bgme_status status =
            BGME_CU(cuMemAllocFromPoolAsync, memory, bytes, runner->gpu->pool, stream);
        if (status != BGME_ERR_MEMORY) return status;
        if (bytes == bgme_runner_bytes(runner, variant, 1))
            return BGME_FAIL(status, "GPU %d lacks the %zu bytes of memory that one event needs",
                             runner->gpu->number, bytes);
    }
}

bgme_status bgme_runner_enqueue(const bgme_runner *runner, const bgme_events *events,
                                CUstream stream)
{
    if (bgme_compiled_takes(&runner->compiled, events))
        return bgme_compiled_enqueue(&runner->compiled, events, table_for(runner, events), stream);
    const bgme_variant *variant = variant_for(runner, events->count);
    size_t chunk = smaller(events->count, variant->chunk_events);
    CUdeviceptr memory;
    BGME_TRY(take_memory(runner, variant, &chunk, stream, &memory));
    bgme_status status = BGME_OK;
    for (size_t first = 0; first < events->count && status == BGME_OK; first += chunk) {
        const bgme_events slice = bgme_events_slice(events, first, chunk);
        status = enqueue_chunk(runner, variant, &slice, memory, stream);
    }
    bgme_driver.cuMemFreeAsync(memory, stream);
    return status;
}
