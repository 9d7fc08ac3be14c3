/* Textures, and launches of the sampling kernel. */
#include "tests/cuda/double/draws.h"

#define BGME_KERNEL static inline

typedef struct texture {
    int device;
    const bgme_bin *texels;
    size_t count;
} texture;

static texture *texture_of(CUtexObject object)
{
    return (texture *)(uintptr_t)object; /* NOLINT(performance-no-int-to-ptr) */
}

static bgme_bin fetch_texel(uint64_t object, uint32_t index)
{
    REQUIRE(index < texture_of(object)->count);
    double_counts.texels++;
    return texture_of(object)->texels[index];
}

#include "backends/cuda/device/draw_thread.h"

CUresult cuTexObjectCreate(CUtexObject *pTexObject, const CUDA_RESOURCE_DESC *pResDesc,
                           const CUDA_TEXTURE_DESC *pTexDesc,
                           const CUDA_RESOURCE_VIEW_DESC *pResViewDesc)
{
    CALL();
    const __typeof__(pResDesc->res.linear) *linear = &pResDesc->res.linear;
    const void *texels = (void *)(uintptr_t)linear->devPtr; /* NOLINT(performance-no-int-to-ptr) */
    REQUIRE(pResDesc->resType == CU_RESOURCE_TYPE_LINEAR && !pResDesc->flags && !pResViewDesc);
    REQUIRE(linear->format == CU_AD_FORMAT_SIGNED_INT32 && linear->numChannels == 4);
    REQUIRE(linear->sizeInBytes % 16 == 0 && linear->sizeInBytes / 16 <= 1 << 27);
    REQUIRE(pTexDesc->filterMode == CU_TR_FILTER_MODE_POINT);
    REQUIRE(double_may_use(NULL, texels, linear->sizeInBytes));
    texture *made = double_new(sizeof *made);
    *made = (texture){double_device_in_use(), texels, linear->sizeInBytes / 16};
    *pTexObject = (uintptr_t)made;
    return CUDA_SUCCESS;
}

CUresult cuTexObjectDestroy(CUtexObject texObject)
{
    RELEASING_CALL();
    REQUIRE(texture_of(texObject)->device == double_device_in_use());
    double_delete(texture_of(texObject));
    return RELEASED;
}

typedef struct grid {
    bgme_draw_launch launch;
    size_t n_threads;
} grid;

static void run_grid(void *arguments)
{
    const grid *g = arguments;
    for (size_t thread = g->n_threads; thread-- > 0;) draw_thread(&g->launch, thread);
    double_spoil(g->launch.draws.value, g->launch.draws.count);
}

static void check_pointers(const bgme_draw_launch *launch, CUstream stream)
{
    const bgme_source *s = &launch->source;
    const size_t n_bins = (size_t)s->n_rows * s->n_bins;
    REQUIRE(!s->bins || double_may_use(stream, s->bins, n_bins * sizeof *s->bins));
    REQUIRE(!s->grid || double_may_use(stream, s->grid, (s->n_bins + 1) * sizeof *s->grid));
    REQUIRE(!s->brems.numbers ||
            double_may_use(stream, s->brems.numbers, bgme_brems_count(s->brems) * sizeof(double)));
    REQUIRE(!s->texture || texture_of(s->texture)->device == double_device_in_use());
    for (int a = 0; a < BGME_N_DRAW_ARRAYS; a++) {
        const char *items = bgme_draw_array_get(a, &launch->draws);
        REQUIRE(!items ||
                double_may_use(stream, items, launch->draws.count * bgme_draw_arrays[a].bytes));
    }
}

void double_launch_draws(const bgme_draw_launch *launch, size_t n_blocks, size_t block_threads,
                         CUstream stream)
{
    REQUIRE(block_threads >= 1 && block_threads <= BGME_DRAW_BLOCK_THREADS);
    check_pointers(launch, stream);
    const grid g = {*launch, n_blocks * block_threads};
    double_enqueue(stream, run_grid, &g, sizeof g);
}
