/* The parameters as an SLHA card, with the entries that input/card.c reads. */
#include "lib/core/emit/emit.h"
#include "lib/core/emit/page.h"
#include "lib/core/model/model.h"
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
            bgme_parameter_name(parameters->model, parameter));
}

static void write_card(FILE *file, const bgme_parameters *parameters)
{
    static const bgme_parameter inputs[] = {BGME_AEWM1, BGME_GF, BGME_AS};
    const bgme_particles all = bgme_standard_model.particles;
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

static bool in_same_block(const bgme_parameter_info *a, const bgme_parameter_info *b)
{
    return a->block && b->block && bgme_span_is(bgme_span_of(a->block), b->block);
}

/* Writes the block of input number `first`, unless an earlier input is in it too. */
static void write_block(FILE *file, const bgme_parameters *parameters, bgme_parameter first)
{
    const bgme_parameter_list all = parameters->model->parameters;
    const bool is_width = all.items[first].kind == BGME_WIDTH;
    for (int p = first - 1; p >= all.first; p--)
        if (in_same_block(&all.items[p], &all.items[first])) return;
    if (!is_width) fprintf(file, "Block %s\n", all.items[first].block);
    for (int p = first; p < all.end; p++) {
        if (!in_same_block(&all.items[p], &all.items[first])) continue;
        const double value = parameters->value[p];
        if (is_width) fputs("DECAY", file);
        for (int i = 0; i < all.items[p].n_codes; i++) fprintf(file, " %d", all.items[p].codes[i]);
        fprintf(file, " %.*g # %s\n", digits_of(value), value, all.items[p].name);
    }
}

/* What a shower needs to know of a particle that the Standard Model lacks. */
static void write_quantum_numbers(FILE *file, const bgme_particle *p)
{
    if (bgme_standard_particle(p->pdg)) return;
    fprintf(file, "Block QNUMBERS %d # %s %s\n 1 %d\n 2 %d\n 3 %d\n 4 %d\n", p->pdg, p->name,
            p->anti_name ? p->anti_name : "", p->charge, p->spin + 1, p->colours,
            p->anti_name != NULL);
}

/* The widths come last. */
static void write_model_card(FILE *file, const bgme_parameters *parameters)
{
    const bgme_parameter_list all = parameters->model->parameters;
    for (int i = 0; i < parameters->model->particles.count; i++)
        write_quantum_numbers(file, &parameters->model->particles.items[i]);
    for (int widths = 0; widths < 2; widths++)
        for (int p = all.first; p < all.end; p++)
            if (all.items[p].block && (all.items[p].kind == BGME_WIDTH) == widths)
                write_block(file, parameters, p);
}

bgme_status bgme_emit_card(const bgme_parameters *parameters, char **text)
{
    bgme_page page;
    bgme_status status = bgme_page_open(&page);
    if (status != BGME_OK) return status;
    if (!bgme_is_built_in(parameters->model))
        write_model_card(page.file, parameters);
    else if (parameters->model != &bgme_abc_model)
        write_card(page.file, parameters);
    status = bgme_page_close(&page, BGME_OK, text);
    if (status == BGME_OK && !*text) *text = calloc(1, 1);
    return status != BGME_OK || *text
               ? status
               : BGME_FAIL(BGME_ERR_MEMORY, "out of memory while writing a card");
}
