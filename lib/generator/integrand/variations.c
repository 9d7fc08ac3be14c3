/* The names are those that Pythia gives to MadGraph's weights. It pairs its own variations with
 * them in alphabetical order, which is therefore the order here. */
#include "lib/generator/integrand/variations.h"

#include "lib/generator/process/core.h"
#include "lib/generator/process/pdf_table.h"

#include <stdio.h>
#include <stdlib.h>

static void add_scales(const bgme_integrand *f, bgme_variations *list)
{
    static const char *const names[] = {"0.5", "1.0", "2.0"};
    const bgme_pdf_facts *facts = bgme_pdf_facts_of(f->pdf);
    for (int r = 0; r < 3; r++)
        for (int k = 0; k < 3; k++) {
            if (abs(r - k) > 1) continue;
            bgme_variation *v = &list->items[list->count++];
            *v = (bgme_variation){"",
                                  {0.5 * (1 << r), 0.5 * (1 << k)},
                                  facts->id,
                                  facts->member,
                                  f->job.luminosity.pdf};
            snprintf(v->name, sizeof v->name, "MUR%s_MUF%s", names[r], names[k]);
        }
    list->n_of_scales = list->count;
}

static bgme_status add_member(const bgme_integrand *f, int member, bgme_variations *list)
{
    bgme_pdf *pdf = NULL;
    bgme_status status = bgme_pdf_open_member(f->pdf, member, &pdf);
    if (status != BGME_OK) return status;
    bgme_variation *v = &list->items[list->count++];
    *v =
        (bgme_variation){.factors = {1, 1}, .pdf_id = bgme_pdf_facts_of(pdf)->id, .member = member};
    if (v->pdf_id)
        snprintf(v->name, sizeof v->name, "PDF%d", v->pdf_id);
    else
        snprintf(v->name, sizeof v->name, "PDF_MEMBER%04d", member);
    status = bgme_pdf_table_fill(pdf, &v->table);
    bgme_pdf_close(pdf);
    return status;
}

bgme_status bgme_variations_list(const bgme_integrand *f, bgme_variations *list)
{
    const int n_members = f->settings.pdf_weights ? bgme_pdf_facts_of(f->pdf)->n_members : 0;
    *list =
        (bgme_variations){.items = calloc(BGME_SCALE_VARIATIONS + n_members, sizeof *list->items)};
    if (!list->items) return BGME_NO_MEMORY();
    if (f->settings.scale_weights) add_scales(f, list);
    bgme_status status = BGME_OK;
    for (int member = 0; member < n_members && status == BGME_OK; member++)
        status = add_member(f, member, list);
    return status;
}

void bgme_variations_free(bgme_variations *list)
{
    for (int i = list->n_of_scales; i < list->count; i++)
        bgme_pdf_table_free(&list->items[i].table);
    free(list->items);
}
