#include "tests/support/table.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void give_up(const char *what, const char *path)
{
    fprintf(stderr, "%s: %s\n", what, path);
    abort();
}

/* The text after `prefix`, or NULL if the line does not start with it. */
static const char *after(const char *line, const char *prefix)
{
    return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

static int read_numbers(const char *text, double *numbers, int capacity)
{
    int count = 0;
    for (char *end = NULL; count < capacity; text = end, count++) {
        numbers[count] = strtod(text, &end);
        if (end == text) break;
    }
    return count;
}

static void read_header(const char *line, reference_table *table)
{
    const char *text = NULL;
    if ((text = after(line, "# process: ")))
        snprintf(table->process, sizeof table->process, "%.100s", text);
    if ((text = after(line, "# diagrams:"))) table->diagrams = strtod(text, NULL);
    char *end = table->options + strlen(table->options);
    const size_t room = sizeof table->options - strlen(table->options);
    if ((text = after(line, "# set:"))) snprintf(end, room, "%.60s", text);
    if ((text = after(line, "# model: ")) && strchr(text, '.'))
        snprintf(end, room, " model=\"%s/models/%.40s\"", reference_folder(), text);
    else if (text)
        snprintf(end, room, " model=%.40s", text);
    if ((text = after(line, "# helicities:")) && table->n_columns < TABLE_MAX_COLUMNS) {
        double helicities[BGME_MAX_LEGS];
        const int n = read_numbers(text, helicities, BGME_MAX_LEGS);
        for (int leg = 0; leg < n; leg++)
            table->helicities[table->n_columns][leg] = (int8_t)helicities[leg];
        table->n_columns++;
    }
}

static bool read_event(const char *line, reference_table *table)
{
    enum { CAPACITY = 4 * BGME_MAX_LEGS + TABLE_MAX_COLUMNS };
    double numbers[CAPACITY] = {0};
    if (table->n_columns == 0) table->n_columns = 1;
    const int n_momenta = read_numbers(line, numbers, CAPACITY) - table->n_columns;
    if (n_momenta <= 0 || n_momenta % 4 || table->n_events == TABLE_MAX_EVENTS) return false;
    table->n_legs = n_momenta / 4;
    memcpy(table->momenta + table->n_events * n_momenta, numbers, n_momenta * sizeof(double));
    for (int c = 0; c < table->n_columns; c++)
        table->values[c][table->n_events] = numbers[n_momenta + c];
    table->n_events++;
    return true;
}

const char *reference_folder(void)
{
    const char *moved =
        getenv("BGME_REFERENCE_DIR"); /* For a build that runs on another machine. */
    return moved ? moved : REFERENCE_DIR;
}

bool reference_table_read(const char *folder, size_t index, reference_table *table)
{
    char line[8192];
    glob_t found;
    snprintf(line, sizeof line, "%s/%s/*.txt", reference_folder(), folder);
    if (glob(line, 0, NULL, &found) != 0) give_up("no reference tables", line);
    const bool exists = index < found.gl_pathc;
    if (exists) {
        const char *path = found.gl_pathv[index];
        FILE *file = fopen(path, "r");
        if (!file) give_up("cannot open", path);
        *table = (reference_table){0};
        while (fgets(line, sizeof line, file)) {
            line[strcspn(line, "\r\n")] = '\0';
            if (line[0] == '#')
                read_header(line, table);
            else if (!read_event(line, table))
                give_up("bad event", path);
        }
        fclose(file);
        if (!table->n_events) give_up("no events", path);
    }
    globfree(&found);
    return exists;
}
