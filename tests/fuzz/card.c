/* SLHA cards: a card means the same in a file as in memory, and the options always fit. */
#include "lib/core/input/options.h"
#include "tests/fuzz/fuzz.h"

static void check_file(const char *card, bgme_status status, const bgme_parameters *want)
{
    char by_path[64];
    bgme_options got;
    snprintf(by_path, sizeof by_path, "param_card=%s", fuzz_file(card, strlen(card)));
    REQUIRE(bgme_options_parse(by_path, &got) == status);
    for (int p = 0; status == BGME_OK && p < BGME_ABC_MA; p++)
        REQUIRE(got.parameters.value[p] == want->value[p]);
    bgme_options_release(&got);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *card = fuzz_string(data, size), converted[BGME_CARD_OPTIONS_SIZE];
    bgme_options options = bgme_default_options();
    bgme_status status = bgme_card_options(card, converted, sizeof converted);
    REQUIRE(status == BGME_OK || (status == BGME_ERR_FILE && !*converted));
    if (status == BGME_OK) status = bgme_options_parse(converted, &options);
    check_file(card, status, &options.parameters);
    bgme_options_release(&options);
    free(card);
    return 0;
}
