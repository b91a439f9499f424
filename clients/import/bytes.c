#include "clients/import/bytes.h"

#include <endian.h>
#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Assimp and stb count a file's bytes in 32 bits.
static const size_t MAX_FILE_BYTES = (size_t)2 << 30;

bool bytes_read_file(const char *path, Bytes *bytes, Problem *problem) {
    *bytes = (Bytes){0};
    FILE *file = fopen(path, "rbe");
    if (!file) return problem_set(problem, "%s", strerror(errno));
    int error = 0;
    for (size_t capacity = 1 << 16; !error && !feof(file); capacity *= 2) {
        char *grown = capacity <= MAX_FILE_BYTES ? realloc(bytes->data, capacity + 1) : NULL;
        if (!grown) {
            error = capacity <= MAX_FILE_BYTES ? ENOMEM : EFBIG;
            break;
        }
        bytes->data = grown;
        bytes->size += fread(grown + bytes->size, 1, capacity - bytes->size, file);
        grown[bytes->size] = '\0';
        if (ferror(file)) error = errno;
    }
    fclose(file);
    if (!error) return true;
    free(bytes->data);
    *bytes = (Bytes){0};
    return problem_set(problem, "%s", error == EFBIG ? "the file is over the limit of 2 GiB" : strerror(error));
}

static bool decode_utf16(Bytes *bytes, Problem *problem) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) return problem_set(problem, "this machine cannot read UTF-16; save it as UTF-8");
    size_t unread = bytes->size, room = bytes->size / 2 * 3;
    char *decoded = calloc(room + 1, 1), *from = bytes->data, *to = decoded;
    bool whole = decoded && iconv(converter, &from, &unread, &to, &room) != (size_t)-1;
    iconv_close(converter);
    if (!whole) {
        free(decoded);
        return problem_set(problem, "its UTF-16 text is damaged at byte %zu", bytes->size - unread);
    }
    free(bytes->data);
    *bytes = (Bytes){decoded, (size_t)(to - decoded)};
    return true;
}

bool bytes_decode_text(Bytes *bytes, Problem *problem) {
    bool utf16 = strncmp(bytes->data, "\xff\xfe", 2) == 0 || strncmp(bytes->data, "\xfe\xff", 2) == 0;
    if (utf16 && !decode_utf16(bytes, problem)) return false;
    char *text = bytes->data;
    size_t kept = 0;
    for (size_t i = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i < bytes->size; i++) {
        if (text[i] != '\r') {
            text[kept++] = text[i];
        } else if (text[i + 1] != '\n') {
            text[kept++] = '\n';
        }
    }
    text[kept] = '\0';
    bytes->size = kept;
    return true;
}

uint32_t bytes_word(Bytes bytes, size_t offset) {
    uint32_t word;
    memcpy(&word, bytes.data + offset, sizeof word);
    return le32toh(word);
}
