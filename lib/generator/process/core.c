#include "lib/generator/process/core.h"

#include "lib/core/support/text.h"

#include <math.h>
#include <string.h>

bgme_status bgme_core(bgme_status status)
{
    return status == BGME_OK ? BGME_OK : BGME_FAIL(status, "%s", bgme_last_error());
}

bool bgme_core_chose(const bgme_process *process, const char *key, const char *keyword)
{
    char value[BGME_OPTION_SIZE];
    return bgme_process_get_option(process, key, value, sizeof value) == BGME_OK &&
           strcmp(value, keyword) == 0;
}

int bgme_core_number(const bgme_process *process, const char *key, int otherwise)
{
    char value[BGME_OPTION_SIZE];
    int number = 0;
    return bgme_process_get_option(process, key, value, sizeof value) == BGME_OK &&
                   bgme_span_to_int(bgme_span_of(value), &number)
               ? number
               : otherwise;
}

bool bgme_core_polarises(const bgme_process *process, int beam)
{
    const char *word = bgme_process_name(process);
    if (beam) word = strchr(word, ' ') + 1;
    return word[strcspn(word, " {")] == '{';
}

double bgme_core_parameter(const bgme_process *process, const char *name)
{
    double value = NAN;
    return bgme_process_get_parameter(process, name, &value) == BGME_OK ? value : NAN;
}

int bgme_core_colour(const bgme_process *process, int pdg)
{
    int colour = 1;
    bgme_process_quantum_numbers(process, pdg, NULL, &colour, NULL);
    return colour;
}
