/* Reads the model files of docs/model-file.md. */
#ifndef BGME_INPUT_MODEL_FILE_H
#define BGME_INPUT_MODEL_FILE_H

#include "lib/core/model/loaded.h"

/* `path` becomes the model's name. The caller adds it to the message of a failure. */
bgme_status bgme_model_parse(const char *text, bgme_span path, bgme_loaded_model **out);
bgme_status bgme_model_load(bgme_span path, bgme_loaded_model **out);

#endif
