#include "daemon/service/scene_file.h"

#include "daemon/service/scene_arrays.h"
#include "ipc/json.h"
#include "ipc/message.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>

enum { MAX_FILE_SIZE = 1 << 30 };

static bool read_whole(const char *path, msgpack_sbuffer *contents, Refusal *refusal) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return refuse(refusal, REFUSED_IO, NULL, "%s", strerror(errno));
    char block[1 << 16];
    bool fits = true;
    for (size_t size; fits && (size = fread(block, 1, sizeof block, stream)) > 0;)
        fits = contents->size + size <= MAX_FILE_SIZE && msgpack_sbuffer_write(contents, block, size) == 0;
    int failure = ferror(stream) ? errno : 0;
    fclose(stream);
    if (failure) return refuse(refusal, REFUSED_IO, NULL, "%s", strerror(failure));
    return fits || refuse(refusal, REFUSED_LIMIT, NULL, "a scene file may have at most %d bytes", MAX_FILE_SIZE);
}

static bool begins_messagepack_map(const msgpack_sbuffer *contents) {
    unsigned char first = contents->size ? (unsigned char)contents->data[0] : 0;
    return (first & 0xf0) == 0x80 || first == 0xde || first == 0xdf;
}

static bool convert_json(msgpack_sbuffer *bytes, Refusal *refusal) {
    msgpack_sbuffer text = *bytes;
    msgpack_sbuffer_init(bytes);
    JsonError error;
    bool converted = json_to_msgpack(text.data ? text.data : "", text.size, bytes, &error);
    msgpack_sbuffer_destroy(&text);
    malloc_trim(0); // the parser's tree was ten times the text, and the heap would keep its pages
    return converted || refuse(refusal, REFUSED_INVALID, NULL, "%s", error.message);
}

static bool refuse_framing(FramingStatus fault, Refusal *refusal) {
    char reason[256];
    framing_explain(fault, &FRAMING_DEFAULT_LIMITS, reason, sizeof reason);
    if (fault != FRAMING_TOO_LONG && fault != FRAMING_TOO_MANY)
        return refuse(refusal, REFUSED_INVALID, NULL, "%s", reason);
    return refuse(refusal, REFUSED_LIMIT, NULL,
                  "%s; give its long arrays as bin or base64, or divide it among several scenes", reason);
}

static bool check_bounds(const msgpack_sbuffer *bytes, Refusal *refusal) {
    FramingStatus status = message_check(bytes->data, bytes->size);
    return status == FRAMING_COMPLETE || refuse_framing(status, refusal);
}

bool scene_file_read_bytes(msgpack_sbuffer *bytes, const char *path, Refusal *refusal) {
    msgpack_sbuffer_init(bytes);
    bool read = read_whole(path, bytes, refusal) && (begins_messagepack_map(bytes) || convert_json(bytes, refusal)) &&
                check_bounds(bytes, refusal);
    if (read)
        scene_pack_arrays(bytes);
    else
        free(msgpack_sbuffer_release(bytes));
    return read;
}

bool scene_file_read(SceneFile *file, const char *path, Refusal *refusal) {
    *file = (SceneFile){0};
    if (!scene_file_read_bytes(&file->bytes, path, refusal)) return false;
    file->zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    if (file->zone &&
        msgpack_unpack(file->bytes.data, file->bytes.size, NULL, file->zone, &file->scene) == MSGPACK_UNPACK_SUCCESS)
        return true;
    scene_file_free(file);
    return refuse_framing(FRAMING_NO_MEMORY, refusal);
}

void scene_file_free(SceneFile *file) {
    if (file->zone) msgpack_zone_free(file->zone);
    msgpack_sbuffer_destroy(&file->bytes);
    *file = (SceneFile){0};
    malloc_trim(0);
}
