#include "parameters.h"

#include <bgme/inspect.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool give(parameters *p, const char *name, double value)
{
    int place = 0;
    while (place < p->count && strcasecmp(p->items[place].name, name) != 0) place++;
    if (place < p->count && p->items[place].value == value) return true;
    if (place == MOST_PARAMETERS || strlen(name) >= PARAMETER_NAME_SIZE) return false;
    if (place == p->count) p->count++;
    memmove(p->items + place, p->items + place + 1,
            (size_t)(p->count - 1 - place) * sizeof *p->items);
    struct parameter *last = &p->items[p->count - 1];
    snprintf(last->name, sizeof last->name, "%s", name);
    last->value = value;
    return true;
}

static bool write_options(parameters *p)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return false;
    const locale_t hosts = uselocale(plain);
    char *end = p->options;
    for (int i = 0; i < p->count; i++)
        end += snprintf(end, OPTION_SIZE, " %s=%.17g", p->items[i].name, p->items[i].value);
    uselocale(hosts);
    freelocale(plain);
    return true;
}

/* The accord has no Yukawa masses, so they follow the masses. */
static int set_of_particle(parameters *p, const bgme_process *any, bool is_mass, long code,
                           double value)
{
    static const char *const yukawa_masses[16] = {
        [1] = "ymdo", "ymup",       "yms",        "ymc",         "ymb",
        "ymt",        [11] = "yme", [13] = "ymm", [15] = "ymtau"};
    int pdg;
    const char *mass, *width;
    for (int i = 0; bgme_process_particle(any, i, &pdg, NULL, &mass, &width); i++) {
        if (pdg != labs(code)) continue;
        const char *name = is_mass ? mass : width;
        if (!name) return value == 0 ? SET : FAILED;
        if (is_mass && pdg < 16 && !give(p, yukawa_masses[pdg], value)) return FAILED;
        return give(p, name, value);
    }
    return IGNORED;
}

/* As in "VV12", which is V_us. */
static int set_mixing(parameters *p, const char *digits, double real, double imaginary)
{
    char name[] = "ImVud";
    name[3] = "uct"[digits[0] - '1'];
    name[4] = "dsb"[digits[1] - '1'];
    return give(p, name + 2, real) && give(p, name, imaginary);
}

static int set(parameters *p, const bgme_process *any, ew_scheme scheme, const char *name,
               double real, double imaginary)
{
    if (strncasecmp(name, "VV", 2) == 0 && strspn(name + 2, "123") == 2 && !name[4])
        return set_mixing(p, name + 2, real, imaginary);
    if (imaginary != 0) return FAILED;
    const bool is_mass = strncasecmp(name, "mass(", 5) == 0;
    if (is_mass || strncasecmp(name, "width(", 6) == 0)
        return set_of_particle(p, any, is_mass, strtol(strchr(name, '(') + 1, NULL, 10), real);
    if (strcasecmp(name, "alpha") == 0)
        return scheme == FROM_FERMI_CONSTANT ? IGNORED : give(p, "aEWM1", 1 / real);
    if (strcasecmp(name, "Gf") == 0 && scheme == FROM_ALPHA) return IGNORED;
    return bgme_process_get_parameter(any, name, &(double){0}) == BGME_OK ? give(p, name, real)
                                                                          : IGNORED;
}

/* Only each value is checked here. Until the host has set them all, they need not fit together. */
int parameters_set(parameters *p, ew_scheme scheme, const char *name, double real, double imaginary)
{
    const bool is_size = strchr(name, '(') || strcasecmp(name, "alpha") == 0;
    bgme_process *any = NULL;
    if (!isfinite(real) || !isfinite(imaginary) || (is_size && real < 0) ||
        bgme_process_create("g g > g g", NULL, &any) != BGME_OK)
        return FAILED;
    const int status = set(p, any, scheme, name, real, imaginary);
    bgme_process_destroy(any);
    return write_options(p) ? status : FAILED;
}
