/* What the parts of the double share. One lock is held throughout each call of the driver. */
#ifndef TESTS_CUDA_DOUBLE_INTERNAL_H
#define TESTS_CUDA_DOUBLE_INTERNAL_H

#include "tests/cuda/double/double.h"

#include <cuda.h>
#include <stddef.h>

_Noreturn void double_abort(const char *function, const char *rule);

#define REQUIRE(rule) ((rule) ? (void)0 : double_abort(__func__, #rule))

/* Takes the lock, and returns whether the call is to fail. */
bool double_enter(const char *function, bool releases);
void double_leave(const bool *fails);

#define LOCKED(releases)                                                                           \
    __attribute__((cleanup(double_leave))) const bool fails = double_enter(__func__, releases)

/* The first line of a call that does nothing if it fails. */
#define CALL()                                                                                     \
    LOCKED(false);                                                                                 \
    if (fails) return CUDA_ERROR_UNKNOWN

/* The first line of a call that releases something, and what that call returns. */
#define RELEASING_CALL() LOCKED(true)
#define RELEASED (fails ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS)

/* The device of the current context; there must be one. */
int double_device_in_use(void);
CUcontext double_context_of(int device);

/* Zeroed memory that counts as one of the driver's objects. */
void *double_new(size_t bytes);
void double_delete(void *object);

/* With DOUBLE_SPOILS in the environment, makes results too large, by a share that depends on their
 * number. That shows whether a check can fail. NULL is ignored. */
void double_spoil(double *values, size_t count);

/* Generated kernels */

enum { DOUBLE_CUBIN_MAGIC = 0x0C0B1234 };

struct bgme_events;

/* What the double of NVRTC gives in place of machine code. */
typedef struct double_cubin {
    unsigned magic;
    int capability;
    void (*run_thread)(const struct bgme_events *events, const double *couplings, unsigned block,
                       unsigned size, unsigned thread);
} double_cubin;

/* Streams */

/* Resolves the NULL stream. The stream must belong to the current context. */
CUstream double_stream(CUstream stream);

/* Queues run() on a copy of the arguments. */
void double_enqueue(CUstream stream, void (*run)(void *arguments), const void *arguments,
                    size_t bytes);

/* For a call that may block the host, or that allocates outside a stream. */
void double_wait(void);

/* As double_enqueue(); but in a graph, which can run again, it is left until that is destroyed. */
void double_enqueue_release(CUstream stream, void (*run)(void *arguments), const void *arguments,
                            size_t bytes);

/* Memory */

/* Whether work that is queued on the stream now may use these bytes of device memory. */
bool double_may_use(CUstream stream, const void *first, size_t bytes);

/* On the host a kernel could read host memory, so every pointer that it gets is checked first. */
void double_check_events(const struct bgme_events *events, ptrdiff_t n_legs, CUstream stream);

/* Lets the host, acting as the device, touch the device's memory, or stops it again. */
void double_expose_memory(int device, bool exposed);

/* Pools give back what they need not keep. */
void double_trim_pools(void);

struct bgme_launch;
void double_run_single_lane(const struct bgme_launch *launch, size_t thread);
void double_run_double_double_lane(const struct bgme_launch *launch, size_t thread);

#endif
