#include "schemas/names.h"

#include "schemas/utf8.h"

#include <stdio.h>

enum {
    NEAREST_MAX_SIZE = 64,  // a longer typo gets no suggestion
    NEAREST_WORK = 1 << 18, // table cells: about half a millisecond
};

// The size of the character at `at`, or 0 if it is malformed or a control.
static uint32_t printable_size(Text text, uint32_t at) {
    uint32_t character = 0, size = (uint32_t)text_decode(text.data + at, text.size - at, &character);
    return text_is_control(character) ? 0 : size;
}

bool utf8_is_valid(Text text) {
    return text_is_utf8(text.data, text.size);
}

bool name_is_printable(Text text) {
    uint32_t size = 1;
    for (uint32_t at = 0; at < text.size && size; at += size) size = printable_size(text, at);
    return size > 0;
}

Escaped name_escape(Text text) {
    Escaped escaped = {{0}};
    uint32_t at = 0, length = 0;
    while (at < text.size && length + sizeof "\\xff..." <= sizeof escaped.string) {
        uint32_t size = printable_size(text, at);
        if (size)
            memcpy(escaped.string + length, text.data + at, size);
        else
            snprintf(escaped.string + length, sizeof "\\xff", "\\x%02x", (unsigned char)text.data[at]);
        length += size ? size : 4;
        at += size ? size : 1;
    }
    if (at < text.size) memcpy(escaped.string + length, "...", sizeof "...");
    return escaped;
}

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return a == b || ((a | 0x20) == (b | 0x20) && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
}

// Insertions, deletions, changes and swaps of neighbours, whatever the letter case. It gives up at `limit`.
static uint32_t edit_distance(Text typo, Text name, uint32_t limit, uint32_t *cells) {
    uint32_t rows[3][NEAREST_MAX_SIZE + 1] = {{0}};
    for (uint32_t j = 0; j <= typo.size; j++) rows[0][j] = j;
    for (uint32_t i = 1; i <= name.size; i++) {
        uint32_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        uint32_t least = row[0] = i;
        for (uint32_t j = 1; j <= typo.size; j++) {
            uint32_t change = above[j - 1] + !same_letter(name.data[i - 1], typo.data[j - 1]);
            row[j] = smaller(change, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && name.data[i - 1] == typo.data[j - 2] && name.data[i - 2] == typo.data[j - 1])
                row[j] = smaller(row[j], two_above[j - 2] + 1);
            least = smaller(least, row[j]);
        }
        *cells += typo.size;
        if (least >= limit) return limit;
    }
    return rows[name.size % 3][typo.size];
}

Nearest nearest_begin(Text typo) {
    bool searchable = typo.size > 0 && typo.size <= NEAREST_MAX_SIZE;
    // A third of the letters may be wrong.
    return (Nearest){.typo = typo, .distance = (typo.size + 2) / 3 + 1, .work_left = searchable ? NEAREST_WORK : 0};
}

bool nearest_offer(Nearest *nearest, Text candidate) {
    if (nearest->work_left == 0) return false;
    Text typo = nearest->typo;
    uint32_t cells = 8, shorter = smaller(typo.size, candidate.size), distance = nearest->distance;
    if (typo.size + candidate.size - 2 * shorter < distance)
        distance = edit_distance(typo, candidate, distance, &cells);
    if (distance < nearest->distance && distance < typo.size + candidate.size - shorter) {
        nearest->best = candidate;
        nearest->distance = distance;
    } else if (!nearest->best.data && shorter >= 3 && memcmp(typo.data, candidate.data, shorter) == 0) {
        nearest->best = candidate; // a name cut short will do, until something nearer comes
    }
    nearest->work_left -= smaller(cells, nearest->work_left);
    return nearest->work_left > 0;
}

Suggestion nearest_suggestion(const Nearest *nearest) {
    Suggestion suggestion = {{0}};
    if (nearest->best.data)
        snprintf(suggestion.string, sizeof suggestion.string, "; did you mean \"%s\"?",
                 name_escape(nearest->best).string);
    return suggestion;
}
