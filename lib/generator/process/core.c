#include "lib/generator/process/core.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bgme_status bgme_core(bgme_status status)
{
    return status == BGME_OK ? BGME_OK : BGME_FAIL(status, "%s", bgme_last_error());
}

bgme_status bgme_core_create(const char *process, const char *options, const char *more,
                             bgme_process **out)
{
    char *all = NULL;
    if (asprintf(&all, "%s %s", options, more) < 0) return BGME_NO_MEMORY();
    const bgme_status status = bgme_core(bgme_process_create(process, all, out));
    free(all);
    return status;
}

bgme_status bgme_core_probe(const char *process, const char *options, bgme_process **out)
{
    return bgme_core_create(process, options,
                            "backend=cpu threads=1 helicity=summed precision=double compile=off",
                            out);
}

double bgme_core_parameter(const bgme_process *process, const char *name)
{
    double value = NAN;
    return bgme_process_get_parameter(process, name, &value) == BGME_OK ? value : NAN;
}
