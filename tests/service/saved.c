#include "tests/service/saved.h"

#include "daemon/base/checksum.h"
#include "daemon/base/memory.h"
#include "ipc/message.h"
#include "schemas/params_snapshot_file.h"

#include <sys/stat.h>

Daemon start_fair(void) {
    Daemon daemon = daemon_start("--paused --threads 1 --scene " SOURCE_DIR "/tests/service/saved/fair.json");
    Peer *peer = daemon.peer;
    CALL(peer, "world.step", "{'ticks': 30}");
    CALL(peer, "body.destroy", "{'body': 'gone'}");
    CALL(peer, "surface.destroy", "{'surface': 'scrap'}");
    CALL(peer, "body.force", "{'body': 'hammer', 'force': [0, 0, 9000], 'point': [5, 1, -5], 'seconds': 1}");
    CALL(peer, "body.move_to", "{'body': 'lift', 'position': [-8, 2.5, -8], 'seconds': 1}");
    CALL(peer, "body.create", "{'name': 'late', 'position': [0, 1, 15], 'shape': " TETRAHEDRON ", 'at_tick': 50}");
    return daemon;
}

msgpack_sbuffer save_world(Peer *peer) {
    size_t size = integer_at(CALL(peer, "snapshot.export", "{}"), "size");
    msgpack_sbuffer file = {.data = memory_allocate(size, 1), .alloc = size};
    while (file.size < size) {
        Reply chunk = CALL(peer, "snapshot.download", "{'offset': %zu}", file.size);
        msgpack_object_bin data = value_at(chunk, "data")->via.bin;
        msgpack_sbuffer_write(&file, data.ptr, data.size);
        EXPECT(file.size < size ? integer_at(chunk, "next") == file.size : !value_at(chunk, "next"));
    }
    return file;
}

msgpack_sbuffer read_saved(const char *path) {
    FILE *stream = fopen(path, "rbe");
    struct stat status = {0};
    EXPECT(stream && fstat(fileno(stream), &status) == 0);
    msgpack_sbuffer file = {.data = memory_allocate((size_t)status.st_size, 1), .alloc = (size_t)status.st_size};
    file.size = fread(file.data, 1, file.alloc, stream);
    fclose(stream);
    return file;
}

Reply import_world(Peer *peer, const msgpack_sbuffer *file) {
    for (size_t offset = 0; offset < file->size; offset += MAX_SNAPSHOT_CHUNK) {
        size_t size = file->size - offset < MAX_SNAPSHOT_CHUNK ? file->size - offset : MAX_SNAPSHOT_CHUNK;
        msgpack_sbuffer params = {0};
        msgpack_packer out = {&params, msgpack_sbuffer_write};
        msgpack_pack_map(&out, 2);
        message_pack_string(&out, "offset");
        msgpack_pack_uint64(&out, offset);
        message_pack_string(&out, "data");
        msgpack_pack_bin_with_body(&out, file->data + offset, size);
        EXPECT(peer_try_packed(peer, "snapshot.upload", &params));
        msgpack_sbuffer_destroy(&params);
    }
    return peer_try(peer, "snapshot.import", "{'name': 'file'}");
}

Reply restore_world(Peer *peer, const msgpack_sbuffer *file) {
    Reply reply = peer_expect_result(peer, import_world(peer, file), __FILE__, __LINE__);
    CALL(peer, "snapshot.restore", "{'name': 'file'}");
    return reply;
}

void mend_checksum(msgpack_sbuffer *file) {
    uint32_t checksum = checksum_of(file->data, file->size - 5);
    for (size_t i = 0; i < 4; i++) file->data[file->size - 1 - i] = (char)(checksum >> 8 * i);
}

Reply contents_of(const msgpack_sbuffer *file, msgpack_zone *zone) {
    msgpack_object whole;
    EXPECT(message_decode(file->data, file->size, zone, &whole) == FRAMING_COMPLETE);
    return &whole.via.array.ptr[2];
}
