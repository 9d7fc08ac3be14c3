/* Runs a job's kernels on a GPU. Its points and rows stay there. */
#ifndef BGME_GENERATOR_DEVICE_H
#define BGME_GENERATOR_DEVICE_H

#include "lib/generator/integrand/job.h"

/* Each takes a job whose pointers are all to device memory. */
#define BGME_POINT_KERNEL "bgme_draw_points_on_device"
#define BGME_ROW_KERNEL "bgme_finish_rows_on_device"
enum { BGME_POINT_THREADS = 64 }; /* In a block of either kernel. */

typedef struct bgme_device bgme_device;

/* Close it even if this fails. It stays NULL if this library has no CUDA. */
bgme_status bgme_device_open(int number, bgme_device **out);

/* NULL is ignored. */
void bgme_device_close(bgme_device *device);

/* In these three, `job` is the host's. Each waits for the GPU. */

/* Fetches the counts. It sends the proposal only if that `has_changed`. */
bgme_status bgme_device_draw(bgme_device *device, const bgme_job *job, bool has_changed);

bgme_status bgme_device_evaluate(bgme_device *device, const bgme_process *group, size_t first_row,
                                 size_t count);

/* Fetches the counts, and the accepted points if events are made, or else the points' weights. */
bgme_status bgme_device_finish(bgme_device *device, const bgme_job *job);

#endif
