#include "clients/import/words.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

Words words_start(Bytes *text) {
    char *to = memmem(text->data, text->size, "\xc2\xa0", 2);
    for (const char *from = to; to && from <= text->data + text->size; from++) {
        bool no_break = from[0] == '\xc2' && from[1] == '\xa0';
        *to++ = (char)(no_break ? ' ' : *from);
        from += no_break;
    }
    if (to) text->size = (size_t)(to - text->data) - 1;
    return (Words){.at = text->data, .end = text->data + text->size, .line = 1};
}

// Control characters count, since exporters pad files with zeros and end them with Ctrl-Z.
static bool is_blank(char c) {
    return (unsigned char)c <= ' ' && c != '\n';
}

// Where the next line starts, if this is a backslash that ends its line.
static const char *after_continuation(const char *at, const char *end) {
    if (*at != '\\') return NULL;
    for (at++; at < end && is_blank(*at);) at++;
    return at < end && *at == '\n' ? at + 1 : NULL;
}

static void skip_blanks(Words *words) {
    while (words->at < words->end) {
        const char *next_line = after_continuation(words->at, words->end);
        if (!next_line && !is_blank(*words->at)) return;
        words->at = next_line ? next_line : words->at + 1;
        words->line += next_line != NULL;
    }
}

bool words_next(Words *words) {
    skip_blanks(words);
    size_t length = 0;
    for (; (unsigned char)*words->at > ' ' && !after_continuation(words->at, words->end); words->at++) {
        // Windows writes an infinity as 1.#INF, which must not read as 1 and a comment.
        if (*words->at == '#' && (length == 0 || words->at[-1] != '.')) break;
        if (length + 1 < sizeof words->word) words->word[length++] = *words->at;
    }
    words->word[length] = '\0';
    return length > 0;
}

Text words_rest(Words *words) {
    skip_blanks(words);
    const char *start = words->at, *end = start;
    for (; words->at < words->end && *words->at != '\n' && !after_continuation(words->at, words->end); words->at++) {
        if (*words->at == '#' && is_blank(words->at[-1]) && (unsigned char)words->at[1] <= ' ') break;
        if (!is_blank(*words->at)) end = words->at + 1;
    }
    return (Text){start, (uint32_t)(end - start)};
}

bool words_next_line(Words *words) {
    while (words_next(words)) {
    }
    const char *newline = memchr(words->at, '\n', (size_t)(words->end - words->at));
    words->at = newline ? newline + 1 : words->end;
    words->line += words->at < words->end;
    return words->at < words->end;
}

bool words_match(const Words *words, const char *word) {
    return strcasecmp(words->word, word) == 0;
}

bool words_point(Words *words, Position *point, Problem *problem) {
    double numbers[3];
    for (int axis = 0; axis < 3; axis++) {
        if (!words_next(words))
            return problem_set(problem, "line %zu: a vertex needs 3 numbers, and this has %d", words->line, axis);
        char number[sizeof words->word], *rest;
        memcpy(number, words->word, sizeof number);
        char *comma = strchr(number, ',');
        if (comma) *comma = '.';
        numbers[axis] = strtod(number, &rest);
        if (*rest || !(fabs(numbers[axis]) <= FLT_MAX))
            return problem_set(problem, "line %zu: \"%s\" is not a finite number", words->line, words->word);
    }
    *point = (Position){numbers[0], numbers[1], numbers[2]};
    return true;
}
