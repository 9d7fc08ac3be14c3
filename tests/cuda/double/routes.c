#include "tests/cuda/double/routes.h"

#include "backends/cpu/inlining.h"

#include <string.h>

static uint32_t count_one(uint32_t *count)
{
    return (*count)++;
}

#include "backends/cuda/device/route_thread.h"

typedef struct route_grid {
    void (*body)(const bgme_route_launch *launch, size_t thread);
    bgme_route_launch launch;
} route_grid;

static void run_route_grid(void *arguments)
{
    const route_grid *g = arguments;
    for (size_t thread = g->launch.n_threads; thread-- > 0;) g->body(&g->launch, thread);
}

bool double_launch_route(const char *name, const void *argument, size_t n_threads, CUstream stream)
{
    _Static_assert(sizeof(bgme_route_launch) <= 4096, "the limit on a kernel's parameters");
    route_grid g = {0};
#define FIND(kernel)                                                                               \
    if (strcmp(name, "bgme_" #kernel) == 0) g.body = kernel;
    BGME_ROUTE_KERNELS(FIND)
    if (!g.body) return false;
    g.launch = *(const bgme_route_launch *)argument;
    REQUIRE(g.launch.n_threads <= n_threads);
    REQUIRE(double_may_use(stream, g.launch.routes, sizeof(bgme_route)));
    for (int i = 0; i < 2 && g.body != write_route; i++) {
        const bgme_events *events = i ? &g.launch.moved.all : &g.launch.moved.packed;
        double_check_events(events, (ptrdiff_t)events->n_legs, stream);
    }
    double_enqueue(stream, run_route_grid, &g, sizeof g);
    return true;
}
