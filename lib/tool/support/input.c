#include "lib/tool/support/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#if HAVE_ZLIB
#include <zlib.h>
#endif

#ifndef INPUT_BLOCK_BYTES
#define INPUT_BLOCK_BYTES (1 << 16)
#endif

enum { BLOCK_BYTES = INPUT_BLOCK_BYTES, MAX_WINDOW_MIB = 64 };

#if HAVE_ZLIB

/* zlib passes plain files through unchanged. */
static size_t read_block(struct input *input, char *block)
{
    if (!input->gzip) input->gzip = gzdopen(input->descriptor, "rb");
    if (!input->gzip) {
        text_printf(&input->fault_ahead, "out of memory");
        return 0;
    }
    const int length = gzread(input->gzip, block, BLOCK_BYTES);
    const int cause = errno;
    int code;
    gzerror(input->gzip, &code);
    /* From zlib 1.3.2 on, a read forgets that an earlier one met the end of the data too soon. */
    input->is_cut_short |= code == Z_BUF_ERROR;
    if (length > 0) return length;
    if (code == Z_ERRNO)
        text_printf(&input->fault_ahead, "cannot read: %s", strerror(cause));
    else if (input->is_cut_short || code != Z_OK)
        text_printf(&input->fault_ahead, "the gzip data is %s",
                    input->is_cut_short ? "cut short" : "corrupt");
    return 0;
}

static void close_file(struct input *input)
{
    if (input->gzip)
        gzclose(input->gzip);
    else if (input->descriptor >= 0)
        close(input->descriptor);
}

#else

static size_t read_block(struct input *input, char *block)
{
    size_t length = 0;
    ssize_t got = 1;
    while (length < BLOCK_BYTES &&
           (got = read(input->descriptor, block + length, BLOCK_BYTES - length)) > 0)
        length += got;
    if (got < 0) text_printf(&input->fault_ahead, "cannot read: %s", strerror(errno));
    return length;
}

static void close_file(struct input *input)
{
    if (input->descriptor >= 0) close(input->descriptor);
}

#endif

void input_open_source(struct input *input, const char *name, struct source *source)
{
    *input = (struct input){.name = name, .line = 1, .source = source, .descriptor = -1};
    input->window = text_reserve(&input->buffer, 0);
    text_truncate(&input->buffer, 0);
}

bool input_open(struct input *input, const char *path)
{
    const bool is_stdin = !path || strcmp(path, "-") == 0;
    input_open_source(input, is_stdin ? "standard input" : path, NULL);
    input->descriptor = is_stdin ? STDIN_FILENO : open(path, O_RDONLY);
    if (input->descriptor < 0)
        text_printf(&input->error, "cannot open %s: %s", path, strerror(errno));
    else if (!input_widen(input) && !input_failed(input))
        text_printf(&input->error, "%s is empty", input->name);
    else if (input_has(input, 0, "\xff\xfe") || input_has(input, 0, "\xfe\xff"))
        text_printf(&input->error, "%s is UTF-16 text; save it as UTF-8", input->name);
    else if (input_has(input, 0, "\x89HDF"))
        text_printf(&input->error, "%s is HDF5, which %s", input->name,
                    HAVE_HDF5 ? "can be read only as a plain event file, given by its name"
                              : "this bgme was built without");
    else if (input_has(input, 0, "\x1f\x8b"))
        text_printf(&input->error, "%s is gzipped%s; pipe it through 'gzip -dc'", input->name,
                    HAVE_ZLIB ? " twice" : ", and this bgme was built without zlib");
    return !input_failed(input);
}

bool input_close(struct input *input)
{
    const bool failed = input_failed(input);
    if (failed) report_error("%s", text_string(&input->error));
    if (input->source) input->source->close(input->source);
    close_file(input);
    text_free(&input->buffer);
    text_free(&input->fault_ahead);
    text_free(&input->error);
    return !failed;
}

static size_t append_block(struct input *input)
{
    struct text *buffer = &input->buffer;
    memmove(buffer->chars, input->window, input->length);
    text_truncate(buffer, input->length);
    if (input->source) input->source->read(input->source, buffer, &input->fault_ahead);
    const size_t length = input->source ? buffer->length - input->length
                                        : read_block(input, text_reserve(buffer, BLOCK_BYTES));
    const size_t text_length = strnlen(buffer->chars + input->length, length);
    if (text_length < length)
        text_printf(&input->fault_ahead, "a NUL byte: this is neither plain nor gzipped text");
    input->ended = length == 0 || input->fault_ahead.length > 0;
    input->length += text_length;
    text_truncate(buffer, input->length);
    input->window = buffer->chars;
    return text_length;
}

bool input_widen(struct input *input)
{
    if (input->length > (size_t)MAX_WINDOW_MIB << 20)
        return input_fail(input, input->line, "what starts here does not end within %d MiB",
                          MAX_WINDOW_MIB);
    if (!input->ended && append_block(input) > 0) return true;
    if (input->fault_ahead.length)
        input_fail(input, input_line_at(input, input->length), "%s", input->fault_ahead.chars);
    return false;
}

bool input_find(struct input *input, const char *wanted, size_t *offset)
{
    const size_t overlap = strlen(wanted) - 1;
    for (size_t from = *offset;;) {
        const char *found = strstr(input->window + from, wanted);
        if (found) {
            *offset = found - input->window;
            return true;
        }
        if (input->length > from + overlap) from = input->length - overlap;
        if (!input_widen(input)) return false;
    }
}

bool input_has(struct input *input, size_t offset, const char *wanted)
{
    for (; *wanted; wanted++, offset++) {
        if (offset == input->length && !input_widen(input)) return false;
        if (input->window[offset] != *wanted) return false;
    }
    return true;
}

size_t input_line_at(const struct input *input, size_t offset)
{
    size_t line = input->line;
    for (size_t i = 0; (i += strcspn(input->window + i, "\r\n")) < offset; i++)
        line += input->window[i] == '\n' || input->window[i + 1] != '\n';
    return line;
}

void input_drop(struct input *input, size_t length)
{
    input->line = input_line_at(input, length);
    input->window += length;
    input->length -= length;
}

bool input_take_line(struct input *input, struct span *line)
{
    size_t length = 0;
    do length += strcspn(input->window + length, "\r\n");
    while (length == input->length && input_widen(input));
    if (input->length == 0 || input_failed(input)) return false;

    const size_t ending = length == input->length ? 0 : input_has(input, length, "\r\n") ? 2 : 1;
    *line = (struct span){input->window, length};
    input_drop(input, length + ending);
    return true;
}

struct text input_place(const struct input *input, size_t line)
{
    struct text place = {0};
    text_printf(&place, "%s", input->name);
    if (!input->source) text_printf(&place, ", line %zu", line);
    return place;
}

double input_fraction_read(const struct input *input)
{
    struct stat file;
    if (fstat(input->descriptor, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size == 0)
        return -1;
    return (double)lseek(input->descriptor, 0, SEEK_CUR) / (double)file.st_size;
}

bool input_fail(struct input *input, size_t line, const char *format, ...)
{
    if (input_failed(input)) return false;
    input->error = input_place(input, line);
    text_printf(&input->error, ": ");
    va_list values;
    va_start(values, format);
    text_vprintf(&input->error, format, values);
    va_end(values);
    return false;
}
