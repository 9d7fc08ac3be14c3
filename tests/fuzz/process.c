/* Process strings: a refusal has a message, the normal form means the same, and a small process
 * can be planned exactly if it exists. */
#include "lib/core/input/reaction.h"
#include "lib/core/support/error.h"
#include "tests/fuzz/fuzz.h"

static void check_normal_form(const bgme_reaction *r, bgme_model_id model)
{
    bgme_reaction again;
    REQUIRE(bgme_reaction_parse(r->name, model, &again) == BGME_OK);
    REQUIRE(again.n_incoming == r->n_incoming && memcmp(again.pdg, r->pdg, sizeof r->pdg) == 0);
    REQUIRE(again.amplitude_orders == r->amplitude_orders);
    REQUIRE(again.squared_orders == r->squared_orders);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const options[] = {"model=sm", "model=qed", "model=abc"};
    char *text = fuzz_string(data, size);
    for (bgme_model_id model = BGME_MODEL_SM; model <= BGME_MODEL_ABC; model++) {
        bgme_reaction reaction;
        bgme_error_set("%s", "");
        if (bgme_reaction_parse(text, model, &reaction) != BGME_OK) {
            REQUIRE(*bgme_last_error());
            continue;
        }
        check_normal_form(&reaction, model);
        if (reaction.n_legs > 5) continue;
        bgme_process *process = NULL;
        REQUIRE(bgme_process_create(text, options[model], &process) ==
                bgme_process_check(text, options[model]));
        bgme_process_destroy(process);
    }
    free(text);
    return 0;
}
