#include "clients/import/formats.h"
#include "clients/import/words.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Words words;
    Model *model;
    bool has_objects;   // then groups only sort an object's faces, and are no parts
    long highest_index; // a face may name a vertex that comes later
    size_t highest_index_line;
} Obj;

static bool read_vertex(Obj *obj, Problem *problem) {
    Position point;
    return words_point(&obj->words, &point, problem) && model_add_point(obj->model, point, problem);
}

static bool read_corner(Obj *obj, Problem *problem) {
    const Words *words = &obj->words;
    char *rest;
    long index = strtol(words->word, &rest, 10);
    if (index < 0) index += (long)obj->model->points.count + 1;
    if (index <= 0 || (*rest && *rest != '/'))
        return problem_set(problem, "line %zu: \"%s\" names no vertex", words->line, words->word);
    if (index > obj->highest_index) {
        obj->highest_index = index;
        obj->highest_index_line = words->line;
    }
    array_push(&obj->model->corners, (uint32_t)(index - 1));
    return true;
}

static bool read_face(Obj *obj, Problem *problem) {
    uint32_t count = 0;
    for (; words_next(&obj->words); count++)
        if (!read_corner(obj, problem)) return false;
    if (count >= 3) return model_add_face(obj->model, count, problem);
    // Older exporters write loose edges as faces, so only the last line shows a file cut short.
    obj->model->corners.count -= count;
    return obj->words.at < obj->words.end ||
           problem_set(problem, "line %zu: the file ends in the middle of a face", obj->words.line);
}

static void read_material(Obj *obj) {
    Text name = words_rest(&obj->words);
    bool none = text_equal(name, text_of("None")) || text_equal(name, text_of("(null)")); // as Blender writes it
    model_use_material(obj->model, none ? text_of("") : name);
}

static bool read_statement(Obj *obj, Problem *problem) {
    Words *words = &obj->words;
    Model *model = obj->model;
    if (words_match(words, "v")) return read_vertex(obj, problem);
    if (words_match(words, "f") || words_match(words, "fo")) return read_face(obj, problem);
    if (words_match(words, "usemtl")) {
        read_material(obj);
    } else if (words_match(words, "o")) {
        model->part = names_add(&model->parts, words_rest(words));
        obj->has_objects = true;
    } else if (words_match(words, "g") && !obj->has_objects) {
        model->part = names_find_or_add(&model->parts, words_rest(words));
    }
    // Any other keyword is about looks or curves. What is no keyword at all may be a damaged vertex.
    size_t letters = strspn(words->word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_");
    if (!words->word[letters] || words_match(words, "curv2")) return true;
    return problem_set(problem, "line %zu: \"%.32s\" is not an OBJ statement", words->line, words->word);
}

bool obj_read(Bytes *file, const char *path, Model *model, Problem *problem) {
    (void)path;
    if (!bytes_decode_text(file, problem)) return false;
    Obj obj = {.words = words_start(file), .model = model};
    do {
        if (words_next(&obj.words) && !read_statement(&obj, problem)) return false;
        progress_advance(model->progress, (size_t)(obj.words.at - file->data), file->size);
    } while (words_next_line(&obj.words));
    if (obj.highest_index > model->points.count)
        return problem_set(problem, "line %zu: a face names vertex %ld, and the file has only %u",
                           obj.highest_index_line, obj.highest_index, model->points.count);
    return model->faces.count > 0 || problem_set(problem, "it has no faces; export it as a polygon mesh");
}
