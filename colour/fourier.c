/* Clausen's algorithm builds the transform on S_(k+1) from k + 1 transforms on S_k.
 *
 * Let s_i exchange the letters i and i + 1. Every element of S_(k+1) is c_i g, where g is in S_k
 * and c_i = s_i s_(i+1) ... s_(k-1) takes the last letter to place i. So
 *
 *     sum_h f(h) rho(h) = sum_i rho(c_i) sum_g f(c_i g) rho(g).
 *
 * In Young's orthogonal form, rho on S_k is block diagonal, with a block for each way to take one
 * box from its shape. The inner sums are therefore the transforms of the level below, and a level
 * only has to apply the matrices rho(c_i) and add. It mixes one column of each of the k + 1 smaller
 * transforms into columns of the larger, which is a bgme_mix. An element's number has i as that
 * level's digit.
 *
 * For S_3, the first level takes each pair f(c_i), f(c_i s_0) to its sum and its difference over
 * sqrt2. The second mixes the three sums into the symmetric representation and the first column of
 * the two-dimensional one, and the three differences into its second column and the antisymmetric
 * one. */
#include "colour/fourier.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A standard Young tableau, as the row of each letter in two bits, from the low bits up. Letters
 * fill each row from the left, so that says where they are: 00 01 00 has 0 and 2 above 1. */
typedef uint32_t tableau;

/* The matrix element <row| rho |column> that a slot holds. `shapes` names rho, with 16 bits for
 * each run. */
typedef struct label {
    uint64_t shapes;
    tableau row, column;
    uint32_t slot;
} label;

static int row_of(tableau t, int letter)
{
    return (int)(t >> 2 * letter & 3);
}

/* How many of the letters before `end` are in a row. */
static int row_length(tableau t, int end, int row)
{
    int length = 0;
    for (int letter = 0; letter < end; letter++) length += row_of(t, letter) == row;
    return length;
}

/* The lengths of the rows in four bits each, or 0 if the tableau is not standard. */
static uint32_t shape_of(tableau t, int n_letters)
{
    uint32_t shape = 0;
    for (int letter = 0; letter < n_letters; letter++) {
        const int row = row_of(t, letter);
        if (row && row_length(t, letter, row) == row_length(t, letter, row - 1)) return 0;
        shape += 1U << 4 * row;
    }
    return shape;
}

/* The letter's column minus its row. */
static int content(tableau t, int letter)
{
    return row_length(t, letter, row_of(t, letter)) - row_of(t, letter);
}

/* <t| s_i ... s_(k-1) |u>. With r the step in content from letter i to i + 1, s_i keeps a tableau
 * with the amplitude 1/r, and otherwise exchanges the two letters. */
static double coset_entry(tableau t, int i, int k, tableau u)
{
    if (i == k) return t == u;
    const double keep = 1.0 / (content(t, i + 1) - content(t, i));
    const double kept = keep * coset_entry(t, i + 1, k, u);
    if (fabs(keep) == 1) return kept;
    /* Exchanging the rows of two letters flips the same bits in both; 5 is 01 01. */
    const tableau exchange = (tableau)(row_of(t, i) ^ row_of(t, i + 1)) * 5 << 2 * i;
    return kept + sqrt(1 - keep * keep) * coset_entry(t ^ exchange, i + 1, k, u);
}

static size_t store_matrix(bgme_fourier *f, const double *matrix, size_t size)
{
    for (size_t at = 0; at + size <= f->n_numbers; at++)
        if (memcmp(f->matrices + at, matrix, size * sizeof *matrix) == 0) return at;
    memcpy(f->matrices + f->n_numbers, matrix, size * sizeof *matrix);
    f->n_numbers += size;
    return f->n_numbers - size;
}

static void normalise(double *row, int length)
{
    double square = 0;
    for (int i = 0; i < length; i++) square += row[i] * row[i];
    for (int i = 0; i < length; i++) row[i] /= sqrt(square);
}

/* Extends one column of a representation, whose `d` entries are `in`, by a letter. The cosets are
 * `stride` slots apart, and `out` gets the new labels by slot. */
static void add_mixes(bgme_fourier *f, int letter, uint32_t stride, const label *in, int d,
                      label *out)
{
    const int k = f->place[letter], shift = 2 * (letter - k);
    bgme_mix mix = {.radix = (k + 1) * d};
    double matrix[BGME_MAX_RADIX * BGME_MAX_RADIX], *entries = matrix;
    for (int i = 0; i < mix.radix; i++) mix.slot[i] = (uint32_t)(i / d) * stride + in[i % d].slot;

    const uint32_t *slot = mix.slot;
    for (tableau row = 0; row <= (tableau)k; row++) {
        const tableau box = row << 2 * k;
        const uint32_t shape = shape_of(in->column >> shift | box, k + 1);
        for (tableau t = 0; shape && t < 4U << 2 * k; t++) {
            if (shape_of(t, k + 1) != shape) continue;
            for (int i = 0; i < mix.radix; i++)
                entries[i] = coset_entry(t, i / d, k, in[i % d].row >> shift | box);
            normalise(entries, mix.radix);
            entries += mix.radix;
            out[*slot] = (label){(k ? in->shapes >> 16 : in->shapes) << 16 | shape,
                                 /* NOLINTNEXTLINE(clang-analyzer-core.Undefined*): k <= letter. */
                                 (in->row & ((1U << shift) - 1)) | t << shift,
                                 in->column | box << shift, *slot};
            slot++;
        }
    }
    if (k == 0) return;
    mix.matrix = store_matrix(f, matrix, (size_t)(entries - matrix));
    for (uint32_t first = 0; first < (uint32_t)f->order; first += stride * (uint32_t)(k + 1)) {
        f->mixes[f->n_mixes] = mix;
        for (int i = 0; i < mix.radix; i++) f->mixes[f->n_mixes].slot[i] += first;
        f->n_mixes++;
    }
}

/* A column has the labels that differ only in the rows of the present run. */
static void add_level(bgme_fourier *f, int letter, uint32_t stride, const label *old, label *out)
{
    const tableau earlier_runs = (1U << 2 * (letter - f->place[letter])) - 1;
    for (uint32_t first = 0; first < stride; first++) {
        label column[BGME_MAX_RADIX] = {{0}};
        int d = 0;
        for (uint32_t s = 0; s < stride; s++)
            if (old[s].column == old[first].column &&
                !((old[s].row ^ old[first].row) & earlier_runs))
                column[d++] = old[s];
        if (column[0].slot == first) add_mixes(f, letter, stride, column, d, out);
    }
}

static int compare_labels(const void *left, const void *right)
{
    const label *a = left, *b = right;
    if (a->shapes != b->shapes) return a->shapes < b->shapes ? -1 : 1;
    if (a->row != b->row) return a->row < b->row ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

/* Renumbers the slots, so that the results come out in order. */
static void sort_slots(bgme_fourier *f, label *labels)
{
    qsort(labels, (size_t)f->order, sizeof *labels, compare_labels);
    for (int i = 0; i < f->order; i++) {
        f->slot[labels[i].slot] = (uint32_t)i;
        f->n_irreps += i == 0 || labels[i].shapes != labels[i - 1].shapes;
        f->dimension[f->n_irreps - 1] += labels[i].row == labels[i].column;
    }
    for (bgme_mix *mix = f->mixes; mix < f->mixes + f->n_mixes; mix++)
        for (int i = 0; i < mix->radix; i++) mix->slot[i] = f->slot[mix->slot[i]];
}

bool bgme_fourier_init(bgme_fourier *fourier, int runs_of_four, int runs_of_three)
{
    bgme_fourier *f = fourier;
    *f = (bgme_fourier){.order = 1};
    for (int run = 0; run < runs_of_four + runs_of_three; run++)
        for (int k = 0; k < (run < runs_of_four ? 4 : 3); k++) {
            f->place[f->n_letters++] = (uint8_t)k;
            f->order *= k + 1;
        }
    const size_t order = (size_t)f->order, most_mixes = order * (size_t)f->n_letters / 2 + 1;
    f->slot = calloc(order, sizeof *f->slot);
    f->dimension = calloc(order, sizeof *f->dimension);
    f->mixes = calloc(most_mixes, sizeof *f->mixes);
    f->matrices = calloc(most_mixes * BGME_MAX_RADIX * BGME_MAX_RADIX, sizeof *f->matrices);
    label *labels = calloc(2 * order, sizeof *labels);
    const bool ok = f->slot && f->dimension && f->mixes && f->matrices && labels;
    uint32_t stride = 1;
    for (int letter = 0; ok && letter < f->n_letters; stride *= f->place[letter++] + 1U) {
        memcpy(labels + order, labels, stride * sizeof *labels);
        add_level(f, letter, stride, labels + order, labels);
    }
    if (ok) sort_slots(f, labels);
    free(labels);
    return ok;
}

void bgme_fourier_release(bgme_fourier *fourier)
{
    free(fourier->slot);
    free(fourier->dimension);
    free(fourier->mixes);
    free(fourier->matrices);
    *fourier = (bgme_fourier){0};
}

int bgme_fourier_image(const bgme_fourier *fourier, int element, int letter)
{
    for (int top = 0; top < fourier->n_letters; top++) {
        const int k = fourier->place[top], target = top - k + element % (k + 1);
        element /= k + 1;
        letter = letter == top ? target : letter + (letter >= target && letter < top);
    }
    return letter;
}

void bgme_fourier_transform(const bgme_fourier *fourier, double *values)
{
    for (const bgme_mix *mix = fourier->mixes; mix < fourier->mixes + fourier->n_mixes; mix++) {
        const double *entry = fourier->matrices + mix->matrix;
        double out[BGME_MAX_RADIX] = {0};
        for (int i = 0; i < mix->radix; i++)
            for (int j = 0; j < mix->radix; j++) out[i] += *entry++ * values[mix->slot[j]];
        for (int i = 0; i < mix->radix; i++) values[mix->slot[i]] = out[i];
    }
}
