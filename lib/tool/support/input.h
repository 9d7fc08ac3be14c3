/* A window that slides over a text file, plain or gzipped. Readers widen it until it holds a whole
 * record and then drop the record, so memory does not grow with the file. Offsets count from the
 * window's start; they survive widening, while pointers do not. */
#ifndef TOOL_INPUT_H
#define TOOL_INPUT_H

#include "lib/tool/support/text.h"

/* Makes the text of a file that is none, a record at a time. */
struct source {
    /* Adds nothing at the end, nor with a fault. */
    void (*read)(struct source *source, struct text *text, struct text *fault);
    void (*close)(struct source *source);
};

struct input {
    const char *name;
    const char *window; /* Ends in the only NUL. */
    size_t length;
    size_t line;       /* The number of the window's first line. */
    struct text error; /* The first fault. Held back, so that earlier results come out first. */

    struct text buffer;
    struct text fault_ahead; /* Becomes `error` once a reader needs what lies beyond. */
    struct source *source;   /* NULL for a text file. */
    struct gzFile_s *gzip;
    int descriptor;
    bool ended, is_cut_short;
};

/* NULL and "-" mean standard input. An empty file is a fault. Close it even if this fails. */
bool input_open(struct input *input, const char *path);

/* The input takes the source over. Nothing is read yet. */
void input_open_source(struct input *input, const char *name, struct source *source);

/* Returns false, after reporting it, if there was a fault. */
bool input_close(struct input *input);

/* Read more. Returns false at the end of the file and after a fault. */
bool input_widen(struct input *input);

/* Find the first `wanted` at or after `*offset`, widening as needed. */
bool input_find(struct input *input, const char *wanted, size_t *offset);

/* Whether `wanted` stands at `offset`, widening as needed. */
bool input_has(struct input *input, size_t offset, const char *wanted);

void input_drop(struct input *input, size_t length);

/* Take one line off the window, without its LF, CRLF or CR. It lasts until the next call. */
bool input_take_line(struct input *input, struct span *line);

size_t input_line_at(const struct input *input, size_t offset);

/* "FILE, line N", for a message. The text of a source has no lines that a user could look up. */
struct text input_place(const struct input *input, size_t line);

/* The share of the file that has been read; negative if its size is unknown. */
double input_fraction_read(const struct input *input);

/* Record a fault, unless there is one already. Returns false. */
bool input_fail(struct input *input, size_t line, const char *format, ...) PRINTF_LIKE(3);

static inline bool input_failed(const struct input *input)
{
    return input->error.length > 0;
}

#endif
