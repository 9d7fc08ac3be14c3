#include "lib/tool/formats/lheh5.h"

#include "lib/tool/formats/lheh5_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { INIT_COLUMNS = 10, PROCESS_COLUMNS = 6, PARTICLE_COLUMNS = 13, MAX_PARTICLES = 1024 };

/* A table, and the rows of it that were read last. */
struct cached_table {
    struct h5_table table;
    hsize_t first, count;
    double *rows;
};

struct reader {
    struct source base;
    hid_t file;
    struct cached_table init, processes, events, particles;
    struct h5_names columns; /* Escaped */
    hsize_t next_event;
    bool has_begun, has_ended;
};

/* NULL if there is no such row, or the file is damaged. It lasts until the next call. */
static const double *row_of(struct cached_table *t, double index)
{
    enum { CACHED_NUMBERS = 1 << 16 };
    if (!(index >= 0 && index < (double)t->table.n_rows)) return NULL;
    const hsize_t row = (hsize_t)index, most = CACHED_NUMBERS / t->table.n_columns;
    if (row < t->first || row >= t->first + t->count) {
        if (!t->rows) t->rows = resize(NULL, CACHED_NUMBERS, sizeof *t->rows);
        t->first = row;
        t->count = t->table.n_rows - row < most ? t->table.n_rows - row : most;
        if (!h5_table_read(&t->table, t->first, t->count, t->rows)) t->count = 0;
    }
    return t->count ? t->rows + (row - t->first) * t->table.n_columns : NULL;
}

static void print_numbers(struct text *text, const double *numbers, int count)
{
    for (int i = 0; i < count; i++)
        text_printf(text, "%.17g%c", numbers[i], i + 1 < count ? ' ' : '\n');
}

/* What bgme generate records: its version, and then the texts of an LHE file's header. */
static void print_origin(const struct reader *r, struct text *text)
{
    enum { CARD = 5 };
    static const char *const elements[CARD] = {NULL, "process", "settings", "options",
                                               "parameters"};
    struct h5_names texts = h5_names_of(H5Aopen(r->file, "bgme", H5P_DEFAULT));
    if (texts.count) text_printf(text, "<bgme>\n");
    for (size_t i = 1; i < texts.count && i < CARD; i++) {
        text_printf(text, "  <%s>", elements[i]);
        markup_escape(text, text_string(&texts.items[i]));
        text_printf(text, "</%s>\n", elements[i]);
    }
    if (texts.count) text_printf(text, "</bgme>\n");
    if (texts.count > CARD && texts.items[CARD].length) {
        text_printf(text, "<slha>\n");
        for (char *lines = texts.items[CARD].chars; lines && *lines; text_printf(text, "\n"))
            markup_escape(text, strsep(&lines, "\n"));
        text_printf(text, "</slha>\n");
    }
    h5_names_free(&texts);
}

static bool print_header(struct reader *r, struct text *text)
{
    enum { ID, CROSS_SECTION = 3, ERROR, UNIT_WEIGHT };
    text_printf(text, "<LesHouchesEvents version=\"3.0\">\n<header>\n");
    print_origin(r, text);
    text_printf(text, "<initrwgt>\n");
    for (size_t i = NOMINAL + 1; i < r->columns.count; i++)
        text_printf(text, "<weight id=\"%s\"></weight>\n", text_string(&r->columns.items[i]));
    text_printf(text, "</initrwgt>\n</header>\n<init>\n");
    const double *row = row_of(&r->init, 0);
    if (row) print_numbers(text, row, INIT_COLUMNS);
    for (hsize_t i = 0; row && i < r->processes.table.n_rows; i++)
        if ((row = row_of(&r->processes, (double)i)))
            print_numbers(text,
                          (double[]){row[CROSS_SECTION], row[ERROR], row[UNIT_WEIGHT], row[ID]}, 4);
    text_printf(text, "</init>\n");
    return row != NULL;
}

/* Sherpa fills rows up with particles of code 0, and has none in an event that failed its cuts. */
static bool print_event(struct reader *r, struct text *text)
{
    const double *e = row_of(&r->events, (double)r->next_event++);
    if (!e || !(e[N_PARTICLES] >= 0 && e[N_PARTICLES] <= MAX_PARTICLES)) return false;
    struct text lines = {0};
    int count = 0;
    const double *particle = e;
    for (int i = 0; particle && i < e[N_PARTICLES]; i++) {
        particle = row_of(&r->particles, e[START] + i);
        if (!particle || particle[0] == 0) continue;
        print_numbers(&lines, particle, PARTICLE_COLUMNS);
        count++;
    }
    text_printf(text, "<event trials=\"%.17g\">\n", e[TRIALS]);
    print_numbers(text, (double[]){count, e[PID], e[NOMINAL], e[SCALE], e[AQED], e[AQCD]}, 6);
    text_add(text, text_span(&lines));
    text_free(&lines);
    if (e[FSCALE] != e[SCALE] || e[RSCALE] != e[SCALE])
        text_printf(text, "<scales muf=\"%.17g\" mur=\"%.17g\"></scales>\n", e[FSCALE], e[RSCALE]);
    text_printf(text, "<rwgt>\n");
    for (size_t i = NOMINAL + 1; i < r->columns.count; i++)
        text_printf(text, "<wgt id=\"%s\"> %.17g </wgt>\n", text_string(&r->columns.items[i]),
                    e[i]);
    text_printf(text, "</rwgt>\n</event>\n");
    return particle != NULL;
}

static void read_record(struct source *source, struct text *text, struct text *fault)
{
    struct reader *r = (struct reader *)source;
    const size_t start = text->length;
    if (!r->has_begun) {
        r->has_begun = true;
        if (!print_header(r, text))
            text_printf(fault, "its tables init and procInfo cannot be read");
    } else if (r->next_event < r->events.table.n_rows) {
        if (!print_event(r, text))
            text_printf(fault, "the rows of an event are missing or damaged");
    } else if (!r->has_ended) {
        r->has_ended = true;
        text_printf(text, "</LesHouchesEvents>\n");
    }
    if (fault->length) text_truncate(text, start);
}

static void close_reader(struct source *source)
{
    struct reader *r = (struct reader *)source;
    struct cached_table *const tables[] = {&r->init, &r->processes, &r->events, &r->particles};
    for (size_t i = 0; i < sizeof tables / sizeof(struct cached_table *); i++) {
        if (tables[i]->table.dataset > 0) H5Dclose(tables[i]->table.dataset);
        free(tables[i]->rows);
    }
    H5Fclose(r->file);
    h5_names_free(&r->columns);
    free(r);
}

/* NULL, or what is wrong with the file. */
static const char *open_tables(struct reader *r)
{
    if (r->file < 0) return "the HDF5 data is damaged or cut short, or another program holds it";
    if (!h5_table_open(&r->init.table, r->file, "init", INIT_COLUMNS) ||
        !h5_table_open(&r->processes.table, r->file, "procInfo", PROCESS_COLUMNS) ||
        !h5_table_open(&r->events.table, r->file, "events", NOMINAL + 1) ||
        !h5_table_open(&r->particles.table, r->file, "particles", PARTICLE_COLUMNS))
        return "this is HDF5, but not LHEH5 2 with its tables init, procInfo, events and particles";
    r->columns = h5_event_columns(&r->events.table);
    for (size_t i = 0; i < r->columns.count; i++) {
        struct text escaped = {0};
        markup_escape(&escaped, text_string(&r->columns.items[i]));
        text_free(&r->columns.items[i]);
        r->columns.items[i] = escaped;
    }
    return NULL;
}

bool events_open(struct input *input, const char *path)
{
    struct stat status;
    h5_keep_quiet();
    const bool is_file =
        path && strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (!is_file || H5Fis_hdf5(path) <= 0) return input_open(input, path);
    struct reader *r = resize(NULL, 1, sizeof *r);
    *r = (struct reader){.base = {read_record, close_reader},
                         .file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT)};
    const char *fault = open_tables(r);
    input_open_source(input, path, &r->base);
    if (fault) return input_fail(input, 0, "%s", fault);
    if (H5Lexists(r->file, "ctevents", H5P_DEFAULT) > 0)
        report_warning("%s has NLO counterterms, but only tree diagrams are taken", path);
    return input_widen(input);
}
