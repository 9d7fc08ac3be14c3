/* Modules and launches. The kernels are the device's own source, compiled for the host. */
#include "backends/arrays.h"
#include "backends/cuda/module/symbols.h"
#include "tests/cuda/double/blocks.h"
#include "tests/cuda/double/draws.h"
#include "tests/cuda/double/points.h"
#include "tests/cuda/double/routes.h"

#include "backends/cpu/inlining.h"
#include "backends/cuda/device/gradient_thread.h"

typedef void kernel_body(const bgme_launch *launch, size_t thread);

static const char double_blocks[] = BGME_EXPANDED(BGME_BLOCK_KERNEL_DOUBLE),
                  single_blocks[] = BGME_EXPANDED(BGME_BLOCK_KERNEL_SINGLE);

#define KERNEL(name) {"bgme_" #name, name},
#define NAME_ALONE(name) {"bgme_" #name, NULL},
static const struct {
    const char *name;
    kernel_body *body;
} kernels[] = {{BGME_DRAW_KERNEL, NULL},
               {BGME_POINT_KERNEL, NULL},
               {BGME_ROW_KERNEL, NULL},
               {double_blocks, NULL},
               {single_blocks, NULL},
               {"bgme_run_single_lane", double_run_single_lane},
               {"bgme_run_double_double_lane", double_run_double_double_lane},
               {"bgme_run_gradient_lane", run_gradient_lane},
               BGME_CUDA_KERNELS(KERNEL) BGME_ROUTE_KERNELS(NAME_ALONE)};

enum { N_KERNELS = sizeof kernels / sizeof *kernels };

struct CUfunc_st {
    int device;
    kernel_body *body;
    double_cubin cubin; /* For a generated kernel, which is the first of its module. */
    const char *name;
    size_t shared_bytes; /* The most that it may be launched with. */
};

struct CUmod_st {
    struct CUfunc_st functions[N_KERNELS];
};

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    CALL();
    const uint32_t fatbin_magic = 0xBA55ED50;
    const int device = double_device_in_use();
    REQUIRE((uintptr_t)image % 8 == 0);
    double_cubin cubin = {0};
    if (memcmp(image, &fatbin_magic, 4) != 0) {
        memcpy(&cubin, image, sizeof cubin);
        REQUIRE(cubin.magic == DOUBLE_CUBIN_MAGIC);
        REQUIRE(cubin.capability == double_machine.devices[device].compute_capability);
    }
    double_wait();
    *module = double_new(sizeof **module);
    for (int i = 0; i < N_KERNELS; i++)
        (*module)->functions[i] =
            (struct CUfunc_st){device, kernels[i].body, cubin, kernels[i].name, 48 << 10};
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule hmod)
{
    RELEASING_CALL();
    REQUIRE(hmod->functions->device == double_device_in_use());
    double_delete(hmod);
    return RELEASED;
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name)
{
    CALL();
    for (int i = 0; i < N_KERNELS; i++)
        if (strcmp(name, hmod->functions->cubin.magic ? BGME_COMPILED_NAME : kernels[i].name) ==
            0) {
            *hfunc = &hmod->functions[i];
            return CUDA_SUCCESS;
        }
    return CUDA_ERROR_NOT_FOUND;
}

CUresult cuFuncGetAttribute(int *pi, CUfunction_attribute attrib, CUfunction hfunc)
{
    CALL();
    REQUIRE(hfunc->device == double_device_in_use());
    REQUIRE(attrib == CU_FUNC_ATTRIBUTE_NUM_REGS || attrib == CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
    *pi = attrib == CU_FUNC_ATTRIBUTE_NUM_REGS ? 200 : 8;
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction hfunc, CUfunction_attribute attrib, int value)
{
    CALL();
    REQUIRE(hfunc->device == double_device_in_use());
    REQUIRE(attrib == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    const double_device *device = &double_machine.devices[hfunc->device];
    if (value > device->shared_bytes || device->withholds_shared) return CUDA_ERROR_INVALID_VALUE;
    hfunc->shared_bytes = (size_t)value;
    return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, CUfunction func, int blockSize,
                                                     size_t dynamicSMemSize)
{
    CALL();
    REQUIRE(func->device == double_device_in_use() && blockSize > 0);
    *numBlocks = dynamicSMemSize ? dynamicSMemSize <= func->shared_bytes : 128 / blockSize;
    return CUDA_SUCCESS;
}

typedef struct grid {
    struct CUfunc_st function;
    size_t n_blocks, block_threads;
    bgme_launch launch;
} grid;

/* Backwards, in case a thread relies on one with a lower number. */
static void run_grid(void *arguments)
{
    const grid *g = arguments;
    for (size_t thread = g->n_blocks * g->block_threads; thread-- > 0;)
        if (thread < g->launch.n_threads) g->function.body(&g->launch, thread);
    if (g->function.body != finish_lanes) return;
    for (size_t event = 0; is_live(&g->launch.events, event); event++)
        double_counts.events[g->function.device]++;
    double_spoil(g->launch.events.me2, g->launch.events.count);
}

static void run_generated_grid(void *arguments)
{
    const grid *g = arguments;
    for (unsigned block = g->n_blocks; block-- > 0;)
        for (unsigned thread = g->block_threads; thread-- > 0;)
            g->function.cubin.run_thread(&g->launch.events, g->launch.program.couplings, block,
                                         g->block_threads, thread);
    double_counts.events[g->function.device] += g->launch.events.count;
    double_counts.generated_launches++;
    double_spoil(g->launch.events.me2, g->launch.events.count);
}

void double_check_events(const bgme_events *e, ptrdiff_t n_legs, CUstream stream)
{
    const ptrdiff_t last = (ptrdiff_t)(e->count - 1) * e->event_stride +
                           (n_legs - 1) * e->leg_stride + 3 * e->component_stride;
    REQUIRE(double_may_use(stream, e->momenta, sizeof(double)));
    REQUIRE(double_may_use(stream, e->momenta + last, sizeof(double)));
    BGME_EACH_ARRAY(array) {
        const char *items = bgme_array_get(array, e);
        REQUIRE(!items || double_may_use(stream, items, bgme_array_bytes(array, e, e->count)));
    }
}

static void check_pointers(const bgme_launch *launch, CUstream stream)
{
    const bgme_program *p = &launch->program;
    const bgme_events *e = &launch->events;
    const size_t n_warps = ((e->count << p->spread) + BGME_WARP - 1) / BGME_WARP;
    REQUIRE(double_may_use(stream, launch->arena, n_warps * launch->warp_cells * sizeof(cell)));
    REQUIRE((uintptr_t)launch->arena % sizeof(cell) == 0);
    REQUIRE(double_may_use(stream, p->ops, p->n_ops * sizeof *p->ops));
    REQUIRE(!p->n_maps || double_may_use(stream, p->maps, p->n_maps * sizeof *p->maps));
    REQUIRE(!p->n_constants ||
            double_may_use(stream, p->constants, p->n_constants * sizeof *p->constants));
    REQUIRE(double_may_use(stream, p->couplings, p->n_couplings * sizeof *p->couplings));
    double_check_events(e, p->signature.n_legs, stream);
}

CUresult cuLaunchKernel(CUfunction f, unsigned int gridDimX, unsigned int gridDimY,
                        unsigned int gridDimZ, unsigned int blockDimX, unsigned int blockDimY,
                        unsigned int blockDimZ, unsigned int sharedMemBytes, CUstream hStream,
                        void **kernelParams, void **extra)
{
    CALL();
    _Static_assert(sizeof(bgme_launch) <= 4096, "the limit on a kernel's parameters");
    _Static_assert(BGME_BLOCK_THREADS <= 1024, "the limit on a block");
    REQUIRE(f->device == double_device_in_use());
    REQUIRE(gridDimX >= 1 && gridDimX <= INT32_MAX);
    REQUIRE(gridDimY == 1 && gridDimZ == 1 && blockDimY == 1 && blockDimZ == 1);
    REQUIRE(sharedMemBytes <= f->shared_bytes && kernelParams && !extra);
    if (f->name == double_blocks || f->name == single_blocks) {
        double_launch_blocks(kernelParams[0], f->name == single_blocks, gridDimX, blockDimX,
                             sharedMemBytes, hStream);
        return CUDA_SUCCESS;
    }
    if (f->cubin.magic) {
        const grid g = {*f,
                        gridDimX,
                        blockDimX,
                        {.program.couplings = *(double **)kernelParams[1],
                         .events = *(const bgme_events *)kernelParams[0]}};
        REQUIRE(double_may_use(hStream, g.launch.program.couplings, sizeof(double)));
        double_check_events(&g.launch.events, (ptrdiff_t)g.launch.events.n_legs, hStream);
        double_enqueue(hStream, run_generated_grid, &g, sizeof g);
        return CUDA_SUCCESS;
    }
    if (double_launch_points(f->name, kernelParams[0], gridDimX, blockDimX, hStream))
        return CUDA_SUCCESS;
    if (double_launch_route(f->name, kernelParams[0], (size_t)gridDimX * blockDimX, hStream))
        return CUDA_SUCCESS;
    if (!f->body) {
        double_launch_draws(kernelParams[0], gridDimX, blockDimX, hStream);
        return CUDA_SUCCESS;
    }
    REQUIRE(blockDimX >= 1 && blockDimX <= BGME_BLOCK_THREADS); /* The launch bounds. */
    const grid g = {*f, gridDimX, blockDimX, *(const bgme_launch *)kernelParams[0]};
    check_pointers(&g.launch, hStream);
    if (g.launch.n_threads > double_counts.most_lanes)
        double_counts.most_lanes = g.launch.n_threads;
    double_enqueue(hStream, run_grid, &g, sizeof g);
    return CUDA_SUCCESS;
}
