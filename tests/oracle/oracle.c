/* Evaluate the diagrams for each choice of helicities, then square for each choice of colours. */
#include "oracle.h"

#include "correlators.h"
#include "leading_colour.h"
#include "waves.h"

/* The states of one leg that are summed over. */
typedef struct leg_states {
    int count;
    oracle_wave waves[3];
} leg_states;

static bool has_helicity(const oracle_parameters *parameters, int pdg, int helicity)
{
    if (helicity != 0) return oracle_is_fermion(pdg) || oracle_is_vector(pdg);
    if (oracle_is_vector(pdg)) return oracle_mass(parameters, pdg) > 0;
    return !oracle_is_fermion(pdg);
}

static leg_states states_of(const oracle_parameters *parameters, int pdg, bool incoming, int wanted,
                            const oracle_real momentum[4])
{
    leg_states states = {0};
    const oracle_real mass = oracle_mass(parameters, pdg);
    for (int helicity = -1; helicity <= 1; helicity++)
        if (has_helicity(parameters, pdg, helicity) &&
            (wanted == ORACLE_SUMMED || wanted == helicity ||
             (wanted == ORACLE_TRANSVERSE && helicity)))
            states.waves[states.count++] =
                oracle_external_wave(pdg, mass, incoming, helicity, momentum);
    return states;
}

/* The sum of a current's terms, with `closing` in their open slots. */
static oracle_complex close_current(const oracle_current *current, const oracle_wave *waves,
                                    const oracle_wave *closing)
{
    oracle_complex sum = 0;
    for (int t = 0; t < current->n_terms; t++) {
        const oracle_term *term = &current->terms[t];
        const oracle_wave *slots[4];
        for (int slot = 0; slot < 4; slot++)
            slots[slot] =
                term->slots[slot] == ORACLE_OPEN_SLOT ? closing : &waves[term->slots[slot]];
        sum += term->sign * oracle_contract(term->vertex, slots);
    }
    return sum;
}

static oracle_wave wave_of(const oracle_diagrams *diagrams, const oracle_current *current,
                           const oracle_wave *waves, const oracle_wave *const *leg_waves)
{
    oracle_wave wave = {0}, unit = {0};
    for (int leg = 0; current->legs >> leg; leg++) {
        if (current->legs == 1u << leg) return *leg_waves[leg];
        for (int mu = 0; mu < 4 && (current->legs >> leg & 1); mu++)
            wave.momentum[mu] += leg_waves[leg]->momentum[mu];
    }
    for (int mu = 0; mu < 4; mu++) unit.momentum[mu] = -wave.momentum[mu];
    const bool is_scalar = !oracle_is_fermion(current->pdg) && !oracle_is_vector(current->pdg);
    for (int i = 0; i < (is_scalar ? 1 : 4); i++) {
        unit.component[i] = 1;
        wave.component[i] = close_current(current, waves, &unit);
        unit.component[i] = 0;
    }
    const oracle_parameters *parameters = &diagrams->rules.parameters;
    const oracle_step *decay = oracle_resonance_of(&parameters->chain, current->legs);
    if (decay)
        oracle_propagate_resonance(parameters, current->pdg, decay, &wave);
    else
        oracle_propagate(parameters, current->pdg, &wave);
    return wave;
}

/* The amplitudes without their colour tensors, as [amplitude][choice of helicities]. */
static oracle_complex *helicity_amplitudes(const oracle_diagrams *diagrams, int n_legs,
                                           const leg_states *states, size_t n_choices)
{
    const int first = diagrams->first_amplitude, n_amplitudes = diagrams->n_currents - first;
    oracle_complex *values = oracle_allocate(n_amplitudes * n_choices, sizeof *values);
    oracle_wave *waves = oracle_allocate(first, sizeof *waves);
    const oracle_wave *leg_waves[ORACLE_MAX_LEGS] = {0};
    if (n_legs < 3 || n_legs > ORACLE_MAX_LEGS) abort();
    for (size_t choice = 0; choice < n_choices; choice++) {
        unsigned changed = 0;
        size_t digits = choice;
        for (int leg = n_legs - 1; leg >= 0; leg--) {
            const oracle_wave *state = &states[leg].waves[digits % states[leg].count];
            digits /= states[leg].count;
            if (state != leg_waves[leg]) changed |= 1u << leg;
            leg_waves[leg] = state;
        }
        for (int i = 0; i < first; i++) {
            const oracle_current *current = &diagrams->currents[i];
            if (current->needed && (current->legs & changed))
                waves[i] = wave_of(diagrams, current, waves, leg_waves);
        }
        for (int a = 0; a < n_amplitudes; a++)
            values[a * n_choices + choice] =
                close_current(&diagrams->currents[first + a], waves, leg_waves[n_legs - 1]);
    }
    free(waves);
    return values;
}

/* An amplitude, with the entries of its colour tensor that are still to be used. */
typedef struct amplitude {
    int qed_order;
    const oracle_complex *values; /* By choice of helicities. */
    const oracle_colour_entry *entry, *end;
    oracle_colour_entry *owned; /* To be freed. */
} amplitude;

/* Add Re M_j M_k^* for one choice of colours: that of the first entry of each of `parts`. */
static void add_squares(const amplitude *parts, int n_parts, size_t n_choices,
                        oracle_result *result)
{
    for (size_t choice = 0; choice < n_choices; choice++) {
        oracle_complex sums[ORACLE_ORDERS];
        int orders[ORACLE_ORDERS], n_orders = 0;
        for (int i = 0; i < n_parts; n_orders++) {
            oracle_complex sum = 0;
            orders[n_orders] = parts[i].qed_order;
            for (; i < n_parts && parts[i].qed_order == orders[n_orders]; i++)
                sum += parts[i].entry->value * parts[i].values[choice];
            sums[n_orders] = sum;
        }
        for (int j = 0; j < n_orders; j++)
            for (int k = 0; k < n_orders; k++)
                result->interference[orders[j]][orders[k]] += creall(sums[j] * conjl(sums[k]));
    }
}

/* Walk through the sorted tensors side by side, to meet each choice of colours that contributes. */
static void sum_over_colours(oracle_diagrams *diagrams, const oracle_process *process,
                             const oracle_complex *values, size_t n_choices, oracle_result *result)
{
    const int n_amplitudes = diagrams->n_currents - diagrams->first_amplitude;
    amplitude *by_order = oracle_allocate(n_amplitudes, sizeof *by_order);
    amplitude *parts = oracle_allocate(n_amplitudes, sizeof *parts);
    amplitude *end = by_order;
    const bool by_flows = diagrams->rules.parameters.leading_colour;
    for (int order = 0; order < ORACLE_ORDERS; order++)
        for (int a = 0; a < n_amplitudes; a++) {
            const oracle_current *current = &diagrams->currents[diagrams->first_amplitude + a];
            if (current->qed_order != order) continue;
            const oracle_colour_tensor tensor =
                by_flows ? oracle_flow_entries(&diagrams->colours, current->colour, process)
                         : oracle_colour_entries(&diagrams->colours, current->colour);
            *end++ = (amplitude){order, &values[a * n_choices], tensor.entries,
                                 tensor.entries ? tensor.entries + tensor.n_entries : NULL,
                                 by_flows ? tensor.entries : NULL};
            result->has_order[order] = true;
            if (result->lowest_order < 0) result->lowest_order = order;
        }

    for (;;) {
        uint64_t indices = UINT64_MAX;
        for (const amplitude *a = by_order; a < end; a++)
            if (a->entry < a->end && a->entry->indices < indices) indices = a->entry->indices;
        if (indices == UINT64_MAX) break;
        int n_parts = 0;
        for (amplitude *a = by_order; a < end; a++)
            if (a->entry < a->end && a->entry->indices == indices) {
                parts[n_parts++] = *a;
                a->entry++;
            }
        add_squares(parts, n_parts, n_choices, result);
    }
    for (amplitude *a = by_order; a < end; a++) free(a->owned);
    free(parts);
    free(by_order);
}

/* An incoming neutrino counts two helicities, like every other fermion. */
static oracle_real average_of(const oracle_parameters *parameters, const oracle_process *process)
{
    int n_states = 1;
    for (int leg = 0; leg < process->n_incoming; leg++) {
        const int pdg = process->pdg[leg];
        const int n_spins = has_helicity(parameters, pdg, 0) + 2 * has_helicity(parameters, pdg, 1);
        n_states *= n_spins * oracle_colour_states(pdg);
    }
    return 1.0L / n_states;
}

static oracle_real symmetry_factor_of(const oracle_process *process)
{
    oracle_real permutations = 1;
    for (int leg = process->n_incoming; leg < process->n_legs; leg++) {
        int copies_so_far = 1;
        for (int earlier = process->n_incoming; earlier < leg; earlier++)
            copies_so_far += process->pdg[earlier] == process->pdg[leg];
        permutations *= copies_so_far;
    }
    return 1 / permutations;
}

oracle_result oracle_evaluate_long(const oracle_parameters *parameters,
                                   const oracle_process *process, const long double *momenta,
                                   const int *helicities)
{
    const int n_legs = process->n_legs;
    if (n_legs < 3 || n_legs > ORACLE_MAX_LEGS) abort();
    oracle_diagrams *diagrams = oracle_diagrams_create(parameters, process);
    leg_states states[ORACLE_MAX_LEGS];
    size_t n_choices = 1;
    for (int leg = 0; leg < n_legs; leg++) {
        states[leg] = states_of(parameters, process->pdg[leg], leg < process->n_incoming,
                                helicities ? helicities[leg] : ORACLE_SUMMED, &momenta[4 * leg]);
        n_choices *= states[leg].count;
    }
    oracle_complex *values = helicity_amplitudes(diagrams, n_legs, states, n_choices);

    oracle_result result = {.lowest_order = -1,
                            .average = average_of(parameters, process),
                            .symmetry_factor = symmetry_factor_of(process)};
    sum_over_colours(diagrams, process, values, n_choices, &result);
    free(values);
    oracle_diagrams_destroy(diagrams);
    return result;
}

/* Splits a choice of helicities into that of `legs`, which it returns, and that of the others. */
static size_t split_choice(const leg_states *states, int n_legs, unsigned legs, size_t choice,
                           size_t *others)
{
    size_t own = 0, step = 1;
    *others = 0;
    for (int leg = n_legs - 1; leg >= 0; choice /= states[leg--].count) {
        const size_t digit = choice % states[leg].count;
        *others = 3 * *others + (legs >> leg & 1 ? 0 : digit);
        if (legs >> leg & 1) own += step * digit, step *= states[leg].count;
    }
    return own;
}

void oracle_correlate(const oracle_parameters *parameters, const oracle_process *process,
                      const double *momenta, int i, int j, unsigned legs, double _Complex *rho)
{
    oracle_diagrams *diagrams = oracle_diagrams_create(parameters, process);
    leg_states states[ORACLE_MAX_LEGS];
    size_t n_choices = 1, side = 1;
    for (int leg = 0; leg < process->n_legs; leg++) {
        const double *p = &momenta[4 * leg];
        states[leg] = states_of(parameters, process->pdg[leg], leg < process->n_incoming,
                                ORACLE_SUMMED, (oracle_real[]){p[0], p[1], p[2], p[3]});
        n_choices *= states[leg].count;
        side *= legs >> leg & 1 ? states[leg].count : 1;
    }
    oracle_complex *values = helicity_amplitudes(diagrams, process->n_legs, states, n_choices);
    oracle_real *colour = oracle_colour_operator(diagrams, process, i, j);
    const oracle_current *amplitudes = diagrams->currents + diagrams->first_amplitude;
    const size_t count = (size_t)(diagrams->n_currents - diagrams->first_amplitude);
    int lowest = ORACLE_ORDERS;
    for (size_t a = 0; a < count; a++)
        if (amplitudes[a].qed_order < lowest) lowest = amplitudes[a].qed_order;

    for (size_t k = 0; k < side * side; k++) rho[k] = 0;
    for (size_t pair = 0; pair < n_choices * n_choices; pair++) {
        const size_t ket = pair / n_choices, bra = pair % n_choices;
        size_t others[2];
        const size_t place = side * split_choice(states, process->n_legs, legs, ket, &others[0]) +
                             split_choice(states, process->n_legs, legs, bra, &others[1]);
        oracle_complex sum = 0;
        for (size_t k = 0; others[0] == others[1] && k < count * count; k++)
            if (amplitudes[k / count].qed_order == lowest &&
                amplitudes[k % count].qed_order == lowest)
                sum += conjl(values[k / count * n_choices + bra]) * colour[k] *
                       values[k % count * n_choices + ket];
        rho[place] +=
            (double _Complex)(sum * average_of(parameters, process) * symmetry_factor_of(process));
    }
    free(colour);
    free(values);
    oracle_diagrams_destroy(diagrams);
}

bool oracle_has_diagram(const oracle_parameters *parameters, const oracle_process *process)
{
    oracle_diagrams *diagrams = oracle_diagrams_create(parameters, process);
    const bool found = diagrams->first_amplitude < diagrams->n_currents;
    oracle_diagrams_destroy(diagrams);
    return found;
}

oracle_result oracle_evaluate(const oracle_parameters *parameters, const oracle_process *process,
                              const double *momenta, const int *helicities)
{
    long double widened[4 * ORACLE_MAX_LEGS] = {0};
    for (int i = 0; i < 4 * process->n_legs && i < 4 * ORACLE_MAX_LEGS; i++)
        widened[i] = momenta[i];
    return oracle_evaluate_long(parameters, process, widened, helicities);
}

double oracle_me2(const oracle_result *result)
{
    return oracle_me2_between(result, result->lowest_order, result->lowest_order);
}

double oracle_me2_between(const oracle_result *result, int lowest, int highest)
{
    oracle_real sum = 0;
    for (int j = 0; j < ORACLE_ORDERS; j++)
        for (int k = 0; k < ORACLE_ORDERS; k++)
            if (j >= lowest && j <= highest && k >= lowest && k <= highest)
                sum += result->interference[j][k];
    return (double)(sum * result->average * result->symmetry_factor);
}

double oracle_me2_squared_order(const oracle_result *result, int order)
{
    oracle_real sum = 0;
    for (int j = 0; j < ORACLE_ORDERS; j++)
        for (int k = 0; k < ORACLE_ORDERS; k++)
            if (j + k == order) sum += result->interference[j][k];
    return (double)(sum * result->average * result->symmetry_factor);
}
