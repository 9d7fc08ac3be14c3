/* Device memory, pools, page-locked memory and copies. */
#include "tests/cuda/double/internal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 256, HOST = -1 };

struct CUmemPoolHandle_st {
    int device;
    size_t used, reserved, threshold;
};

typedef struct block {
    struct block *next;
    int device; /* Or HOST. */
    char *first, *mapping;
    size_t bytes, mapped_bytes; /* Without the guard page. */
    CUmemoryPool pool;          /* Or NULL, and then the rest is unused. */
    CUstream stream;
    bool released; /* Though its stream has not got that far. */
} block;

static block *blocks;
static CUmemoryPool pools[DOUBLE_MAX_DEVICES];

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

static size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static char *pointer_to(CUdeviceptr address)
{
    return (char *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static size_t *free_bytes_of(int device)
{
    return device == HOST ? &double_machine.free_pinned_bytes
                          : &double_machine.devices[device].free_bytes;
}

static block *find(const void *first, size_t bytes)
{
    for (block *b = blocks; b; b = b->next) {
        const uintptr_t offset = (uintptr_t)first - (uintptr_t)b->first;
        if (!b->released && offset < b->bytes && bytes <= b->bytes - offset) return b;
    }
    return NULL;
}

bool double_may_use(CUstream stream, const void *first, size_t bytes)
{
    const block *b = find(first, bytes);
    return b && b->device == double_device_in_use() &&
           (!b->pool || b->stream == double_stream(stream));
}

static void expose(const block *b, bool exposed)
{
    REQUIRE(!mprotect(b->mapping, b->mapped_bytes, exposed ? PROT_READ | PROT_WRITE : PROT_NONE));
}

void double_expose_memory(int device, bool exposed)
{
    for (const block *b = blocks; b; b = b->next)
        if (b->device == device) expose(b, exposed);
}

/* NULL if the device has too little memory. */
static block *map(int device, size_t bytes)
{
    REQUIRE(bytes > 0);
    if (bytes > *free_bytes_of(device)) return NULL;
    *free_bytes_of(device) -= bytes;
    block *b = double_new(sizeof *b);
    *b = (block){.next = blocks,
                 .device = device,
                 .bytes = bytes,
                 .mapped_bytes = round_up(bytes, page_bytes())};
    b->mapping =
        mmap(NULL, b->mapped_bytes + page_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(b->mapping != MAP_FAILED);
    b->first = b->mapping + b->mapped_bytes - round_up(bytes, ALIGNMENT);
    return blocks = b;
}

static void poison(void *block_pointer)
{
    const block *b = *(block **)block_pointer;
    memset(b->mapping, 0xFF, b->mapped_bytes);
}

static void unmap(void *block_pointer)
{
    block *b = *(block **)block_pointer, **link = &blocks;
    while (*link != b) link = &(*link)->next;
    *link = b->next;
    munmap(b->mapping, b->mapped_bytes + page_bytes());
    double_delete(b);
}

static block *release(const void *first, int device)
{
    block *b = find(first, 1);
    REQUIRE(b && b->first == first && b->device == device);
    *free_bytes_of(device) += b->bytes;
    b->released = true;
    return b;
}

static void *allocate_now(int device, size_t bytes)
{
    double_wait();
    block *b = map(device, bytes);
    if (!b) return NULL;
    expose(b, true);
    poison(&b);
    expose(b, device == HOST);
    return b->first;
}

/* A real driver may wait for queued work first, but need not. */
static void free_now(const void *first, int device)
{
    double_wait();
    block *b = release(first, device);
    REQUIRE(!b->pool);
    unmap(&b);
}

CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize)
{
    CALL();
    *dptr = (uintptr_t)allocate_now(double_device_in_use(), bytesize);
    return *dptr ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemFree(CUdeviceptr dptr)
{
    RELEASING_CALL();
    free_now(pointer_to(dptr), double_device_in_use());
    return RELEASED;
}

CUresult cuMemAllocHost(void **pp, size_t bytesize)
{
    CALL();
    double_device_in_use();
    *pp = allocate_now(HOST, bytesize);
    return *pp ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemFreeHost(void *p)
{
    RELEASING_CALL();
    double_device_in_use();
    free_now(p, HOST);
    return RELEASED;
}

CUresult cuPointerGetAttribute(void *data, CUpointer_attribute attribute, CUdeviceptr ptr)
{
    CALL();
    REQUIRE(attribute == CU_POINTER_ATTRIBUTE_DEVICE_POINTER);
    const block *b = find(pointer_to(ptr), 1);
    if (!b || b->device != double_device_in_use()) return CUDA_ERROR_INVALID_VALUE;
    *(CUdeviceptr *)data = ptr;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *poolProps)
{
    CALL();
    const int device = poolProps->location.id;
    REQUIRE(poolProps->allocType == CU_MEM_ALLOCATION_TYPE_PINNED);
    REQUIRE(poolProps->location.type == CU_MEM_LOCATION_TYPE_DEVICE);
    REQUIRE(device >= 0 && device < double_machine.n_devices);
    REQUIRE(double_machine.devices[device].has_pools && !pools[device]);
    for (size_t i = 0; i < sizeof poolProps->reserved; i++) REQUIRE(!poolProps->reserved[i]);
    *pool = pools[device] = double_new(sizeof **pool);
    (*pool)->device = device;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attr, void *value)
{
    CALL();
    REQUIRE(attr == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD);
    pool->threshold = *(cuuint64_t *)value;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolDestroy(CUmemoryPool pool)
{
    RELEASING_CALL();
    REQUIRE(pool->used == 0);
    pools[pool->device] = NULL;
    double_delete(pool);
    return RELEASED;
}

void double_trim_pools(void)
{
    for (int i = 0; i < DOUBLE_MAX_DEVICES; i++)
        if (pools[i] && pools[i]->reserved > pools[i]->threshold)
            pools[i]->reserved = pools[i]->used;
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *dptr, size_t bytesize, CUmemoryPool pool,
                                 CUstream hStream)
{
    CALL();
    REQUIRE(pool && pool == pools[double_device_in_use()]);
    block *b = map(pool->device, bytesize);
    if (!b) return CUDA_ERROR_OUT_OF_MEMORY;
    b->pool = pool;
    b->stream = double_stream(hStream);
    pool->used += bytesize;
    if (pool->used > pool->reserved)
        pool->reserved = pool->used;
    else
        double_counts.allocations--;
    double_enqueue(hStream, poison, &b, sizeof(block *));
    *dptr = (uintptr_t)b->first;
    return CUDA_SUCCESS;
}

CUresult cuMemFreeAsync(CUdeviceptr dptr, CUstream hStream)
{
    RELEASING_CALL();
    block *b = release(pointer_to(dptr), double_device_in_use());
    REQUIRE(b->pool && b->stream == double_stream(hStream));
    b->pool->used -= b->bytes;
    double_enqueue_release(hStream, unmap, &b, sizeof(block *));
    return RELEASED;
}

typedef struct copy {
    void *to;
    const void *from;
    size_t bytes;
    void *snapshot; /* To be freed afterwards. */
} copy;

static void run_copy(void *arguments)
{
    const copy *c = arguments;
    memcpy(c->to, c->from, c->bytes);
    free(c->snapshot);
}

static bool is_pinned(const void *first, size_t bytes)
{
    const block *b = find(first, bytes);
    REQUIRE(b ? b->device == HOST : !find(first, 1));
    return b != NULL;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dstDevice, const void *srcHost, size_t ByteCount,
                           CUstream hStream)
{
    CALL();
    copy c = {pointer_to(dstDevice), srcHost, ByteCount, NULL};
    REQUIRE(double_may_use(hStream, c.to, ByteCount));
    if (!is_pinned(srcHost, ByteCount)) {
        double_wait();
        c.from = c.snapshot = malloc(ByteCount);
        REQUIRE(c.snapshot);
        memcpy(c.snapshot, srcHost, ByteCount);
    }
    double_enqueue(hStream, run_copy, &c, sizeof c);
    return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoHAsync(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount, CUstream hStream)
{
    CALL();
    const copy c = {dstHost, pointer_to(srcDevice), ByteCount, NULL};
    REQUIRE(double_may_use(hStream, c.from, ByteCount));
    double_counts.waits += !is_pinned(dstHost, ByteCount);
    double_enqueue(hStream, run_copy, &c, sizeof c);
    return CUDA_SUCCESS;
}
