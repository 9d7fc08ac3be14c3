/* Option strings: a refusal has a message, and whatever is accepted gives a number or a status. */
#include "lib/core/input/options.h"
#include "lib/core/model/model.h"
#include "lib/core/support/error.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static void evaluate_with(const char *text, const bgme_options *options)
{
    static const char *const processes[] = {"u d~ > u d~ QED=2", "e- a > e- a", "a b > a b",
                                            "g g > g g HIG=2"};
    static const double momenta[] = {50, 0, 0, 50, 50, 0, 0, -50, 50, 30, 0, 40, 50, -30, 0, -40};
    if (options->loaded || options->threads != 1 || options->backend != BGME_BACKEND_CPU ||
        options->compile == BGME_COMPILE_ON)
        return;
    bgme_process *process = NULL;
    double me2 = NAN;
    if (bgme_process_create(processes[options->model], text, &process) != BGME_OK)
        REQUIRE(*bgme_last_error());
    else if (bgme_evaluate(process, 1, momenta, &me2) == BGME_OK)
        REQUIRE(isfinite(me2));
    bgme_process_destroy(process);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_string(data, size);
    if (!strcasestr(text, "param_card") && !strchr(text, '/')) { /* It would open any file. */
        bgme_options options;
        bgme_error_set("%s", "");
        if (bgme_options_parse(text, &options) == BGME_OK) {
            for (int p = 0; p < options.parameters.model->parameters.end; p++)
                REQUIRE(isfinite(options.parameters.value[p]));
            evaluate_with(text, &options);
        } else {
            REQUIRE(*bgme_last_error());
        }
        bgme_options_release(&options);
    }
    free(text);
    return 0;
}
