#include "backends/cuda/module/staging.h"

#include "backends/arrays.h"

#include <stdlib.h>

enum { N_SLOTS = 2, ALIGNMENT = 256 };

typedef struct slot {
    CUstream stream;
    char *buffer;
    size_t capacity;
    size_t first, count; /* The events that are under way. */
} slot;

struct bgme_staging {
    slot slots[N_SLOTS];
};

/* A chunk's arrays in one block of memory: the inputs, then the outputs. */
typedef struct packing {
    bgme_events events;
    size_t input_bytes, bytes;
} packing;

typedef struct call {
    const bgme_runner *runner;
    const bgme_events *events;
    bgme_faults *faults;
} call;

bgme_status bgme_staging_create(bgme_staging **out)
{
    bgme_staging *staging = calloc(1, sizeof *staging);
    if (!staging) return BGME_FAIL(BGME_ERR_MEMORY, "no memory for a workspace");
    for (int i = 0; i < N_SLOTS; i++) {
        CUstream stream;
        const bgme_status status = BGME_CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
        if (status != BGME_OK) {
            bgme_staging_destroy(staging, true);
            return status;
        }
        staging->slots[i].stream = stream;
    }
    *out = staging;
    return BGME_OK;
}

void bgme_staging_destroy(bgme_staging *staging, bool on_device)
{
    for (slot *s = staging->slots; s < staging->slots + N_SLOTS && on_device; s++) {
        if (s->stream) bgme_driver.cuStreamDestroy(s->stream);
        if (s->buffer) bgme_driver.cuMemFreeHost(s->buffer);
    }
    free(staging);
}

static size_t aligned(size_t bytes)
{
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* Lays a chunk out from `block` on, which is NULL to learn the size alone. */
static packing lay_out(const bgme_events *chunk, int n_legs, char *block)
{
    packing p = {.events = *chunk};
    p.events.momenta = (const double *)block;
    p.events.component_stride = 1;
    p.events.leg_stride = 4;
    p.events.event_stride = 4 * n_legs;
    p.bytes = aligned(chunk->count * (size_t)p.events.event_stride * sizeof(double));
    for (int outputs = 0; outputs < 2; outputs++) {
        p.input_bytes = p.bytes;
        BGME_EACH_ARRAY(array) {
            /* The statuses come back in any case, to find the bad events. */
            const bool wanted =
                bgme_array_get(array, chunk) || array->field == offsetof(bgme_events, status);
            if (array->is_output != outputs || !wanted) continue;
            if (block) bgme_array_set(array, &p.events, block + p.bytes);
            p.bytes += aligned(bgme_array_bytes(array, chunk, chunk->count));
        }
    }
    return p;
}

static void copy_momenta(const bgme_events *from, int n_legs, double *to)
{
    if (from->component_stride == 1 && from->leg_stride == 4 && from->event_stride == 4 * n_legs) {
        memcpy(to, from->momenta, from->count * (size_t)from->event_stride * sizeof *to);
        return;
    }
    for (ptrdiff_t event = 0; event < (ptrdiff_t)from->count; event++)
        for (int leg = 0; leg < n_legs; leg++)
            for (int mu = 0; mu < 4; mu++)
                *to++ = from->momenta[event * from->event_stride + leg * from->leg_stride +
                                      mu * from->component_stride];
}

static void copy_arrays(const bgme_events *from, const bgme_events *to, bool outputs)
{
    BGME_EACH_ARRAY(array) {
        char *source = bgme_array_get(array, from), *target = bgme_array_get(array, to);
        if (array->is_output == outputs && source && target)
            memcpy(target, source, bgme_array_bytes(array, from, from->count));
    }
}

/* Grows to a power of two, so that slowly growing batches seldom allocate. */
static bgme_status reserve(slot *s, size_t bytes)
{
    if (bytes <= s->capacity) return BGME_OK;
    size_t capacity = 4096;
    while (capacity < bytes) capacity *= 2;
    void *buffer;
    BGME_TRY(BGME_CU(cuMemAllocHost, &buffer, capacity));
    if (s->buffer) bgme_driver.cuMemFreeHost(s->buffer);
    s->buffer = buffer;
    s->capacity = capacity;
    return BGME_OK;
}

static bgme_status enqueue_round_trip(const call *c, const slot *s, const bgme_events *chunk,
                                      CUdeviceptr block)
{
    const packing p = lay_out(chunk, c->runner->n_legs, bgme_device_pointer(block));
    BGME_TRY(BGME_CU(cuMemcpyHtoDAsync, block, s->buffer, p.input_bytes, s->stream));
    BGME_TRY(bgme_runner_enqueue(c->runner, &p.events, s->stream));
    return BGME_CU(cuMemcpyDtoHAsync, s->buffer + p.input_bytes, block + p.input_bytes,
                   p.bytes - p.input_bytes, s->stream);
}

static bgme_status submit(const call *c, slot *s, size_t first, size_t count)
{
    const int n_legs = c->runner->n_legs;
    const bgme_events chunk = bgme_events_slice(c->events, first, count);
    BGME_TRY(reserve(s, lay_out(&chunk, n_legs, NULL).bytes));
    const packing p = lay_out(&chunk, n_legs, s->buffer);
    copy_momenta(&chunk, n_legs, (double *)s->buffer);
    copy_arrays(&chunk, &p.events, false);

    CUdeviceptr block;
    BGME_TRY(BGME_CU(cuMemAllocFromPoolAsync, &block, p.bytes, c->runner->gpu->pool, s->stream));
    const bgme_status status = enqueue_round_trip(c, s, &chunk, block);
    bgme_driver.cuMemFreeAsync(block, s->stream);
    s->first = first;
    s->count = status == BGME_OK ? chunk.count : 0;
    return status;
}

/* Waits for the slot's chunk, if it has one, and hands the results to the caller. */
static bgme_status collect(const call *c, slot *s)
{
    if (!s->count) return BGME_OK;
    const int n_legs = c->runner->n_legs;
    const bgme_events chunk = bgme_events_slice(c->events, s->first, s->count);
    BGME_TRY(BGME_CU(cuStreamSynchronize, s->stream));
    s->count = 0;
    const bgme_events results = lay_out(&chunk, n_legs, s->buffer).events;
    copy_arrays(&results, &chunk, true);
    for (size_t i = 0; i < chunk.count; i++)
        if (results.status[i] != BGME_EVENT_OK)
            bgme_faults_add(c->faults, s->first + i, results.status[i]);
    return BGME_OK;
}

/* Also waits for what a failed submit() has left on a stream. */
static bgme_status collect_all(const call *c, bgme_staging *staging)
{
    for (slot *s = staging->slots; s < staging->slots + N_SLOTS; s++)
        BGME_TRY(s->count ? collect(c, s) : BGME_CU(cuStreamSynchronize, s->stream));
    return BGME_OK;
}

static bgme_status pipeline(const call *c, bgme_staging *staging)
{
    const size_t n_events = c->events->count, most = c->runner->variants[0].chunk_events;
    size_t chunk = n_events < most ? n_events : most, n_slots = N_SLOTS;
    for (size_t first = 0, turn = 0; first < n_events; turn++) {
        slot *s = &staging->slots[turn % n_slots];
        BGME_TRY(collect(c, s));
        bgme_status status = submit(c, s, first, chunk);
        /* Short of memory, give up the overlap first, and then halve the chunks. */
        for (size_t fewer = chunk; status == BGME_ERR_MEMORY && fewer; fewer /= 2) {
            BGME_TRY(collect_all(c, staging));
            n_slots = 1;
            chunk = fewer;
            status = submit(c, staging->slots, first, chunk);
        }
        BGME_TRY(status);
        first += chunk;
    }
    for (int i = 0; i < N_SLOTS; i++) BGME_TRY(collect(c, &staging->slots[i]));
    return BGME_OK;
}

bgme_status bgme_staging_evaluate(bgme_staging *staging, const bgme_runner *runner,
                                  const bgme_events *events, bgme_faults *faults)
{
    const bgme_status status = pipeline(&(call){runner, events, faults}, staging);
    for (slot *s = staging->slots; s < staging->slots + N_SLOTS && status != BGME_OK; s++) {
        bgme_driver.cuStreamSynchronize(s->stream);
        s->count = 0;
    }
    return status;
}
