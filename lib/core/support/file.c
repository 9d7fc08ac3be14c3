#include "lib/core/support/file.h"

#include "lib/core/support/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bgme_status bgme_read_text_file(bgme_span path, int most_mib, char **out)
{
    const size_t most = (size_t)most_mib << 20;
    bgme_status status = BGME_OK;
    char *name = strndup(path.start, path.length), *text = malloc(most + 1);
    FILE *file = name && text ? fopen(name, "rbe") : NULL;
    const size_t size = file ? fread(text, 1, most + 1, file) : 0;
    if (!name || !text) {
        status = BGME_FAIL(BGME_ERR_MEMORY, "out of memory");
    } else if (!file || ferror(file)) {
        status = BGME_FAIL(BGME_ERR_FILE, "cannot read it: %s", strerror(errno));
    } else if (size > most) {
        status = BGME_FAIL(BGME_ERR_FILE, "it is larger than the limit of %d MiB", most_mib);
    } else if (memchr(text, '\0', size)) {
        status =
            BGME_FAIL(BGME_ERR_FILE, "it is compressed, binary or UTF-16; save it as plain UTF-8");
    } else {
        text[size] = '\0';
    }
    if (file) fclose(file);
    free(name);
    *out = text;
    return status;
}
