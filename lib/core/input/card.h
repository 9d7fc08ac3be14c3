/* SLHA parameter cards. */
#ifndef BGME_INPUT_CARD_H
#define BGME_INPUT_CARD_H

#include "lib/core/model/parameters.h"

/* For the built-in models: writes the options that set the card's parameters. */
bgme_status bgme_card_text_options(const char *text, char *options, size_t capacity);

/* The same for any model. The caller frees `*options`, which is NULL after a failure. */
bgme_status bgme_model_card_text(const struct bgme_model *model, const char *text, char **options);

/* The next word of the line, or an empty one at its end or comment. */
bgme_span bgme_card_word(const char **cursor);

#endif
