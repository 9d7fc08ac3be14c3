/* Tables of momenta: the reader stops only at the end of the file or at a fault. */
#include "lib/tool/formats/table.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { N_LEGS = 3 };
    double momenta[4 * N_LEGS];
    struct input input;
    struct table table = {.input = &input};
    if (input_open(&input, fuzz_file(data, size)))
        while (!input_failed(&input) && table_read_header(&table))
            while (table_read_row(&table, N_LEGS, momenta)) continue;
    REQUIRE(input_failed(&input) || (input.ended && input.length == 0));
    table_free(&table);
    input_close(&input);
    return 0;
}
