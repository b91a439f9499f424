#include "daemon/service/scene_file.h"

#include "ipc/json.h"
#include "ipc/message.h"

#include <errno.h>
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
    return converted || refuse(refusal, REFUSED_INVALID, NULL, "%s", error.message);
}

static bool decode(SceneFile *file, Refusal *refusal) {
    file->zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    FramingStatus status =
        file->zone ? message_decode(file->bytes.data, file->bytes.size, file->zone, &file->scene) : FRAMING_NO_MEMORY;
    if (status == FRAMING_COMPLETE) return true;
    char reason[256];
    framing_explain(status, &FRAMING_DEFAULT_LIMITS, reason, sizeof reason);
    return refuse(refusal, REFUSED_INVALID, NULL, "%s", reason);
}

bool scene_file_read(SceneFile *file, const char *path, Refusal *refusal) {
    *file = (SceneFile){0};
    bool read = read_whole(path, &file->bytes, refusal) &&
                (begins_messagepack_map(&file->bytes) || convert_json(&file->bytes, refusal)) && decode(file, refusal);
    if (!read) scene_file_free(file);
    return read;
}

void scene_file_free(SceneFile *file) {
    if (file->zone) msgpack_zone_free(file->zone);
    msgpack_sbuffer_destroy(&file->bytes);
    *file = (SceneFile){0};
}
