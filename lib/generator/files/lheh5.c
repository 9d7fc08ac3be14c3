/* LHEH5 2.0.1, as Sherpa writes and reads it: tables of doubles with named columns. Sherpa takes
 * every row of an event for a leg, so resonances are left out. */
#include "lib/generator/files/files.h"
#include "lib/generator/files/header.h"
#include "lib/generator/files/record.h"
#include "lib/generator/process/core.h"

#include <errno.h>
#include <fcntl.h>
#include <hdf5.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const char *const init_columns[] = {
    "beamA",     "beamB",   "energyA", "energyB",           "PDFgroupA",
    "PDFgroupB", "PDFsetA", "PDFsetB", "weightingStrategy", "numProcesses"};
static const char *const process_columns[] = {"procId",   "npLO",  "npNLO",
                                              "xSection", "error", "unitWeight"};
static const char *const event_columns[] = {"pid",    "nparticles", "start", "trials", "scale",
                                            "fscale", "rscale",     "aqed",  "aqcd",   "NOMINAL"};
static const char *const particle_columns[] = {"id",     "status",   "mother1", "mother2", "color1",
                                               "color2", "px",       "py",      "pz",      "e",
                                               "m",      "lifetime", "spin"};

enum { CHUNK_EVENTS = 1024, METADATA_BYTES = 1 << 16 };

typedef struct table {
    hid_t dataset;
    hsize_t n_columns, chunk_rows, n_written, n_waiting;
    double *waiting; /* The rows of one chunk. */
} table;

typedef struct lheh5_writer {
    bgme_writer base;
    const char *path;
    bgme_header header;
    int descriptor;
    hid_t file;
    table events, particles;
    const char **event_names; /* With those of the further weights. */
    bool failed;
    int cause; /* An errno, or 0. */
    H5E_auto2_t hosts_error_printer;
    void *hosts_error_data;
} lheh5_writer;

/* Every call of HDF5 gives a negative number when it fails. */
static hid_t check(lheh5_writer *w, hid_t result)
{
    w->failed |= result < 0;
    return result;
}

static bgme_status status_of(const lheh5_writer *w)
{
    if (!w->failed) return BGME_OK;
    return BGME_FAIL(BGME_ERR_FILE, "the events could not be written: %s",
                     w->cause ? strerror(w->cause) : "HDF5 reports an error");
}

/* HDF5 cannot close a file after a failed write, and then crashes at exit. So room for the next
 * chunks is claimed first, and what is left of it is cut off at the end. */
static bool claim_room(lheh5_writer *w, size_t bytes)
{
    haddr_t size = 0;
    if (w->file >= 0) check(w, H5Fget_eoa(w->file, &size));
    if (!w->failed) w->cause = posix_fallocate(w->descriptor, (off_t)size, (off_t)bytes);
    /* Not every file system can. There a full disk is found only by writing. */
    if (w->cause == EOPNOTSUPP || w->cause == EINVAL || w->cause == ENOSYS) w->cause = 0;
    w->failed |= w->cause != 0;
    return !w->failed;
}

static void add_texts(lheh5_writer *w, hid_t owner, const char *name, const char *const *texts,
                      hsize_t count)
{
    const hid_t type = check(w, H5Tcopy(H5T_C_S1));
    const hid_t space = check(w, H5Screate_simple(1, &count, NULL));
    check(w, H5Tset_size(type, H5T_VARIABLE));
    check(w, H5Tset_cset(type, H5T_CSET_UTF8));
    const hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    check(w, H5Awrite(attribute, type, texts));
    check(w, H5Aclose(attribute));
    H5Sclose(space);
    H5Tclose(type);
}

/* Without time stamps, so that one seed gives one file. `chunk` is NULL for a fixed size. */
static hid_t create(lheh5_writer *w, const char *name, hid_t type, int rank, const hsize_t *size,
                    const hsize_t *chunk)
{
    const hsize_t most[2] = {H5S_UNLIMITED, size[rank - 1]};
    const hid_t space = check(w, H5Screate_simple(rank, size, chunk ? most : NULL));
    const hid_t creation = check(w, H5Pcreate(H5P_DATASET_CREATE));
    check(w, H5Pset_obj_track_times(creation, false));
    if (chunk) check(w, H5Pset_chunk(creation, rank, chunk));
    if (chunk) check(w, H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
    const hid_t dataset =
        H5Dcreate2(w->file, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    H5Pclose(creation);
    H5Sclose(space);
    return check(w, dataset);
}

/* With no rows as a list. */
static void write_rows(lheh5_writer *w, const char *name, hsize_t n_rows, const double *values,
                       const char *const *columns, hsize_t n_columns)
{
    const hsize_t size[2] = {n_rows, n_columns};
    const hid_t dataset = create(w, name, H5T_NATIVE_DOUBLE, n_rows ? 2 : 1, size + !n_rows, NULL);
    check(w, H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    add_texts(w, dataset, "properties", columns, n_columns);
    check(w, H5Dclose(dataset));
}

static void write_header(lheh5_writer *w, const bgme_generator *g)
{
    const int version[] = {2, 0, 1};
    const hid_t dataset = create(w, "version", H5T_NATIVE_INT, 1, &(hsize_t){3}, NULL);
    check(w, H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, version));
    check(w, H5Dclose(dataset));

    const bgme_beams b = bgme_beams_of(g);
    const int n_processes = g->integrand.subprocesses.n_processes;
    const double init[] = {b.pdg[0],    b.pdg[1],    b.energy[0],
                           b.energy[1], 0,           0,
                           b.pdf_id[0], b.pdf_id[1], BGME_WEIGHTING_STRATEGY,
                           n_processes};
    double processes[BGME_MAX_PROCESSES][COUNT(process_columns)];
    for (int i = 0; i < n_processes; i++) {
        const bgme_process_line line = bgme_process_line_of(g, i);
        const double row[] = {i + 1,      line.n_legs, -1,
                              line.value, line.error,  g->estimate.unit_weight};
        memcpy(processes[i], row, sizeof row);
    }
    write_rows(w, "init", 0, init, init_columns, COUNT(init));
    write_rows(w, "procInfo", n_processes, processes[0], process_columns, COUNT(process_columns));
    const char *given[1 + BGME_HEADER_TEXTS] = {bgme_version()};
    for (int i = 0; i < BGME_HEADER_TEXTS; i++) given[1 + i] = w->header.text[i];
    add_texts(w, w->file, "bgme", given, COUNT(given));
}

static void open_table(lheh5_writer *w, table *t, const char *name, const char *attribute,
                       const char *const *columns, hsize_t chunk_rows)
{
    const hsize_t size[2] = {0, t->n_columns}, chunk[2] = {chunk_rows, t->n_columns};
    t->chunk_rows = chunk_rows;
    t->dataset = create(w, name, H5T_NATIVE_DOUBLE, 2, size, chunk);
    add_texts(w, t->dataset, attribute, columns, t->n_columns);
}

static bgme_status begin(bgme_writer *writer, const bgme_generator *g)
{
    lheh5_writer *w = (lheh5_writer *)writer;
    H5Eget_auto2(H5E_DEFAULT, &w->hosts_error_printer, &w->hosts_error_data);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    const size_t particle_rows = (size_t)CHUNK_EVENTS * g->integrand.job.space.max_legs;
    w->events.n_columns = COUNT(event_columns) + g->variations.count;
    w->event_names = calloc(w->events.n_columns, sizeof *w->event_names);
    w->events.waiting = calloc(CHUNK_EVENTS, w->events.n_columns * sizeof(double));
    w->particles.waiting = calloc(particle_rows, sizeof(double[COUNT(particle_columns)]));
    if (!w->event_names || !w->events.waiting || !w->particles.waiting) return BGME_NO_MEMORY();
    for (size_t i = 0; i < w->events.n_columns; i++)
        w->event_names[i] = i < COUNT(event_columns)
                                ? event_columns[i]
                                : g->variations.items[i - COUNT(event_columns)].name;

    const bgme_status status = bgme_header_fill(g, &w->header);
    if (status != BGME_OK) return status;

    struct stat existing;
    /* Where the file system has no fallocate, the C library stands in for it, and reads too. */
    w->descriptor = open(w->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (w->descriptor < 0 || fstat(w->descriptor, &existing) != 0)
        return BGME_FAIL(BGME_ERR_FILE, "cannot write %s: %s", w->path, strerror(errno));
    if (!S_ISREG(existing.st_mode) || existing.st_size > 0)
        return BGME_FAIL(BGME_ERR_FILE, "LHEH5 needs a new or empty file, and %s is not", w->path);

    /* Creating the file gives the room back, so it is claimed twice. */
    size_t room = METADATA_BYTES + 128 * (size_t)g->variations.count;
    for (int i = 0; i < BGME_HEADER_TEXTS; i++) room += strlen(w->header.text[i]);
    if (!claim_room(w, room)) return status_of(w);
    w->file = check(w, H5Fcreate(w->path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    if (!claim_room(w, room)) return status_of(w);
    write_header(w, g);
    open_table(w, &w->events, "events", "events", w->event_names, CHUNK_EVENTS);
    open_table(w, &w->particles, "particles", "properties", particle_columns, particle_rows);
    return status_of(w);
}

static void flush_table(lheh5_writer *w, table *t)
{
    const size_t chunk_bytes = t->chunk_rows * t->n_columns * sizeof(double);
    if (!t->n_waiting || !claim_room(w, 2 * chunk_bytes + METADATA_BYTES)) return;
    const hsize_t start[2] = {t->n_written, 0}, count[2] = {t->n_waiting, t->n_columns};
    t->n_written += t->n_waiting;
    t->n_waiting = 0;
    check(w, H5Dset_extent(t->dataset, (const hsize_t[]){t->n_written, t->n_columns}));
    const hid_t source = check(w, H5Screate_simple(2, count, NULL));
    const hid_t target = check(w, H5Dget_space(t->dataset));
    check(w, H5Sselect_hyperslab(target, H5S_SELECT_SET, start, NULL, count, NULL));
    check(w, H5Dwrite(t->dataset, H5T_NATIVE_DOUBLE, source, target, H5P_DEFAULT, t->waiting));
    H5Sclose(target);
    H5Sclose(source);
}

static void flush(lheh5_writer *w)
{
    flush_table(w, &w->events);
    flush_table(w, &w->particles);
}

static double *add_row(table *t, const double *values, size_t count)
{
    return mempcpy(t->waiting + t->n_waiting++ * t->n_columns, values, count * sizeof *values);
}

static void add_event(lheh5_writer *w, const bgme_generator *g, const bgme_event *event)
{
    bgme_record r;
    bgme_record_fill(g, event, false, &r);
    const double start = (double)(w->particles.n_written + w->particles.n_waiting),
                 *scales = event->flavours.scales;
    const double row[] = {r.process,        r.n_lines,        start,   1,         scales[BGME_MUF],
                          scales[BGME_MUF], scales[BGME_MUR], r.alpha, r.alpha_s, r.weight};
    double *weights = add_row(&w->events, row, COUNT(row));
    for (int i = 0; i < g->variations.count; i++) weights[i] = r.weight * event->ratios[i];
    for (const bgme_line *l = r.lines; l < r.lines + r.n_lines; l++) {
        const double particle[] = {l->pdg,        l->status,     l->mothers[0], l->mothers[1],
                                   l->colours[0], l->colours[1], l->p[1],       l->p[2],
                                   l->p[3],       l->p[0],       l->mass,       0,
                                   l->spin};
        add_row(&w->particles, particle, COUNT(particle));
    }
    if (w->events.n_waiting == CHUNK_EVENTS) flush(w);
}

static bgme_status add(bgme_writer *writer, const bgme_generator *g, const void *events,
                       size_t count)
{
    lheh5_writer *w = (lheh5_writer *)writer;
    for (size_t i = 0; i < count && !w->failed; i++)
        add_event(w, g, bgme_event_at(events, &g->variations, i));
    return status_of(w);
}

static bgme_status end(bgme_writer *writer, bgme_status status)
{
    lheh5_writer *w = (lheh5_writer *)writer;
    if (status == BGME_OK) flush(w);
    if (w->events.dataset >= 0) check(w, H5Dclose(w->events.dataset));
    if (w->particles.dataset >= 0) check(w, H5Dclose(w->particles.dataset));
    haddr_t size = 0;
    if (w->file >= 0) {
        check(w, H5Fget_eoa(w->file, &size));
        check(w, H5Fclose(w->file));
        check(w, ftruncate(w->descriptor, (off_t)size));
    }
    if (w->descriptor >= 0) check(w, close(w->descriptor));
    H5Eset_auto2(H5E_DEFAULT, w->hosts_error_printer, w->hosts_error_data);
    bgme_header_free(&w->header);
    free(w->event_names);
    free(w->events.waiting);
    free(w->particles.waiting);
    return status == BGME_OK ? status_of(w) : status;
}

bgme_status bgme_lheh5_write(bgme_generator *g, uint64_t n_events, const char *path)
{
    lheh5_writer writer = {.base = {begin, add, end},
                           .path = path,
                           .descriptor = -1,
                           .file = -1,
                           .events = {.dataset = -1},
                           .particles = {.dataset = -1, .n_columns = COUNT(particle_columns)}};
    return bgme_run_generate(g, n_events, &writer.base);
}
