/* Creating, extending and destroying handles. */
#include "lib/core/api/widths.h"
#include "lib/core/runtime/catalogue.h"
#include "lib/core/support/error.h"
#include "lib/core/support/fpenv.h"

static bgme_status open_group(const char *process, const char *options_text, bgme_group **out)
{
    if (!process) return BGME_FAIL(BGME_ERR_ARGUMENT, "the process string is NULL");
    bgme_options options;
    bgme_status status = bgme_options_parse(options_text, &options);
    if (status == BGME_OK) status = bgme_widths_compute(&options.parameters);
    if (status == BGME_OK) return bgme_group_create(&options, out);
    bgme_options_release(&options);
    return status;
}

bgme_status bgme_process_create(const char *process, const char *options, bgme_process **out)
{
    if (!out) return BGME_FAIL(BGME_ERR_ARGUMENT, "the pointer for the new handle is NULL");
    const bgme_fpenv host = bgme_fpenv_enter();
    bgme_group *group = NULL;
    bgme_status status = open_group(process, options, &group);
    if (status == BGME_OK) status = bgme_group_add(group, process);
    *out = status == BGME_OK ? &group->handle : NULL;
    if (status != BGME_OK) bgme_group_destroy(group);
    bgme_fpenv_leave(host);
    return status;
}

bgme_status bgme_process_add(bgme_process *process, const char *more)
{
    if (!process || !more)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the handle or the process string is NULL");
    if (bgme_is_borrowed(process))
        return BGME_FAIL(BGME_ERR_ARGUMENT, "a subprocess cannot be added to; pass its group");
    const bgme_fpenv host = bgme_fpenv_enter();
    const bgme_status status = bgme_group_add(process->group, more);
    bgme_fpenv_leave(host);
    return status;
}

void bgme_process_destroy(bgme_process *process)
{
    if (process && !bgme_is_borrowed(process)) bgme_group_destroy(process->group);
}

bgme_status bgme_process_check(const char *process, const char *options)
{
    const bgme_fpenv host = bgme_fpenv_enter();
    bgme_group *group = NULL;
    bgme_status status = open_group(process, options, &group);
    if (status == BGME_OK) status = bgme_catalogue_check(group, process);
    bgme_group_destroy(group);
    bgme_fpenv_leave(host);
    return status;
}
