#include "backends/cuda/module/sampler.h"

#include "backends/cuda/module/gpu.h"
#include "lib/core/support/pool.h"

#include <stdlib.h>

/* The draws of a host batch that are on the device at once; at most 28 MiB. */
enum { CHUNK = 1 << 18, ALIGNMENT = 256 };

typedef struct cuda_sampler_engine {
    bgme_sampler_engine base;
    const bgme_gpu *gpu;
    bgme_source source; /* Its arrays are on the device. */
    bgme_pool workspaces;
    atomic_bool has_enqueued; /* If so, a caller's stream may still be reading the table. */
} cuda_sampler_engine;

/* For one host batch at a time. */
typedef struct workspace {
    CUstream stream;
    int32_t statuses[CHUNK];
} workspace;

static bgme_status launch(const cuda_sampler_engine *cuda, const bgme_draws *draws, CUstream stream)
{
    const size_t n_blocks = (draws->count + BGME_DRAW_BLOCK_THREADS - 1) / BGME_DRAW_BLOCK_THREADS;
    if (n_blocks > INT32_MAX)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "n_draws is %zu, more than a GPU holds", draws->count);
    bgme_draw_launch argument = {cuda->source, *draws};
    return BGME_CU(cuLaunchKernel, cuda->gpu->draw, (unsigned)n_blocks, 1, 1,
                   BGME_DRAW_BLOCK_THREADS, 1, 1, 0, stream, (void *[]){&argument}, NULL);
}

static bgme_draws slice(const bgme_draws *draws, size_t first)
{
    bgme_draws chunk = *draws;
    chunk.count = draws->count - first < CHUNK ? draws->count - first : CHUNK;
    chunk.first_id += first;
    for (int a = 0; a < BGME_N_DRAW_ARRAYS; a++) {
        char *items = bgme_draw_array_get(a, draws);
        if (items) bgme_draw_array_set(a, &chunk, items + first * bgme_draw_arrays[a].bytes);
    }
    return chunk;
}

/* Of an array on the device; 0 if the chunk has none. */
static size_t room_for(int array, const bgme_draws *chunk)
{
    const size_t bytes = chunk->count * bgme_draw_arrays[array].bytes;
    return bgme_draw_array_get(array, chunk) ? (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : 0;
}

static bgme_status copy_arrays(const bgme_draws *host, const bgme_draws *device, bool outputs,
                               CUstream stream)
{
    for (int a = 0; a < BGME_N_DRAW_ARRAYS; a++) {
        char *here = bgme_draw_array_get(a, host);
        const CUdeviceptr there = (uintptr_t)bgme_draw_array_get(a, device);
        const size_t bytes = host->count * bgme_draw_arrays[a].bytes;
        if (!here || bgme_draw_arrays[a].is_output != outputs) continue;
        BGME_TRY(outputs ? BGME_CU(cuMemcpyDtoHAsync, here, there, bytes, stream)
                         : BGME_CU(cuMemcpyHtoDAsync, there, here, bytes, stream));
    }
    return BGME_OK;
}

/* Leaves nothing running, even if it fails. A draw is so cheap beside its copies that there is no
 * computing to overlap them with. */
static bgme_status round_trip(const cuda_sampler_engine *cuda, const bgme_draws *chunk,
                              CUstream stream)
{
    size_t bytes = 0;
    for (int a = 0; a < BGME_N_DRAW_ARRAYS; a++) bytes += room_for(a, chunk);
    CUdeviceptr block;
    BGME_TRY(BGME_CU(cuMemAllocFromPoolAsync, &block, bytes, cuda->gpu->pool, stream));
    bgme_draws on_device = *chunk;
    CUdeviceptr next = block;
    for (int a = 0; a < BGME_N_DRAW_ARRAYS; next += room_for(a++, chunk))
        if (room_for(a, chunk)) bgme_draw_array_set(a, &on_device, bgme_device_pointer(next));

    bgme_status status = copy_arrays(chunk, &on_device, false, stream);
    if (status == BGME_OK) status = launch(cuda, &on_device, stream);
    if (status == BGME_OK) status = copy_arrays(chunk, &on_device, true, stream);
    bgme_driver.cuMemFreeAsync(block, stream);
    if (status == BGME_OK) status = BGME_CU(cuStreamSynchronize, stream);
    if (status != BGME_OK) bgme_driver.cuStreamSynchronize(stream);
    return status;
}

static bgme_status draw_chunks(const cuda_sampler_engine *cuda, workspace *w,
                               const bgme_draws *draws, bgme_faults *faults)
{
    for (size_t first = 0; first < draws->count; first += CHUNK) {
        bgme_draws chunk = slice(draws, first);
        if (!chunk.status) chunk.status = w->statuses;
        BGME_TRY(round_trip(cuda, &chunk, w->stream));
        for (size_t i = 0; i < chunk.count; i++)
            if (chunk.status[i] != BGME_EVENT_OK)
                bgme_faults_add(faults, first + i, chunk.status[i]);
    }
    return BGME_OK;
}

static bgme_status take_workspace(cuda_sampler_engine *cuda, workspace **out)
{
    if ((*out = bgme_pool_take(&cuda->workspaces))) return BGME_OK;
    if (!(*out = malloc(sizeof **out)))
        return BGME_FAIL(BGME_ERR_MEMORY, "no memory for a workspace");
    const bgme_status status = BGME_CU(cuStreamCreate, &(*out)->stream, CU_STREAM_NON_BLOCKING);
    if (status != BGME_OK) free(*out);
    return status;
}

static void destroy_workspace(workspace *w, bool on_device)
{
    if (on_device) bgme_driver.cuStreamDestroy(w->stream);
    free(w);
}

static bgme_status draw(bgme_sampler_engine *engine, const bgme_draws *draws, bgme_faults *faults)
{
    cuda_sampler_engine *cuda = (cuda_sampler_engine *)engine;
    BGME_TRY(bgme_gpu_enter(cuda->gpu));
    workspace *w;
    bgme_status status = take_workspace(cuda, &w);
    if (status == BGME_OK) {
        status = draw_chunks(cuda, w, draws, faults);
        if (!bgme_pool_put(&cuda->workspaces, w)) destroy_workspace(w, true);
    }
    bgme_gpu_leave();
    return status;
}

static bgme_status enqueue(bgme_sampler_engine *engine, const bgme_draws *draws, void *stream)
{
    cuda_sampler_engine *cuda = (cuda_sampler_engine *)engine;
    BGME_TRY(bgme_gpu_enter(cuda->gpu));
    bgme_status status = bgme_gpu_check_stream(cuda->gpu, stream);
    for (int a = 0; a < BGME_N_DRAW_ARRAYS && status == BGME_OK; a++) {
        const bgme_draw_array *array = &bgme_draw_arrays[a];
        const size_t alignment = array->bytes < sizeof(double) ? array->bytes : sizeof(double);
        status = bgme_gpu_check_pointer(cuda->gpu, bgme_draw_array_get(a, draws), alignment,
                                        array->name);
    }
    if (status == BGME_OK) {
        cuda->has_enqueued = true;
        status = launch(cuda, draws, stream);
    }
    bgme_gpu_leave();
    return status;
}

static void release_table(const bgme_source *on_device)
{
    if (on_device->texture) bgme_driver.cuTexObjectDestroy(on_device->texture);
    bgme_gpu_free(on_device->bins);
    bgme_gpu_free(on_device->grid);
    bgme_gpu_free(on_device->brems.numbers);
}

/* In a forked child, and once the driver has shut down at exit, only host memory is left to free.
 */
static void destroy(bgme_sampler_engine *engine)
{
    cuda_sampler_engine *cuda = (cuda_sampler_engine *)engine;
    const bool on_device = bgme_gpu_enter(cuda->gpu) == BGME_OK;
    if (on_device && cuda->has_enqueued) bgme_driver.cuCtxSynchronize();
    for (workspace *w; (w = bgme_pool_take(&cuda->workspaces));) destroy_workspace(w, on_device);
    if (on_device) {
        release_table(&cuda->source);
        bgme_gpu_leave();
        bgme_gpu_release(cuda->gpu);
    }
    free(cuda);
}

/* A texel is one bin, as four words. */
static bgme_status create_texture(bgme_source *on_device, size_t bytes)
{
    const CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_LINEAR,
                                         .res.linear = {.devPtr = (uintptr_t)on_device->bins,
                                                        .format = CU_AD_FORMAT_SIGNED_INT32,
                                                        .numChannels = 4,
                                                        .sizeInBytes = bytes}};
    const CUDA_TEXTURE_DESC reading = {.filterMode = CU_TR_FILTER_MODE_POINT,
                                       .flags = CU_TRSF_READ_AS_INTEGER};
    CUtexObject texture;
    BGME_TRY(BGME_CU(cuTexObjectCreate, &texture, &resource, &reading, NULL));
    on_device->texture = texture;
    return BGME_OK;
}

/* `copy` has no arrays yet, and keeps those that it gets even if this fails. */
static bgme_status upload_table(const bgme_gpu *gpu, const bgme_source *source, int loads,
                                bgme_source *copy)
{
    void *memory;
    if (source->method == BGME_REJECTION) {
        BGME_TRY(bgme_gpu_upload(gpu, source->brems.numbers,
                                 bgme_brems_count(source->brems) * sizeof(double), &memory));
        copy->brems.numbers = memory;
        return BGME_OK;
    }
    const size_t bytes = (size_t)source->n_rows * source->n_bins * sizeof(bgme_bin);
    BGME_TRY(bgme_gpu_upload(gpu, source->grid, (source->n_bins + 1) * sizeof(double), &memory));
    copy->grid = memory;
    BGME_TRY(bgme_gpu_upload(gpu, source->bins, bytes, &memory));
    copy->bins = memory;
    return loads == BGME_LOADS_TEXTURE ? create_texture(copy, bytes) : BGME_OK;
}

static bgme_status init_source(cuda_sampler_engine *cuda, const bgme_source *source, int loads)
{
    cuda->source = *source;
    cuda->source.grid = cuda->source.brems.numbers = NULL;
    cuda->source.bins = NULL;
    BGME_TRY(bgme_gpu_enter(cuda->gpu));
    const bgme_status status = upload_table(cuda->gpu, source, loads, &cuda->source);
    if (status != BGME_OK) release_table(&cuda->source);
    bgme_gpu_leave();
    return status;
}

bgme_status bgme_gpu_sampler_engine_create(const bgme_source *source, int loads, int device,
                                           bgme_sampler_engine **out)
{
    cuda_sampler_engine *cuda = calloc(1, sizeof *cuda);
    if (!cuda) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory");
    cuda->base = (bgme_sampler_engine){"cuda", draw, enqueue, destroy};
    bgme_status status = bgme_gpu_retain(device, &cuda->gpu);
    if (status == BGME_OK && (status = init_source(cuda, source, loads)) != BGME_OK)
        bgme_gpu_release(cuda->gpu);
    if (status == BGME_OK)
        *out = &cuda->base;
    else
        free(cuda);
    return status;
}
