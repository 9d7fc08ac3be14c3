#include "lib/core/block/chips.h"

#include "lib/core/support/error.h"

#define KIB(count) ((size_t)(count) << 10)

/* From the tables of the CUDA Programming Guide. */
static const bgme_chip chips[] = {
    {75, KIB(64), KIB(64), 2},     {80, KIB(163), KIB(164), 32}, {86, KIB(99), KIB(100), 2},
    {87, KIB(163), KIB(164), 2},   {89, KIB(99), KIB(100), 2},   {90, KIB(227), KIB(228), 64},
    {100, KIB(227), KIB(228), 64}, {103, KIB(227), KIB(228), 2}, {110, KIB(227), KIB(228), 2},
    {120, KIB(99), KIB(100), 2},   {121, KIB(99), KIB(100), 2}};

bgme_status bgme_chip_find(int capability, bgme_chip *chip)
{
    const size_t count = sizeof chips / sizeof *chips;
    for (size_t i = 0; i < count; i++)
        if (chips[i].capability == capability) {
            *chip = chips[i];
            return BGME_OK;
        }
    bgme_error_set("unknown target sm_%d; the targets are", capability);
    for (size_t i = 0; i < count; i++) bgme_error_append(" sm_%d", chips[i].capability);
    return BGME_ERR_OPTION;
}
