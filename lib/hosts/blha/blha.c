/* The accord has no handles, so all state is here, and one thread at a time may call. */
#include "blha.h"

#include "parameters.h"

#include <bgme/inspect.h>
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static contract signed_contract;
static parameters given;
/* Hosts set it for each event, so it goes with the event, and no handle depends on it. */
static double alpha_s = NAN;

__attribute__((destructor)) static void forget_contract(void)
{
    contract_free(&signed_contract);
}

void OLP_Order(const char *order, const char *contract_path, int *status)
{
    contract c = {0};
    *status = contract_read(&c, order, contract_path, given.options);
    contract_free(&c);
}

void OLP_Start(const char *contract_path, int *status)
{
    forget_contract();
    *status = contract_read(&signed_contract, contract_path, NULL, given.options);
    if (!*status) forget_contract();
}

void OLP_Info(char name[15], char version[15], char message[255])
{
    snprintf(name, 15, "bgme");
    snprintf(version, 15, "%s", bgme_version());
    snprintf(message, 255, "Tree-level matrix elements and their correlators");
}

void OLP_SetParameter(const char *name, const double *real, const double *imaginary, int *status)
{
    if (strcasecmp(name, "alphas") == 0 || strcasecmp(name, "aS") == 0) {
        *status = *real >= 0 && isfinite(*real);
        if (*status) alpha_s = *real;
        return;
    }
    char before[sizeof given.options];
    memcpy(before, given.options, sizeof before);
    *status =
        parameters_set(&given, signed_contract.scheme, name, *real, imaginary ? *imaginary : 0);
    for (size_t i = 0; i < signed_contract.count && strcmp(before, given.options) != 0; i++) {
        bgme_process_destroy(signed_contract.subprocesses[i].handle);
        signed_contract.subprocesses[i].handle = NULL;
    }
}

void OLP_PrintParameter(const char *path)
{
    FILE *file = signed_contract.count ? fopen(path, "w") : NULL;
    if (!file) return;
    char *card = NULL;
    subprocess *first = signed_contract.subprocesses;
    if (subprocess_plan(first, given.options) &&
        bgme_process_emit(first->handle, "language=slha", &card) == BGME_OK)
        fputs(card, file);
    else
        fprintf(file, "# %s\n", bgme_last_error());
    if (!isnan(alpha_s)) fprintf(file, "# alphas, in place of aS: %.17g\n", alpha_s);
    bgme_text_destroy(card);
    fclose(file);
}

/* (-e_theta - i e_phi) / sqrt 2, which has no time component. */
static void plus_polarisation(const double *p, double complex eps[4])
{
    const double pt = hypot(p[1], p[2]), theta = atan2(pt, p[3]),
                 phi = pt > 0 ? atan2(p[2], p[1]) : 0;
    eps[0] = 0;
    eps[1] = (-cos(theta) * cos(phi) + I * sin(phi)) * M_SQRT1_2;
    eps[2] = (-cos(theta) * sin(phi) - I * cos(phi)) * M_SQRT1_2;
    eps[3] = sin(theta) * M_SQRT1_2;
}

/* A multiple of p makes it orthogonal to q, and changes no amplitude. */
void OLP_Polvec(const double *p, const double *q, double *polarisation)
{
    double complex eps[4];
    plus_polarisation(p, eps);
    const double complex shift = (eps[1] * q[1] + eps[2] * q[2] + eps[3] * q[3]) /
                                 (p[0] * q[0] - p[1] * q[1] - p[2] * q[2] - p[3] * q[3]);
    for (int mu = 0; mu < 4; mu++) {
        polarisation[2 * mu] = creal(eps[mu] + shift * p[mu]);
        polarisation[2 * mu + 1] = cimag(eps[mu] + shift * p[mu]);
    }
}

/* For k.p = 0, a host forms k_mu k_nu B^mu^nu as <T_i.T_j> |f|^2 + 2 Re(S f^2), with f = eps.k and
 * eps conjugated for an incoming gluon. So S is B between two conjugates of that eps. */
static void interfere_helicities(const bgme_process *handle, const double *momenta,
                                 const double *tensors, double *results)
{
    const int n = bgme_process_legs(handle);
    for (int i = 0; i < n; i++) {
        double complex eps[4];
        plus_polarisation(momenta + 5 * i, eps);
        for (int mu = 0; mu < 4 && i >= bgme_process_incoming(handle); mu++)
            eps[mu] = conj(eps[mu]);
        for (int j = 0; j < n; j++) {
            double complex sum = 0;
            for (int k = 0; k < 16; k++)
                sum += eps[k / 4] * eps[k % 4] * tensors[16 * (i * n + j) + k];
            results[2 * i + 2 * n * j] = creal(sum);
            results[2 * i + 2 * n * j + 1] = cimag(sum);
        }
    }
}

static double initial_states(const subprocess *s)
{
    double count = 1;
    for (int leg = 0; leg < bgme_process_incoming(s->handle); leg++) {
        const int pdg = abs(bgme_process_pdg(s->handle, leg));
        if (s->chosen.average_colours) count *= pdg <= 6 ? 3 : pdg == 21 ? 8 : 1;
        if (s->chosen.average_helicities) count *= pdg == 25 ? 1 : pdg > 22 ? 3 : 2;
    }
    return count;
}

static subprocess *find_subprocess(int label)
{
    subprocess *all = signed_contract.subprocesses;
    if (label > 0 && (size_t)label <= signed_contract.count && all[label - 1].label == label)
        return &all[label - 1];
    for (size_t i = 0; i < signed_contract.count; i++)
        if (all[i].label == label) return &all[i];
    return NULL;
}

/* What cannot be computed is NaN, with an infinite `accuracy`. */
void OLP_EvalSubProcess2(const int *label, const double *momenta, const double *scale,
                         double *results, double *accuracy)
{
    (void)scale;
    *results = NAN;
    *accuracy = INFINITY;
    subprocess *s = find_subprocess(*label);
    if (!s) return;
    const amplitude_type type = s->chosen.type;
    const int n = s->n_legs, count = type == TREE                ? 1
                                     : type == COLOUR_CORRELATED ? n * (n - 1) / 2
                                                                 : 2 * n * n;
    double born = NAN, tensors[16 * BGME_MAX_LEGS * BGME_MAX_LEGS];
    const bgme_batch batch = {sizeof batch,
                              1,
                              momenta,
                              type == TREE ? results : &born,
                              .leg_stride = 5,
                              .alpha_s = isnan(alpha_s) ? NULL : &alpha_s,
                              .colour_correlations = type == COLOUR_CORRELATED ? results : NULL,
                              .spin_tensors = type == SPIN_CORRELATED ? tensors : NULL};
    const bool good =
        subprocess_plan(s, given.options) && bgme_evaluate_batch(s->handle, &batch) == BGME_OK;
    if (good && type == SPIN_CORRELATED) interfere_helicities(s->handle, momenta, tensors, results);
    const double divisor = good ? initial_states(s) : 1;
    for (int i = 0; i < count; i++) results[i] = good ? results[i] / divisor : NAN;
    if (good) *accuracy = 0;
}
