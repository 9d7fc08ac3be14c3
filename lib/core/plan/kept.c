/* The rows and tables of a plan that keeps its amplitudes; format/kept.h gives their layout. */
#include "colour/operators.h"
#include "lib/core/plan/helicities.h"

#define BGME_KERNEL static inline
#include "lib/core/kernels/codes.h"

static const bgme_combinations *combinations_of(const bgme_plan *plan)
{
    return &plan->request->structure->combinations;
}

/* Combinations that all interfere are added in the same rows. */
static size_t count_used_rows(const bgme_plan *plan)
{
    const bgme_combinations *c = combinations_of(plan);
    return bgme_basis_size(&plan->basis) * (bgme_all_interfere(c) ? 1 : (size_t)c->count);
}

void bgme_plan_kept_rows(bgme_plan *plan)
{
    bgme_kept_amplitudes *kept = &plan->signature.kept;
    const size_t n_orderings = bgme_basis_size(&plan->basis), n_used = count_used_rows(plan);
    const size_t n_sets = plan->method.keeps_amplitudes >= BGME_KEPT_FOR_SLOPES
                              ? (size_t)plan->rules.n_variables + 1
                              : 1;
    const size_t n_rows = (n_sets * n_used + BGME_KEPT_TILE - 1) / BGME_KEPT_TILE * BGME_KEPT_TILE;
    for (size_t i = 0; i < plan->amplitudes.count; i++) {
        bgme_amplitude *a = &plan->amplitudes.items[i];
        if (i == 0 || a->sector != a[-1].sector)
            BGME_PUSH(&plan->budget, plan->sectors, (bgme_sector){i, .n_groups = n_rows});
        if (plan->budget.status != BGME_OK) return;
        plan->sectors.items[plan->sectors.count - 1].n_amplitudes++;
        a->row = (uint32_t)(a->set * n_used + a->combination * n_orderings % n_used +
                            a->topology * plan->basis.n_permutations + a->permutation);
    }
    *kept = (bgme_kept_amplitudes){plan->method.keeps_amplitudes,   (uint32_t)plan->sectors.count,
                                   (uint32_t)n_orderings,           .n_rows = (uint32_t)n_rows,
                                   .rows_in_set = (uint32_t)n_used, .strong_set = kept->strong_set};
    if (kept->use == BGME_KEPT_FOR_AMPLITUDES) plan->n_complex_parts = 2;
    if (BGME_RESERVE(&plan->budget, plan->colour_sums, 1) &&
        !bgme_colour_sum_init_diagonal(&plan->colour_sums.items[plan->colour_sums.count++], 1,
                                       &(uint32_t){1}))
        bgme_budget_out_of_memory(&plan->budget);
}

/* Each operator's entry between two rows. */
static void entries_between(const bgme_plan *plan, const bgme_operators *operators, size_t v,
                            size_t w, double *entries)
{
    const size_t n = plan->signature.kept.n_orderings, n_used = count_used_rows(plan);
    const bool interfere = v < n_used && w < n_used &&
                           (n_used == n || combinations_of(plan)->partners[v / n] >> w / n & 1);
    for (int i = 0; i < operators->count; i++) entries[i] = 0;
    if (interfere) bgme_operators_between(operators, v % n, w % n, entries);
}

/* A tile above the diagonal also stands for its mirror image. */
static void add_operator_tiles(bgme_plan *plan, const bgme_operators *operators)
{
    enum { TILE = BGME_KEPT_TILE, TILE_ENTRIES = TILE * TILE };
    const size_t n_rows = plan->signature.kept.n_rows;
    for (size_t v = 0; v < n_rows; v += TILE)
        for (size_t w = v; w < n_rows; w += TILE) {
            double *tiles = plan->numbers.items + plan->numbers.count, entries[BGME_MAX_OPERATORS];
            for (size_t e = 0; e < TILE_ENTRIES; e++) {
                entries_between(plan, operators, v + e / TILE, w + e % TILE, entries);
                for (size_t i = 0; i < (size_t)operators->count; i++)
                    tiles[i * TILE_ENTRIES + e] = (v == w ? 1 : 2) * entries[i];
            }
            plan->numbers.count += (size_t)operators->count * TILE_ENTRIES;
        }
}

/* The columns from one state of a leg to the next; with a leg that has no axis, those of a row. */
static uint32_t column_step(const bgme_plan *plan, int leg)
{
    uint32_t step = (uint32_t)plan->n_complex_parts;
    for (int axis = 0; axis < plan->n_axes && plan->axes[axis] != leg; axis++)
        step *= (uint32_t)plan->legs.n_states[plan->axes[axis]];
    return step;
}

/* A form's two counts come first, and go up with what is appended. */
static size_t begin_form(bgme_plan *plan)
{
    BGME_PUSH(&plan->budget, plan->words, 0);
    BGME_PUSH(&plan->budget, plan->words, 0);
    plan->signature.kept.count++;
    return plan->words.count - 2;
}

static void add_form_term(bgme_plan *plan, size_t form, uint32_t left, uint32_t right, bool minus)
{
    BGME_PUSH(&plan->budget, plan->words, left);
    BGME_PUSH(&plan->budget, plan->words, right);
    BGME_PUSH(&plan->budget, plan->words, minus);
    if (plan->budget.status == BGME_OK) plan->words.items[form]++;
}

static void add_form_result(bgme_plan *plan, size_t form, int operator_number, int cell)
{
    BGME_PUSH(&plan->budget, plan->words, (uint32_t)operator_number);
    BGME_PUSH(&plan->budget, plan->words, (uint32_t)cell);
    if (plan->budget.status == BGME_OK) plan->words.items[form + 1]++;
}

/* A part of S_ab = A(a)^* A(b). Columns come in pairs, the real part first, so
 * Im S_12 = re(1) im(2) - im(1) re(2). */
static void add_spin_form(bgme_plan *plan, const bgme_operators *operators, int leg, int part)
{
    const size_t form = begin_form(plan);
    const uint32_t step = column_step(plan, leg), width = column_step(plan, BGME_NO_LEG);
    for (uint32_t column = 0; column < width; column++) {
        const uint32_t state = column / step % 2, other = state ? column - step : column + step;
        if (part == BGME_REAL_S12) add_form_term(plan, form, column, other, false);
        if (part == BGME_IMAGINARY_S12)
            add_form_term(plan, form, column, other ^ 1, (column & 1) != state);
        if (part == (state ? BGME_S22 : BGME_S11)) add_form_term(plan, form, column, column, false);
    }
    const int n = plan->legs.count;
    for (int partner = 0; partner < n; partner++)
        if (partner == leg || operators->of_pair[leg][partner])
            add_form_result(plan, form, operators->of_pair[leg][partner],
                            BGME_SPIN_CELL(n, leg, partner) + part);
}

/* The half of the spins that parity leaves out has the complex conjugate of S_12. */
static void add_forms(bgme_plan *plan, const bgme_operators *operators)
{
    const size_t form = begin_form(plan);
    for (uint32_t column = 0; column < column_step(plan, BGME_NO_LEG); column++)
        add_form_term(plan, form, column, column, false);
    for (int i = 1; i < operators->count; i++)
        add_form_result(plan, form, i,
                        BGME_PAIR_INDEX(operators->legs[i][0], operators->legs[i][1]));

    const bgme_legs *legs = &plan->legs;
    const bool is_real = plan->n_complex_parts == 1 || legs->halved;
    for (int leg = 0; leg < legs->count; leg++) {
        if (bgme_has_leg(legs->fermions | legs->massive, leg) || legs->n_states[leg] != 2) continue;
        plan->signature.kept.vectors |= 1U << leg;
        for (int part = 0; part < BGME_N_SPIN_PARTS - is_real; part++)
            add_spin_form(plan, operators, leg, part);
    }
}

static void add_helicity_places(bgme_plan *plan)
{
    bgme_signature *signature = &plan->signature;
    uint32_t count = 1;
    for (int leg = 0; leg < plan->legs.count; leg++) count *= (uint32_t)plan->legs.n_spins[leg];
    signature->kept.count = count;
    for (size_t i = 0; i < 2 * (size_t)count; i++)
        BGME_PUSH(&plan->budget, plan->words, BGME_NO_SECTOR);
    const size_t n_columns = bgme_plan_columns(plan);
    for (size_t i = 0; i < plan->sectors.count * n_columns && plan->budget.status == BGME_OK; i++) {
        const uint32_t code = bgme_column_code(plan, i / n_columns, i % n_columns);
        int8_t helicities[BGME_MAX_LEGS] = {0};
        for (int leg = 0; leg < plan->legs.count; leg++)
            helicities[leg] = (int8_t)helicity_of_state(signature, leg, state_in_code(code, leg));
        uint32_t *place =
            plan->words.items + signature->kept.words + 2 * helicity_index(signature, helicities);
        place[0] = (uint32_t)(i / n_columns);
        place[1] = (uint32_t)(2 * (i % n_columns));
    }
}

static void add_colour_matrix(bgme_plan *plan, const bgme_operators *operators, size_t n_rows)
{
    for (size_t i = 0; i < n_rows * n_rows; i++)
        entries_between(plan, operators, i / n_rows, i % n_rows,
                        &plan->numbers.items[plan->numbers.count++]);
}

/* Most variables leave some sectors alone. */
static void add_set_lists(bgme_plan *plan)
{
    bgme_kept_amplitudes *kept = &plan->signature.kept;
    kept->count = (uint32_t)plan->rules.n_variables;
    kept->n_columns = column_step(plan, BGME_NO_LEG);
    for (const bgme_sector *s = plan->sectors.items; s < plan->sectors.items + plan->sectors.count;
         s++) {
        bool has_set[BGME_MAX_VARIABLES + 1] = {0};
        uint32_t count = 0;
        for (size_t i = 0; i < s->n_amplitudes; i++) {
            bool *has = &has_set[plan->amplitudes.items[s->first_amplitude + i].set];
            count += !*has;
            *has = true;
        }
        BGME_PUSH(&plan->budget, plan->words, count);
        for (uint32_t set = 0; set <= kept->count; set++)
            if (has_set[set]) BGME_PUSH(&plan->budget, plan->words, set);
    }
}

static uint32_t count_working_cells(const bgme_plan *plan)
{
    const bgme_kept_amplitudes *kept = &plan->signature.kept;
    switch (kept->use) {
    case BGME_KEPT_FOR_CORRELATORS:
        return (uint32_t)BGME_POLARISATION_CELL(plan->legs.count, plan->legs.count);
    case BGME_KEPT_FOR_AMPLITUDES: return BGME_ROW_CELLS + 2 * kept->n_rows;
    default: return BGME_PRODUCT_INDEX(0, kept->count + 1) + kept->rows_in_set * kept->n_columns;
    }
}

void bgme_plan_kept_tables(bgme_plan *plan)
{
    bgme_kept_amplitudes *kept = &plan->signature.kept;
    const bool correlates = kept->use == BGME_KEPT_FOR_CORRELATORS,
               has_sets = kept->use >= BGME_KEPT_FOR_SLOPES;
    const size_t n_rows = has_sets ? kept->rows_in_set : kept->n_rows,
                 n_coloured = (size_t)bgme_count_legs(bgme_coloured_legs(plan->legs.partons));
    const size_t n_numbers = correlates ? n_rows * (n_rows + BGME_KEPT_TILE) / 2 *
                                              (1 + n_coloured * (n_coloured - 1) / 2)
                                        : n_rows * n_rows;
    /* A program has a copy of them. */
    if (!bgme_budget_allows(&plan->budget, 2.0 * sizeof(double) * (double)n_numbers) ||
        !BGME_RESERVE(&plan->budget, plan->numbers, n_numbers))
        return;
    kept->words = (uint32_t)plan->words.count;
    kept->numbers = (uint32_t)plan->numbers.count;
    bgme_operators operators;
    if (!bgme_operators_init(&operators, &plan->basis, correlates)) {
        bgme_budget_out_of_memory(&plan->budget);
    } else if (correlates) {
        add_forms(plan, &operators);
        add_operator_tiles(plan, &operators);
    } else {
        (has_sets ? add_set_lists : add_helicity_places)(plan);
        add_colour_matrix(plan, &operators, n_rows);
    }
    kept->n_operators = (uint32_t)operators.count;
    bgme_operators_release(&operators);
    kept->cells = plan->graph.n_input_cells;
    plan->graph.n_input_cells += count_working_cells(plan);
}
