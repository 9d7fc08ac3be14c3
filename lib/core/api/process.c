/* Creating and destroying handles. */
#include "lib/core/plan/request.h"
#include "lib/core/runtime/handle.h"
#include "lib/core/support/error.h"
#include "lib/core/support/fpenv.h"

#include <stdlib.h>

static bgme_status parse(const char *process, const char *options_text, bgme_subprocess *subprocess,
                         bgme_options *options)
{
    if (!process) return BGME_FAIL(BGME_ERR_ARGUMENT, "the process string is NULL");
    const bgme_status status = bgme_options_parse(options_text, options);
    return status == BGME_OK
               ? bgme_subprocess_parse(process, (bgme_model_id)options->model, subprocess)
               : status;
}

bgme_status bgme_process_create(const char *process, const char *options, bgme_process **out)
{
    if (!out) return BGME_FAIL(BGME_ERR_ARGUMENT, "the pointer for the new handle is NULL");
    *out = calloc(1, sizeof **out);
    if (!*out) return BGME_FAIL(BGME_ERR_MEMORY, "no memory for a handle");
    const bgme_fpenv host = bgme_fpenv_enter();
    bgme_options parsed;
    bgme_status status = parse(process, options, &(*out)->subprocess, &parsed);
    if (status == BGME_OK) status = bgme_process_replan(*out, &parsed);
    bgme_fpenv_leave(host);
    if (status != BGME_OK) {
        free(*out);
        *out = NULL;
    }
    return status;
}

void bgme_process_destroy(bgme_process *process)
{
    if (!process) return;
    bgme_process_release_engines(process);
    free(process);
}

bgme_status bgme_process_check(const char *process, const char *options)
{
    const bgme_fpenv host = bgme_fpenv_enter();
    bgme_subprocess subprocess;
    bgme_options parsed;
    bgme_request *request = NULL;
    bgme_status status = parse(process, options, &subprocess, &parsed);
    if (status == BGME_OK) status = bgme_request_create(&subprocess, &parsed, &request);
    free(request);
    bgme_fpenv_leave(host);
    return status;
}
