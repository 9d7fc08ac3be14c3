/* Stands in for device_cuda.c where the CUDA Toolkit is missing. Only a libbgme from another build
 * can then have a GPU; a NULL device leaves the points to the CPU. */
#include "lib/generator/integrand/device.h"

bgme_status bgme_device_open(int number, bgme_device **out)
{
    (void)number;
    *out = NULL;
    return BGME_OK;
}

void bgme_device_close(bgme_device *device)
{
    (void)device;
}

bgme_status bgme_device_draw(bgme_device *device, const bgme_job *job, bool has_changed)
{
    (void)device, (void)job, (void)has_changed;
    return BGME_ERR_BACKEND;
}

bgme_status bgme_device_evaluate(bgme_device *device, const bgme_process *group, size_t first_row,
                                 size_t count)
{
    (void)device, (void)group, (void)first_row, (void)count;
    return BGME_ERR_BACKEND;
}

bgme_status bgme_device_finish(bgme_device *device, const bgme_job *job)
{
    (void)device, (void)job;
    return BGME_ERR_BACKEND;
}
