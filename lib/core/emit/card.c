/* The parameters as an SLHA card, with the entries that input/card.c reads. */
#include "lib/core/emit/emit.h"
#include "lib/core/emit/page.h"
#include "lib/core/support/error.h"

#include <stdlib.h>

/* The fewest digits that give the value back. */
static int digits_of(double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.15g", value);
    return strtod(text, NULL) == value ? 15 : 17;
}

static void write_entry(FILE *file, const bgme_parameters *parameters, const char *start, int code,
                        bgme_parameter parameter)
{
    if (parameter == BGME_ZERO) return;
    const double value = parameters->value[parameter];
    fprintf(file, "%s %d %.*g # %s\n", start, code, digits_of(value), value,
            bgme_parameter_name(parameter));
}

static void write_card(FILE *file, const bgme_parameters *parameters)
{
    static const bgme_parameter inputs[] = {BGME_AEWM1, BGME_GF, BGME_AS};
    const bgme_particles all = bgme_particles_of(BGME_MODEL_SM);
    const bgme_particle *p, *const end = all.items + all.count;
    fputs("Block SMINPUTS\n", file);
    for (int i = 0; i < 3; i++) write_entry(file, parameters, "", i + 1, inputs[i]);
    fputs("Block MASS\n", file);
    for (p = all.items; p < end; p++) write_entry(file, parameters, "", p->pdg, p->mass);
    fputs("Block YUKAWA\n", file);
    for (p = all.items; p < end; p++) write_entry(file, parameters, "", p->pdg, p->yukawa);
    fputs("Block WOLFENSTEIN\n", file);
    for (int i = 0; i < 4; i++) write_entry(file, parameters, "", i + 1, BGME_LAMWS + i);
    for (p = all.items; p < end; p++) write_entry(file, parameters, "DECAY", p->pdg, p->width);
}

bgme_status bgme_emit_card(const bgme_parameters *parameters, char **text)
{
    bgme_page page;
    bgme_status status = bgme_page_open(&page);
    if (status != BGME_OK) return status;
    if (parameters->model != BGME_MODEL_ABC) write_card(page.file, parameters);
    status = bgme_page_close(&page, BGME_OK, text);
    if (status == BGME_OK && !*text) *text = calloc(1, 1);
    return status != BGME_OK || *text
               ? status
               : BGME_FAIL(BGME_ERR_MEMORY, "out of memory while writing a card");
}
