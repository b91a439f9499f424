#include "clients/import/formats.h"
#include "clients/import/words.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Words words;
    FILE *tidy;
    long vertex_count, face_count;
    long highest_index; // a face may name a vertex that comes later
    size_t highest_index_line;
} Obj;

static bool tidy_vertex(Obj *obj, Problem *problem) {
    float point[3];
    if (!words_point(&obj->words, point, problem)) return false;
    fprintf(obj->tidy, "v %.9g %.9g %.9g\n", point[0], point[1], point[2]);
    obj->vertex_count++;
    return true;
}

static bool tidy_corner(Obj *obj, Problem *problem) {
    const Words *words = &obj->words;
    char *rest;
    long index = strtol(words->word, &rest, 10);
    if (index < 0) index += obj->vertex_count + 1;
    if (index <= 0 || (*rest && *rest != '/'))
        return problem_set(problem, "line %zu: \"%s\" names no vertex", words->line, words->word);
    if (index > obj->highest_index) {
        obj->highest_index = index;
        obj->highest_index_line = words->line;
    }
    fprintf(obj->tidy, " %ld", index);
    return true;
}

static bool tidy_face(Obj *obj, Problem *problem) {
    Words ahead = obj->words;
    int corners = 0;
    while (corners < 3 && words_next(&ahead)) corners++;
    if (corners < 3) {
        // Older exporters write loose edges as faces, so only the last line shows a file cut short.
        return ahead.at < ahead.end ||
               problem_set(problem, "line %zu: the file ends in the middle of a face", ahead.line);
    }
    fputc('f', obj->tidy);
    while (words_next(&obj->words))
        if (!tidy_corner(obj, problem)) return false;
    fputc('\n', obj->tidy);
    obj->face_count++;
    return true;
}

static bool tidy_statement(Obj *obj, Problem *problem) {
    const Words *words = &obj->words;
    if (words_match(words, "v")) return tidy_vertex(obj, problem);
    if (words_match(words, "f") || words_match(words, "fo")) return tidy_face(obj, problem);
    // Any other keyword is about looks or curves. What is no keyword at all may be a damaged vertex.
    size_t letters = strspn(words->word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_");
    if (!words->word[letters] || words_match(words, "curv2")) return true;
    return problem_set(problem, "line %zu: \"%.32s\" is not an OBJ statement", words->line, words->word);
}

bool obj_tidy(Bytes *file, FILE *tidy, Problem *problem) {
    if (!bytes_decode_text(file, problem)) return false;
    Obj obj = {.words = words_start(*file), .tidy = tidy};
    do {
        if (words_next(&obj.words) && !tidy_statement(&obj, problem)) return false;
    } while (words_next_line(&obj.words));
    if (obj.highest_index > obj.vertex_count)
        return problem_set(problem, "line %zu: a face names vertex %ld, and the file has only %ld",
                           obj.highest_index_line, obj.highest_index, obj.vertex_count);
    return obj.face_count > 0 || problem_set(problem, "it has no faces; export it as a polygon mesh");
}
