/* Process strings: a refusal has a message, the normal form means the same, and a small process
 * can be planned exactly if it exists. */
#include "lib/core/input/subprocess.h"
#include "lib/core/support/error.h"
#include "tests/fuzz/fuzz.h"

static void check_normal_form(const bgme_subprocess *r, bgme_model_id model)
{
    bgme_subprocess again;
    REQUIRE(bgme_subprocess_parse(r->name, model, &again) == BGME_OK);
    REQUIRE(again.n_incoming == r->n_incoming && memcmp(again.pdg, r->pdg, sizeof r->pdg) == 0);
    REQUIRE(again.amplitude_orders == r->amplitude_orders);
    REQUIRE(again.squared_orders == r->squared_orders);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const options[] = {"model=sm", "model=qed", "model=abc"};
    char *text = fuzz_string(data, size);
    for (bgme_model_id model = BGME_MODEL_SM; model <= BGME_MODEL_ABC; model++) {
        bgme_subprocess subprocess;
        bgme_error_set("%s", "");
        if (bgme_subprocess_parse(text, model, &subprocess) != BGME_OK) {
            REQUIRE(*bgme_last_error());
            continue;
        }
        check_normal_form(&subprocess, model);
        if (subprocess.n_legs > 5) continue;
        bgme_process *process = NULL;
        REQUIRE(bgme_process_create(text, options[model], &process) ==
                bgme_process_check(text, options[model]));
        bgme_process_destroy(process);
    }
    free(text);
    return 0;
}
