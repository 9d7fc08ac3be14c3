/* What the parts of the reader of model files share. */
#ifndef BGME_INPUT_MODEL_READER_H
#define BGME_INPUT_MODEL_READER_H

#include "lib/core/model/loaded.h"
#include "lib/core/support/error.h"
#include "lib/core/support/memo.h"

/* Each kind of thing has names of its own. */
typedef enum bgme_name_kind {
    BGME_ORDER_NAME,
    BGME_PARAMETER_NAME,
    BGME_PARTICLE_NAME,
    BGME_COUPLING_NAME,
    BGME_COLOUR_NAME,
    BGME_LORENTZ_NAME
} bgme_name_kind;

/* The legs that a term names, a bit each. All terms of a tensor must name the same. */
typedef struct bgme_tensor_legs {
    uint8_t first;   /* Colour: those that something follows. Lorentz: the vectors. */
    uint8_t second;  /* Colour: those that follow something. Lorentz: the fermions. */
    uint8_t momenta; /* Those may differ. */
} bgme_tensor_legs;

typedef struct bgme_model_reader {
    const char *cursor;
    size_t line;
    bgme_loaded_model *loaded;
    /* It holds the first failure, after which every word is empty and every number 0. */
    bgme_budget budget;
    bgme_memo index_by_name;
    char *next_name; /* In the model's room for names. */
    bgme_tensor_legs *colour_legs, *lorentz_legs;
} bgme_model_reader;

/* Records a fault in the file, unless there is one already. */
#define BGME_REJECT(r, ...)                                                                        \
    ((void)((r)->budget.status == BGME_OK &&                                                       \
            ((r)->budget.status = BGME_FAIL(BGME_ERR_FILE, __VA_ARGS__))))

static inline bool bgme_reader_is_ok(const bgme_model_reader *r)
{
    return r->budget.status == BGME_OK;
}

/* The next word of the line, or an empty one at its end or comment. */
bgme_span bgme_reader_word(bgme_model_reader *r);
bgme_span bgme_reader_peek(const bgme_model_reader *r);

/* `what` names the word in a message. */
int bgme_reader_integer(bgme_model_reader *r, const char *what, int least, int most);
/* A decimal number, or a quotient of two. */
double bgme_reader_number(bgme_model_reader *r, const char *what);

/* Two hashes of 64 bits, which stand for a text. */
bgme_key bgme_reader_key(bgme_name_kind kind, bgme_span name);

/* A copy that lasts as long as the model. */
const char *bgme_reader_keep(bgme_model_reader *r, bgme_span text);
/* Checks a new name, and keeps it. */
const char *bgme_reader_define(bgme_model_reader *r, bgme_name_kind kind, bgme_span name,
                               int index);
bool bgme_reader_knows(const bgme_model_reader *r, bgme_name_kind kind, bgme_span name, int *index);
int bgme_reader_find(bgme_model_reader *r, bgme_name_kind kind, bgme_span name);

/* The lines of vertices and their tensors. Each starts after its keyword. */
void bgme_read_colour(bgme_model_reader *r);
void bgme_read_colour_term(bgme_model_reader *r);
void bgme_read_lorentz(bgme_model_reader *r);
void bgme_read_lorentz_term(bgme_model_reader *r);
void bgme_read_vertex(bgme_model_reader *r);
void bgme_read_standard(bgme_model_reader *r);
void bgme_read_piece(bgme_model_reader *r);

#endif
