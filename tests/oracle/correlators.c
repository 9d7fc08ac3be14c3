/* T_i.T_j is the sum over c of the products of T_i^c C_a and T_j^c C_b, which are held densely. */
#include "correlators.h"

enum { MOST_LEGS = 6 };

/* Adds sign * T_leg^c times a tensor. The last leg has no index like the others, but since colour
 * is conserved, its charge is minus theirs. */
static void add_charged(const oracle_process *process, oracle_colour_tensor tensor, int leg, int c,
                        int sign, oracle_real *dense)
{
    if (leg == process->n_legs - 1) {
        for (int other = 0; other < leg; other++)
            add_charged(process, tensor, other, c, -sign, dense);
        return;
    }
    const int pdg =
        leg < process->n_incoming ? process->pdg[leg] : oracle_antiparticle(process->pdg[leg]);
    const int shift = 3 * (leg + 1);
    for (uint64_t from = 0; from < 8; from++)
        for (uint64_t to = 0; to < 8; to++) {
            const oracle_real charge = sign * oracle_colour_charge(pdg, c, (int)from, (int)to);
            for (size_t e = 0; charge != 0 && e < tensor.n_entries; e++)
                if ((tensor.entries[e].indices >> shift & 7) == to)
                    dense[tensor.entries[e].indices ^ (to ^ from) << shift] +=
                        charge * tensor.entries[e].value;
        }
}

/* For each amplitude, T_leg^c times its tensor; without a leg, the tensor itself. */
static oracle_real *all_charged(oracle_diagrams *diagrams, const oracle_process *process, int leg,
                                int c)
{
    const size_t size = (size_t)1 << 3 * process->n_legs;
    const int count = diagrams->n_currents - diagrams->first_amplitude;
    oracle_real *dense = oracle_allocate(count * size, sizeof *dense);
    for (int a = 0; a < count; a++) {
        const oracle_colour_tensor tensor = oracle_colour_entries(
            &diagrams->colours, diagrams->currents[diagrams->first_amplitude + a].colour);
        if (leg >= 0) add_charged(process, tensor, leg, c, 1, dense + a * size);
        for (size_t e = 0; leg < 0 && e < tensor.n_entries; e++)
            dense[a * size + tensor.entries[e].indices] = tensor.entries[e].value;
    }
    return dense;
}

oracle_real *oracle_colour_operator(oracle_diagrams *diagrams, const oracle_process *process, int i,
                                    int j)
{
    if (process->n_legs > MOST_LEGS) abort();
    const size_t size = (size_t)1 << 3 * process->n_legs,
                 count = (size_t)(diagrams->n_currents - diagrams->first_amplitude);
    oracle_real *matrix = oracle_allocate(count * count, sizeof *matrix);
    for (int c = 0; c < (i == j ? 1 : 8); c++) {
        oracle_real *left = all_charged(diagrams, process, i == j ? -1 : i, c),
                    *right = all_charged(diagrams, process, i == j ? -1 : j, c);
        for (size_t k = 0; k < count * size; k++)
            for (size_t b = 0; left[k] != 0 && b < count; b++)
                matrix[k / size * count + b] += left[k] * right[b * size + k % size];
        free(left);
        free(right);
    }
    return matrix;
}
