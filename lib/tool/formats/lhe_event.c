#include "lib/tool/formats/lhe_event.h"

#include "lib/tool/support/number.h"

#include <math.h>
#include <string.h>

/* The columns, as the standard names them */
enum { NUP, IDPRUP, XWGTUP, SCALUP, AQEDUP, AQCDUP, N_EVENT_COLUMNS };
enum {
    IDUP,
    ISTUP,
    MOTHER,
    LAST_MOTHER,
    PX = 6,
    PY,
    PZ,
    ENERGY,
    MASS,
    VTIMUP,
    SPINUP,
    N_PARTICLE_COLUMNS
};

enum { INCOMING = -1, OUTGOING = 1, RESONANCE = 2 };

/* Resonances are looked for among this many lines, which is far more than any process has. */
enum { MAX_LINES = 256 };

/* Who comes from whom. Lines are numbered from 1, and line 0 is no resonance. */
struct ancestry {
    int n_lines;
    struct {
        int pdg; /* 0 unless it is a resonance. */
        int mother;
    } lines[MAX_LINES];
    int mother_of_leg[BGME_MAX_LEGS];
};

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

/* A resonance decays alone, so a line with two mothers comes from none. */
static int mother_in(const double *columns)
{
    const double mother = columns[MOTHER], last = columns[LAST_MOTHER];
    return mother > 0 && mother < MAX_LINES && (last == 0 || last == mother) ? (int)mother : 0;
}

static int8_t helicity_in(const double *columns)
{
    const double spin = columns[SPINUP];
    return (int8_t)(spin == UNKNOWN_HELICITY || spin == 0 || fabs(spin) == 1 ? spin : BAD_HELICITY);
}

static void add_leg(struct event *event, struct ancestry *ancestry, const double *columns)
{
    struct hard_process *process = &event->process;
    const int pdg = (int)columns[IDUP];
    const bool is_incoming = columns[ISTUP] == INCOMING;
    int leg = process->n_legs++;
    const int n_incoming_before = process->n_incoming;
    process->n_incoming += is_incoming;
    if (leg >= BGME_MAX_LEGS) return;

    for (; leg > n_incoming_before && (is_incoming || process->pdg[leg - 1] < pdg); leg--) {
        process->pdg[leg] = process->pdg[leg - 1];
        process->place[leg] = process->place[leg - 1] + is_incoming;
        event->helicities[leg] = event->helicities[leg - 1];
        ancestry->mother_of_leg[leg] = ancestry->mother_of_leg[leg - 1];
        memcpy(event->momenta[leg], event->momenta[leg - 1], sizeof event->momenta[leg]);
    }
    process->pdg[leg] = pdg;
    process->place[leg] = is_incoming ? leg : process->n_legs - 1;
    event->helicities[leg] = helicity_in(columns);
    ancestry->mother_of_leg[leg] = is_incoming ? 0 : mother_in(columns);
    event->momenta[leg][0] = columns[ENERGY];
    memcpy(&event->momenta[leg][1], &columns[PX], 3 * sizeof *columns);
}

static bool read_particle(struct cursor *cursor, struct event *event, struct ancestry *ancestry)
{
    double columns[N_PARTICLE_COLUMNS] = {0};
    if (!read_line(cursor, "a particle line", N_PARTICLE_COLUMNS, columns)) return false;
    if (!is_int(columns[IDUP]) || !is_known_status(columns[ISTUP]))
        return input_fail(cursor->input, line_of(cursor),
                          "event %zu: '%g %g' is not a PDG code and a status", event->number,
                          columns[IDUP], columns[ISTUP]);
    if (columns[ISTUP] == INCOMING || columns[ISTUP] == OUTGOING) add_leg(event, ancestry, columns);
    if (ancestry->n_lines < MAX_LINES) {
        ancestry->lines[ancestry->n_lines].pdg =
            columns[ISTUP] == RESONANCE ? (int)columns[IDUP] : 0;
        ancestry->lines[ancestry->n_lines++].mother = mother_in(columns);
    }
    return true;
}

/* In rising order of their sets of legs, which puts daughters first. A particle that is listed
 * again, after a recoil say, counts once. */
static void insert_resonance(struct hard_process *process, struct listed_resonance resonance)
{
    struct listed_resonance *list = process->resonances;
    int place = 0;
    while (place < process->n_resonances && list[place].legs < resonance.legs) place++;
    if (process->n_resonances == BGME_MAX_LEGS || list[place].legs == resonance.legs) return;
    memmove(list + place + 1, list + place, (process->n_resonances++ - place) * sizeof *list);
    list[place] = resonance;
}

static void find_resonances(const struct ancestry *ancestry, struct hard_process *process)
{
    uint32_t legs[MAX_LINES];
    memset(legs, 0, ancestry->n_lines * sizeof *legs);
    for (int leg = 0; leg < process->n_legs && leg < BGME_MAX_LEGS; leg++)
        for (int line = ancestry->mother_of_leg[leg];
             line < ancestry->n_lines && ancestry->lines[line].pdg && !(legs[line] >> leg & 1);
             line = ancestry->lines[line].mother)
            legs[line] |= 1U << leg;
    for (int line = 1; line < ancestry->n_lines; line++)
        if (__builtin_popcount(legs[line]) > 1)
            insert_resonance(process,
                             (struct listed_resonance){ancestry->lines[line].pdg, legs[line]});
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
    event->scale = columns[SCALUP];
    event->process =
        (struct hard_process){.id = is_int(columns[IDPRUP]) ? (int)columns[IDPRUP] : 0};
    struct ancestry ancestry = {.n_lines = 1};

    const int n_particles = (int)columns[NUP];
    for (int i = 0; i < n_particles; i++) {
        if (!find_numbers(&cursor))
            return input_fail(input, line_of(&cursor), "event %zu has only %d of its %d particles",
                              event->number, i, n_particles);
        if (!read_particle(&cursor, event, &ancestry)) return false;
    }
    find_resonances(&ancestry, &event->process);
    return !particle_follows(&cursor) ||
           input_fail(input, line_of(&cursor), "event %zu has more than its %d particles",
                      event->number, n_particles);
}
