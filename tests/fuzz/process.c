/* Process strings: a refusal has a message, the normal form means the same, and a small process
 * can be planned exactly if it exists. */
#include "lib/core/input/subprocess.h"
#include "lib/core/support/error.h"
#include "tests/fuzz/fuzz.h"

static void check_normal_form(const bgme_pattern *p, const bgme_model *model)
{
    bgme_pattern again;
    const char *text = p->legs.name;
    REQUIRE(bgme_pattern_parse(&text, model, &again) == BGME_OK && !*text);
    REQUIRE(again.legs.n_incoming == p->legs.n_incoming &&
            memcmp(again.legs.pdg, p->legs.pdg, sizeof p->legs.pdg) == 0);
    REQUIRE(memcmp((const void *)again.label, (const void *)p->label, sizeof p->label) == 0);
    REQUIRE(memcmp(&again.legs.chain, &p->legs.chain, sizeof p->legs.chain) == 0);
    REQUIRE(strcmp(again.legs.name, p->legs.name) == 0);
    for (int step = 0; step < p->legs.chain.n_steps; step++)
        REQUIRE(again.conditions[step].n_filters == p->conditions[step].n_filters &&
                again.conditions[step].orders.least_weighted ==
                    p->conditions[step].orders.least_weighted);
}

/* The most legs that an entry has before the first that cannot be read. */
static int check_entries(const char *text, const bgme_model *model)
{
    bgme_pattern pattern;
    int most = 0;
    do {
        bgme_error_set("%s", "");
        if (bgme_pattern_parse(&text, model, &pattern) != BGME_OK) {
            REQUIRE(*bgme_last_error());
            break;
        }
        check_normal_form(&pattern, model);
        if (pattern.legs.n_legs > most) most = pattern.legs.n_legs;
    } while (*text++);
    return most;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const options[] = {"model=sm", "model=qed", "model=abc", "model=heft"};
    static const bgme_model *const models[] = {&bgme_standard_model, &bgme_qed_model,
                                               &bgme_abc_model, &bgme_heft_model};
    char *text = fuzz_string(data, size);
    for (int model = 0; model < 4; model++) {
        if (check_entries(text, models[model]) > 5) continue;
        bgme_process *process = NULL;
        REQUIRE(bgme_process_create(text, options[model], &process) ==
                bgme_process_check(text, options[model]));
        bgme_process_destroy(process);
    }
    free(text);
    return 0;
}
