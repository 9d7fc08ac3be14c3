/* LHE files: whatever can be read can be given one more weight, and the copy has the same events.
 */
#include "lib/tool/formats/new_weights.h"
#include "lib/tool/formats/origin.h"
#include "tests/fuzz/fuzz.h"

/* Adds each event's legs to `legs`. Returns false after a fault. */
static bool copy_with_weight(struct span file, struct text *copy, struct text *legs)
{
    struct input input;
    struct lhe lhe = {.input = &input};
    struct new_weights weights = {0};
    struct origin origin = {0};
    bool ok = input_open(&input, fuzz_file(file.start, file.length)) && lhe_read_header(&lhe) &&
              origin_read(&origin, &lhe, false) &&
              new_weights_add(&weights, &lhe, NULL, "a <new> weight");
    if (ok) new_weights_declare(&weights, &lhe, copy);
    for (struct event event = {0}; ok && lhe_read_event(&lhe, &event);) {
        struct text record = {0};
        struct weights_gap gap;
        if ((ok = new_weights_prepare(&weights, &lhe, &record, &gap))) {
            text_add(copy, (struct span){record.chars, gap.offset});
            new_weights_print(&weights, gap, (const double[]){1}, copy);
            text_add(copy, span_of(record.chars + gap.offset));
        }
        text_add(legs, (struct span){(const char *)&event.process, sizeof event.process});
        text_add(legs, (struct span){(const char *)event.momenta, sizeof event.momenta});
        text_free(&record);
    }
    if (ok) text_add(copy, (struct span){input.window, lhe.length});
    origin_free(&origin);
    new_weights_free(&weights);
    lhe_free(&lhe);
    return input_close(&input) && ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text copy[2] = {{0}}, legs[2] = {{0}};
    if (copy_with_weight((struct span){(const char *)data, size}, &copy[0], &legs[0]) &&
        !strstr(copy[0].chars, "bgme_2")) { /* Events may use an id that the header leaves free. */
        REQUIRE(copy_with_weight(text_span(&copy[0]), &copy[1], &legs[1]));
        REQUIRE(legs[0].length == legs[1].length);
        REQUIRE(memcmp(text_string(&legs[0]), text_string(&legs[1]), legs[0].length) == 0);
    }
    for (int i = 0; i < 2; i++) {
        text_free(&copy[i]);
        text_free(&legs[i]);
    }
    return 0;
}
