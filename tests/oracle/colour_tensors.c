#include "colour_tensors.h"

#include "oracle.h"

#include <math.h>

enum { INDEX_BITS = 3, INDEX_MASK = 7 };

/* Entries are of order one, so anything smaller is the rounding left by a cancellation. */
static const oracle_real negligible = 1e-15L;

/* (t^a)_ij */
static oracle_real generator(int a, int i, int j)
{
    static const int row[6] = {0, 0, 1, 1, 2, 2}, column[6] = {1, 2, 0, 2, 0, 1};
    static const int lambda3[3] = {1, -1, 0}, lambda8[3] = {1, 1, -2};
    if (a < 6) return i == row[a] && j == column[a] ? sqrtl(0.5L) : 0;
    if (i != j) return 0;
    return a == 6 ? lambda3[i] / 2.0L : lambda8[i] / sqrtl(12);
}

/* The coefficient of t^c in [t^a, t^b], which is 2 Tr(t^c^T [t^a, t^b]). */
static oracle_real commutator(int a, int b, int c)
{
    oracle_real trace = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            const oracle_real tc = generator(c, i, j);
            for (int k = 0; k < 3 && tc != 0; k++)
                trace += tc * (generator(a, i, k) * generator(b, k, j) -
                               generator(b, i, k) * generator(a, k, j));
        }
    return 2 * trace;
}

/* The factor that takes the indices a and b of two currents to the index of the new one. */
static oracle_real join_factor(oracle_colour_join join, int a, int b, int out)
{
    switch (join) {
    case ORACLE_COLOUR_PRODUCT: return out == a + b; /* A singlet's index is 0. */
    case ORACLE_COLOUR_SINGLET: return out == 0 && a == b;
    case ORACLE_COLOUR_OCTET: return a < 3 && b < 3 ? generator(out, b, a) : 0;
    case ORACLE_COLOUR_ON_QUARK: return a < 3 && out < 3 ? generator(b, out, a) : 0;
    case ORACLE_COLOUR_ON_ANTIQUARK: return a < 3 && out < 3 ? generator(b, a, out) : 0;
    case ORACLE_COLOUR_COMMUTATOR: return commutator(a, b, out);
    case ORACLE_COLOUR_GIVEN: break;
    }
    abort();
}

oracle_real oracle_colour_charge(int pdg, int c, int from, int to)
{
    if (pdg == ORACLE_GLUON) return commutator(c, from, to);
    if (abs(pdg) > ORACLE_TOP || from > 2 || to > 2) return 0;
    return pdg > 0 ? generator(c, to, from) : -generator(c, from, to);
}

static int append_tensor(oracle_colours *colours, oracle_colour_tensor tensor)
{
    colours->tensors = oracle_grow(colours->tensors, colours->count, sizeof tensor);
    colours->tensors[colours->count] = tensor;
    return colours->count++;
}

static void append_entry(oracle_colour_tensor *tensor, uint64_t indices, oracle_real value)
{
    tensor->entries = oracle_grow(tensor->entries, tensor->n_entries, sizeof *tensor->entries);
    tensor->entries[tensor->n_entries++] = (oracle_colour_entry){indices, value};
}

int oracle_colour_of_leg(oracle_colours *colours, int leg, int n_states)
{
    if (n_states == 1) return ORACLE_COLOURLESS;
    oracle_colour_tensor delta = {.join = ORACLE_COLOUR_GIVEN, .a = leg};
    for (uint64_t i = 0; i < (uint64_t)n_states; i++)
        append_entry(&delta, i << (INDEX_BITS * (leg + 1)) | i, 1);
    return append_tensor(colours, delta);
}

int oracle_colour_joined(oracle_colours *colours, oracle_colour_join join, int a, int b)
{
    if (a == ORACLE_COLOURLESS) return b;
    if (b == ORACLE_COLOURLESS) return a;
    for (int name = colours->count - 1; name >= 0; name--) {
        const oracle_colour_tensor *known = &colours->tensors[name];
        if (known->join == join && known->a == a && known->b == b) return name;
    }
    return append_tensor(colours, (oracle_colour_tensor){.join = join, .a = a, .b = b});
}

static int by_indices(const void *left, const void *right)
{
    const oracle_colour_entry *a = left, *b = right;
    return (a->indices > b->indices) - (a->indices < b->indices);
}

static void add_up_equal_indices(oracle_colour_tensor *tensor)
{
    oracle_colour_entry *entries = tensor->entries;
    if (!entries) return;
    qsort(entries, tensor->n_entries, sizeof *entries, by_indices);
    size_t kept = 0;
    for (size_t i = 0; i < tensor->n_entries;) {
        oracle_colour_entry sum = {entries[i].indices, 0};
        while (i < tensor->n_entries && entries[i].indices == sum.indices)
            sum.value += entries[i++].value;
        if (fabsl(sum.value) > negligible) entries[kept++] = sum;
    }
    tensor->n_entries = kept;
}

static void multiply(const oracle_colour_tensor *a, const oracle_colour_tensor *b,
                     oracle_colour_tensor *out)
{
    oracle_real factors[8][8][8];
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++)
            for (int k = 0; k < 8; k++) factors[i][j][k] = join_factor(out->join, i, j, k);

    for (size_t i = 0; i < a->n_entries; i++)
        for (size_t j = 0; j < b->n_entries; j++) {
            const oracle_colour_entry *x = &a->entries[i], *y = &b->entries[j];
            const uint64_t legs = (x->indices | y->indices) & ~(uint64_t)INDEX_MASK;
            const oracle_real *factor = factors[x->indices & INDEX_MASK][y->indices & INDEX_MASK];
            for (unsigned k = 0; k < 8; k++)
                if (factor[k] != 0) append_entry(out, legs | k, factor[k] * x->value * y->value);
        }
    add_up_equal_indices(out);
}

oracle_colour_tensor oracle_colour_entries(oracle_colours *colours, int name)
{
    static oracle_colour_entry one = {0, 1};
    if (name == ORACLE_COLOURLESS) return (oracle_colour_tensor){.n_entries = 1, .entries = &one};
    oracle_colour_tensor *tensor = &colours->tensors[name];
    if (!tensor->entries) {
        const oracle_colour_tensor a = oracle_colour_entries(colours, tensor->a);
        const oracle_colour_tensor b = oracle_colour_entries(colours, tensor->b);
        multiply(&a, &b, tensor);
    }
    return *tensor;
}

void oracle_colours_free(oracle_colours *colours)
{
    for (int name = 0; name < colours->count; name++) free(colours->tensors[name].entries);
    free(colours->tensors);
}
