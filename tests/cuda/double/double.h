/* A test double of the CUDA driver, cuBLAS and NVRTC, and the controls that tests have over it.
 *
 * It runs the kernels' own source on the host, thread by thread; host_block.h says how for blocks.
 * It takes every liberty that a real driver may take, and aborts with a message on any use that a
 * real one need not put up with:
 *
 *   - Work on a stream is done as late as possible, which is when somebody waits for it.
 *   - Device memory starts as NaN, ends at a guard page, and faults when the host touches it.
 *   - Memory from a pool can be used only on its stream, between its allocation and its release.
 *   - Each object belongs to a device, whose context must be current.
 *   - While a graph is captured, only a thread in the relaxed mode may allocate or wait. */
#ifndef TESTS_CUDA_DOUBLE_H
#define TESTS_CUDA_DOUBLE_H

#include <stdbool.h>
#include <stddef.h>

enum { DOUBLE_MAX_DEVICES = 3 };

typedef struct double_device {
    int compute_capability; /* 90 for 9.0. */
    bool has_pools;
    size_t free_bytes;
    int shared_bytes;      /* The most that it offers a block. */
    bool withholds_shared; /* It refuses a kernel that asks for that. */
} double_device;

/* Change it only while no other thread is in the driver. */
extern struct double_machine {
    int driver_version, n_devices;
    double_device devices[DOUBLE_MAX_DEVICES];
    size_t free_pinned_bytes;
    /* If positive, the call that is this many from now fails. One that releases something does so
     * all the same, as when it reports the error of earlier work. */
    long calls_until_failure;
} double_machine;

extern struct double_counts {
    /* Those alive: modules, streams, pools, cuBLAS handles, allocations, and references to a
     * context beyond the one that keeps it alive. */
    long objects;
    long allocations; /* Objects made, with memory from a pool only where the pool had to grow. */
    long waits;       /* Calls that may block the host until the device has caught up. */
    long texels;      /* Fetched from textures. */
    size_t points;    /* Drawn for the generator. */
    long products;    /* cuBLAS calls. */
    long generated_launches;
    long blocks;                       /* Groups of events that a block has run. */
    int most_streams_at_work;          /* At one time. */
    size_t most_lanes;                 /* In one launch. */
    size_t events[DOUBLE_MAX_DEVICES]; /* Finished. */
    const char *failed_call; /* The last that was made to fail, unless it only releases. */
} double_counts;

/* Two devices of two multiprocessors each, with ample memory; zeroes all counts but `objects`. */
void double_reset(void);

/* How many contexts the calling thread has pushed, and the device of the top one, or -1. */
int double_context_depth(void);
int double_current_device(void);

#endif
