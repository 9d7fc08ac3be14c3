#include "lib/tool/events/variables.h"

#include "lib/tool/support/number.h"
#include "lib/tool/support/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS "+, "

void variables_read(struct variables *variables, const char *list)
{
    for (size_t length; list && (length = strcspn(list += strspn(list, SEPARATORS), SEPARATORS));
         list += length) {
        variables->names = resize(variables->names, variables->count + 1, sizeof *variables->names);
        variables->names[variables->count] = (struct text){0};
        text_add(&variables->names[variables->count++], (struct span){list, length});
    }
}

void variables_free(struct variables *variables)
{
    while (variables->count) text_free(&variables->names[--variables->count]);
    free(variables->names);
}

/* That of c_i c_j is number i + j (j + 1) / 2, with i <= j and c_0 = 1. */
void variables_spell(const struct variables *variables, size_t coefficient, struct text *name)
{
    size_t i = coefficient, j = 0;
    while (i > j) i -= ++j;
    if (i) text_printf(name, "%s*", variables->names[i - 1].chars);
    text_printf(name, "%s", j ? variables->names[j - 1].chars : "constant");
}

double *variables_in(const struct variables *variables, const char *options)
{
    double *point = resize(NULL, variables->count + 1, sizeof *point);
    for (size_t k = 0; k < variables->count; k++) point[k] = NAN;
    struct text key = {0};
    bool fits = variables->count > 0;
    for (struct span pair; fits && options_take(&options, &key, &pair);) {
        size_t k = 0;
        while (k < variables->count && strcmp(key.chars, variables->names[k].chars) != 0) k++;
        struct text alone = {0};
        text_add(&alone, pair);
        fits = k < variables->count &&
               parse_number(options_value(alone.chars, key.chars), '.', &point[k]) &&
               isfinite(point[k]);
        text_free(&alone);
    }
    text_free(&key);
    if (fits && !options[strspn(options, " \t,")]) return point;
    free(point);
    return NULL;
}

double variables_evaluate(const struct variables *variables, const bgme_process *handle,
                          double *point, const double *polynomial)
{
    double sum = *polynomial++;
    for (size_t j = 0; j < variables->count; j++) {
        if (isnan(point[j]))
            bgme_process_get_parameter(handle, variables->names[j].chars, &point[j]);
        double row = *polynomial++;
        for (size_t i = 0; i <= j; i++) row += *polynomial++ * point[i];
        sum += row * point[j];
    }
    return sum;
}
