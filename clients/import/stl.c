#include "clients/import/formats.h"
#include "clients/import/words.h"

#include <endian.h>
#include <string.h>

// A binary file is a title, a count, and for each facet a normal, three corners and two spare bytes.
enum { TITLE_BYTES = 80, HEADER_BYTES = 84, FACET_BYTES = 50 };

typedef struct {
    Words words;
    FILE *tidy;
    float facet[4][3];
    uint32_t corner_count, facet_count;
    bool in_solid;
} Stl;

static void write_header(FILE *tidy, uint32_t facet_count) {
    const char title[TITLE_BYTES] = {0};
    uint32_t count = htole32(facet_count);
    fwrite(title, 1, sizeof title, tidy);
    fwrite(&count, sizeof count, 1, tidy);
}

static bool tidy_binary(Bytes file, FILE *tidy, Problem *problem) {
    if (file.size < HEADER_BYTES)
        return problem_set(problem, "it is not STL: it does not start with \"solid\", and is too short to be binary");
    size_t promised = bytes_word(file, TITLE_BYTES), held = (file.size - HEADER_BYTES) / FACET_BYTES;
    // A writer that streams its facets leaves the count at zero.
    bool uncounted = promised == 0 && (file.size - HEADER_BYTES) % FACET_BYTES == 0;
    if (held != promised && !uncounted)
        return problem_set(problem, "it is %s, or not STL: its header promises %zu triangles, and it holds %zu",
                           held < promised ? "cut short" : "damaged", promised, held);
    write_header(tidy, (uint32_t)held);
    fwrite(file.data + HEADER_BYTES, FACET_BYTES, held, tidy);
    return held > 0 || problem_set(problem, "it has no triangles");
}

static bool end_facet(Stl *stl, Problem *problem) {
    if (stl->corner_count != 3)
        return problem_set(problem, "line %zu: a facet needs 3 vertices, and this has %u", stl->words.line,
                           stl->corner_count);
    fwrite(stl->facet, sizeof stl->facet, 1, stl->tidy);
    fwrite("\0", 1, FACET_BYTES - sizeof stl->facet, stl->tidy);
    stl->corner_count = 0;
    stl->facet_count++;
    return true;
}

static bool tidy_line(Stl *stl, Problem *problem) {
    Words *words = &stl->words;
    while (words_next(words)) {
        if (words_match(words, "solid") || words_match(words, "endsolid")) {
            stl->in_solid = words_match(words, "solid");
            return stl->corner_count == 0 || end_facet(stl, problem); // the rest of the line is a name
        }
        if (words_match(words, "vertex") && !words_point(words, stl->facet[1 + stl->corner_count++ % 3], problem))
            return false;
        if (words_match(words, "endfacet") && !end_facet(stl, problem)) return false;
    }
    return true;
}

static bool tidy_text(Bytes file, FILE *tidy, Problem *problem) {
    Stl stl = {.words = words_start(file), .tidy = tidy};
    write_header(tidy, 0);
    do {
        if (!tidy_line(&stl, problem)) return false;
    } while (words_next_line(&stl.words));
    if (stl.in_solid || stl.corner_count > 0)
        return problem_set(problem, "line %zu: the file is cut short: it ends without \"endsolid\"", stl.words.line);
    long size = ftell(tidy);
    rewind(tidy);
    write_header(tidy, stl.facet_count);
    fseek(tidy, size, SEEK_SET);
    return stl.facet_count > 0 || problem_set(problem, "it has no triangles");
}

// Binary titles often start with "solid" too, but the count after them holds a zero byte.
static bool is_text(Bytes file) {
    if (file.size >= HEADER_BYTES && file.size == HEADER_BYTES + (size_t)bytes_word(file, TITLE_BYTES) * FACET_BYTES)
        return false;
    if (strncmp(file.data, "\xff\xfe", 2) == 0 || strncmp(file.data, "\xfe\xff", 2) == 0) return true;
    return strlen(file.data) >= (file.size < HEADER_BYTES ? file.size : HEADER_BYTES) && strcasestr(file.data, "solid");
}

bool stl_tidy(Bytes *file, FILE *tidy, Problem *problem) {
    if (!is_text(*file)) return tidy_binary(*file, tidy, problem);
    return bytes_decode_text(file, problem) && tidy_text(*file, tidy, problem);
}
