#include "lib/tool/formats/lhe_event.h"

#include "lib/tool/support/number.h"

#include <math.h>
#include <string.h>

/* The columns, as the standard names them */
enum { NUP, IDPRUP, XWGTUP, SCALUP, AQEDUP, AQCDUP, N_EVENT_COLUMNS };
enum { IDUP, ISTUP, PX = 6, PY, PZ, ENERGY, MASS, VTIMUP, SPINUP, N_PARTICLE_COLUMNS };

enum { INCOMING = -1, OUTGOING = 1 };

struct cursor {
    struct input *input;
    const char *next;
    size_t event_number;
};

static size_t line_of(const struct cursor *cursor)
{
    return input_line_at(cursor->input, cursor->next - cursor->input->window);
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == ','; /* As in Fortran's list-directed input */
}

static bool ends_numbers(char c)
{
    return c == '\n' || c == '\r' || c == '<' || c == '#';
}

/* Move past blank lines and comments. Returns false at a tag. */
static bool find_numbers(struct cursor *cursor)
{
    for (;;) {
        cursor->next += strspn(cursor->next, " \t\r\n");
        if (strncmp(cursor->next, "<!--", 4) == 0)
            cursor->next = strstr(cursor->next, "-->") + 3; /* The tag scan has seen it. */
        else if (*cursor->next == '#')
            cursor->next += strcspn(cursor->next, "\r\n<");
        else
            return *cursor->next != '<';
    }
}

/* Returns the number of fields on the line, of which it stores `capacity` at most. */
static int split_line(struct cursor *cursor, struct span *fields, int capacity)
{
    const char *c = cursor->next;
    for (int count = 0;; count++) {
        while (is_blank(*c)) c++;
        cursor->next = c;
        if (ends_numbers(*c)) return count;
        while (!is_blank(*c) && !ends_numbers(*c)) c++;
        if (count < capacity) fields[count] = (struct span){cursor->next, c - cursor->next};
    }
}

static bool read_line(struct cursor *cursor, const char *what, int count, double *numbers)
{
    struct span fields[N_PARTICLE_COLUMNS];
    const int n_fields = split_line(cursor, fields, count);
    for (int i = 0; i < count && i < n_fields; i++)
        if (!parse_number(fields[i], '.', &numbers[i]))
            return input_fail(cursor->input, line_of(cursor),
                              "event %zu: column %d, '%.*s', is not a number", cursor->event_number,
                              i + 1, fields[i].length < 40 ? (int)fields[i].length : 40,
                              fields[i].start);
    return n_fields == count ||
           input_fail(cursor->input, line_of(cursor), "event %zu: %s needs %d numbers, not %d",
                      cursor->event_number, what, count, n_fields);
}

static bool is_int(double number)
{
    return fabs(number) < 2e9 && number == trunc(number);
}

/* Beams (-9), space-like lines (-2), resonances (2) and documentation (3) are not legs. */
static bool is_known_status(double status)
{
    return status == -9 || (is_int(status) && status >= -2 && status <= 3 && status != 0);
}

static void add_leg(struct event *event, const double *columns)
{
    struct flavours *flavours = &event->flavours;
    const int pdg = (int)columns[IDUP];
    const bool is_incoming = columns[ISTUP] == INCOMING;
    int leg = flavours->n_legs++;
    const int n_incoming_before = flavours->n_incoming;
    flavours->n_incoming += is_incoming;
    if (leg >= BGME_MAX_LEGS) return;

    for (; leg > n_incoming_before && (is_incoming || flavours->pdg[leg - 1] < pdg); leg--) {
        flavours->pdg[leg] = flavours->pdg[leg - 1];
        memcpy(event->momenta[leg], event->momenta[leg - 1], sizeof event->momenta[leg]);
    }
    flavours->pdg[leg] = pdg;
    event->momenta[leg][0] = columns[ENERGY];
    memcpy(&event->momenta[leg][1], &columns[PX], 3 * sizeof *columns);
}

static bool read_particle(struct cursor *cursor, struct event *event)
{
    double columns[N_PARTICLE_COLUMNS] = {0};
    if (!read_line(cursor, "a particle line", N_PARTICLE_COLUMNS, columns)) return false;
    if (!is_int(columns[IDUP]) || !is_known_status(columns[ISTUP]))
        return input_fail(cursor->input, line_of(cursor),
                          "event %zu: '%g %g' is not a PDG code and a status", event->number,
                          columns[IDUP], columns[ISTUP]);
    if (columns[ISTUP] == INCOMING || columns[ISTUP] == OUTGOING) add_leg(event, columns);
    return true;
}

/* Free text may follow the particles, but one more of them means that their count is wrong. */
static bool particle_follows(struct cursor *cursor)
{
    struct span fields[N_PARTICLE_COLUMNS];
    double code, status;
    return find_numbers(cursor) &&
           split_line(cursor, fields, N_PARTICLE_COLUMNS) == N_PARTICLE_COLUMNS &&
           parse_number(fields[IDUP], '.', &code) && is_int(code) &&
           parse_number(fields[ISTUP], '.', &status) && is_known_status(status);
}

bool lhe_parse_event(struct input *input, size_t offset, struct event *event)
{
    struct cursor cursor = {input, input->window + offset, event->number};
    double columns[N_EVENT_COLUMNS] = {0};
    find_numbers(&cursor);
    if (!read_line(&cursor, "the first line", N_EVENT_COLUMNS, columns)) return false;
    if (!is_int(columns[NUP]) || columns[NUP] < 0)
        return input_fail(input, line_of(&cursor), "event %zu: %g is not a number of particles",
                          event->number, columns[NUP]);
    event->weight = columns[XWGTUP];
    event->alpha_s = columns[AQCDUP];
    event->flavours = (struct flavours){0};

    const int n_particles = (int)columns[NUP];
    for (int i = 0; i < n_particles; i++) {
        if (!find_numbers(&cursor))
            return input_fail(input, line_of(&cursor), "event %zu has only %d of its %d particles",
                              event->number, i, n_particles);
        if (!read_particle(&cursor, event)) return false;
    }
    return !particle_follows(&cursor) ||
           input_fail(input, line_of(&cursor), "event %zu has more than its %d particles",
                      event->number, n_particles);
}
