#include "clients/import/formats.h"
#include "clients/import/words.h"

#include <string.h>

// A binary file is a title, a count, and for each facet a normal, three corners and two spare bytes.
enum { TITLE_BYTES = 80, HEADER_BYTES = 84, FACET_BYTES = 50, POINT_BYTES = 12 };

typedef struct {
    Words words;
    Model *model;
    uint32_t corner_count;
    bool in_solid;
} Stl;

static bool add_corner(Model *model, Position point, Problem *problem) {
    array_push(&model->corners, model->points.count);
    return model_add_point(model, point, problem);
}

static bool read_binary_facet(Bytes file, size_t offset, Model *model, Problem *problem) {
    for (size_t corner = 1; corner <= 3; corner++) {
        float point[3];
        for (size_t axis = 0; axis < 3; axis++) {
            uint32_t bits = bytes_word(file, offset + corner * POINT_BYTES + axis * sizeof bits);
            memcpy(&point[axis], &bits, sizeof bits);
        }
        if (!add_corner(model, (Position){point[0], point[1], point[2]}, problem)) return false;
    }
    return model_add_face(model, 3, problem);
}

static bool read_binary(Bytes file, Model *model, Problem *problem) {
    if (file.size < HEADER_BYTES)
        return problem_set(problem, "it is not STL: it does not start with \"solid\", and is too short to be binary");
    size_t promised = bytes_word(file, TITLE_BYTES), held = (file.size - HEADER_BYTES) / FACET_BYTES;
    // A writer that streams its facets leaves the count at zero.
    bool uncounted = promised == 0 && (file.size - HEADER_BYTES) % FACET_BYTES == 0;
    if (held != promised && !uncounted)
        return problem_set(problem, "it is %s, or not STL: its header promises %zu triangles, and it holds %zu",
                           held < promised ? "cut short" : "damaged", promised, held);
    for (size_t facet = 0; facet < held; facet++)
        if (!read_binary_facet(file, HEADER_BYTES + facet * FACET_BYTES, model, problem)) return false;
    return true;
}

static bool read_vertex(Stl *stl, Problem *problem) {
    Position point;
    stl->corner_count++;
    return words_point(&stl->words, &point, problem) && add_corner(stl->model, point, problem);
}

static bool end_facet(Stl *stl, Problem *problem) {
    if (stl->corner_count != 3)
        return problem_set(problem, "line %zu: a facet needs 3 vertices, and this has %u", stl->words.line,
                           stl->corner_count);
    stl->corner_count = 0;
    return model_add_face(stl->model, 3, problem);
}

static bool read_line(Stl *stl, Problem *problem) {
    Words *words = &stl->words;
    while (words_next(words)) {
        if (words_match(words, "solid") || words_match(words, "endsolid")) {
            if (stl->corner_count > 0 && !end_facet(stl, problem)) return false;
            stl->in_solid = words_match(words, "solid");
            if (stl->in_solid) stl->model->part = names_add(&stl->model->parts, words_rest(words));
            return true;
        }
        if (words_match(words, "vertex") && !read_vertex(stl, problem)) return false;
        if (words_match(words, "endfacet") && !end_facet(stl, problem)) return false;
    }
    return true;
}

static bool read_text(Bytes *file, Model *model, Problem *problem) {
    Stl stl = {.words = words_start(file), .model = model};
    do {
        if (!read_line(&stl, problem)) return false;
        progress_advance(model->progress, (size_t)(stl.words.at - file->data), file->size);
    } while (words_next_line(&stl.words));
    if (stl.in_solid || stl.corner_count > 0)
        return problem_set(problem, "line %zu: the file is cut short: it ends without \"endsolid\"", stl.words.line);
    return true;
}

// Binary titles often start with "solid" too, but the count after them holds a zero byte.
static bool is_text(Bytes file) {
    if (file.size >= HEADER_BYTES && file.size == HEADER_BYTES + (size_t)bytes_word(file, TITLE_BYTES) * FACET_BYTES)
        return false;
    if (strncmp(file.data, "\xff\xfe", 2) == 0 || strncmp(file.data, "\xfe\xff", 2) == 0) return true;
    return strlen(file.data) >= (file.size < HEADER_BYTES ? file.size : HEADER_BYTES) && strcasestr(file.data, "solid");
}

bool stl_read(Bytes *file, const char *path, Model *model, Problem *problem) {
    (void)path;
    bool read = is_text(*file) ? bytes_decode_text(file, problem) && read_text(file, model, problem)
                               : read_binary(*file, model, problem);
    return read && (model->faces.count > 0 || problem_set(problem, "it has no triangles"));
}
