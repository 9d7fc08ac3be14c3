#include "lib/core/plan/couplings.h"

#include <stdlib.h>

static uint32_t add_entry(bgme_table_layout *layout, bgme_entry entry, bgme_budget *budget)
{
    if (!BGME_RESERVE(budget, layout->entries, 1)) return BGME_ENTRY_ZERO;
    entry.next = layout->first[entry.coupling];
    layout->entries.items[layout->entries.count] = entry;
    return layout->first[entry.coupling] = (uint32_t)layout->entries.count++;
}

void bgme_layout_init(bgme_table_layout *layout, const bgme_structure *structure,
                      bool double_double, bgme_budget *budget)
{
    *layout = (bgme_table_layout){
        .first = bgme_budget_calloc(budget, structure->rules.parts.count, sizeof *layout->first),
        .double_double = double_double};
    if (!layout->first) return;
    for (int leg = 0; leg < BGME_ENTRY_ZERO + 1; leg++) {
        const int mass =
            leg < structure->n_legs
                ? structure->rules.species.items[structure->species[leg]].mass[BGME_ON_SHELL_MASS]
                : BGME_COUPLING_ZERO;
        BGME_PUSH(budget, layout->entries, (bgme_entry){1, mass, BGME_REAL_PART, 0});
    }
    add_entry(layout, (bgme_entry){1, BGME_COUPLING_ONE, BGME_REAL_PART, 0}, budget);
    add_entry(layout, (bgme_entry){-1, BGME_COUPLING_ONE, BGME_REAL_PART, 0}, budget);
}

void bgme_layout_release(bgme_table_layout *layout)
{
    free(layout->entries.items);
    free(layout->first);
    *layout = (bgme_table_layout){0};
}

uint32_t bgme_layout_entry(bgme_table_layout *layout, double constant, int coupling,
                           bgme_entry_part part, bgme_budget *budget)
{
    if (coupling == BGME_COUPLING_ZERO) return BGME_ENTRY_ZERO;
    if (coupling == BGME_COUPLING_I && part != BGME_REAL_PART)
        return bgme_layout_entry(layout, constant, BGME_COUPLING_ONE, BGME_REAL_PART, budget);
    const bgme_entry *entries = layout->entries.items;
    for (uint32_t i = layout->first[coupling]; i; i = entries[i].next)
        if (entries[i].constant == constant && entries[i].part == part) return i;
    if (part < BGME_MODULUS) add_entry(layout, (bgme_entry){-constant, coupling, part, 0}, budget);
    return add_entry(layout, (bgme_entry){constant, coupling, part, 0}, budget);
}

static bgme_quad part_of(bgme_complex_quad value, bgme_entry_part part)
{
    if (part < BGME_MODULUS) return part == BGME_REAL_PART ? __real__ value : __imag__ value;
    const double modulus = cabs((double complex)value);
    if (part == BGME_MODULUS) return modulus;
    return part == BGME_SQUARED_MODULUS ? modulus * modulus : 1 / (modulus * modulus);
}

void bgme_layout_fill(const bgme_table_layout *layout, bgme_values values, double *table)
{
    double *pair = table + layout->entries.count;
    for (size_t i = 0; i < layout->entries.count; i++) {
        const bgme_entry *entry = &layout->entries.items[i];
        const bgme_quad value =
            entry->constant * part_of(bgme_value(values, entry->coupling), entry->part);
        table[i] = (double)value;
        if (!layout->double_double) continue;
        *pair++ = table[i];
        *pair++ = (double)(value - table[i]);
    }
}
