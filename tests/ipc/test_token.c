// Tokens are held against msgpack-c.
#include "ipc/token.h"
#include "tests/ipc/scratch.h"

static void pack_every_format(msgpack_packer *out) {
    static const char filler[1 << 16] = "abcdefghijklmnopqrstuvwxyz";
    static const uint32_t sizes[] = {0, 1, 2, 3, 4, 8, 15, 16, 31, 32, 255, 256, 65535, 65536};
    msgpack_pack_nil(out), msgpack_pack_true(out), msgpack_pack_false(out);
    msgpack_pack_float(out, -1.1F), msgpack_pack_double(out, 0.1), msgpack_pack_uint64(out, UINT64_MAX);
    msgpack_pack_fix_int8(out, 5), msgpack_pack_fix_int64(out, 5), msgpack_pack_int64(out, INT64_MIN);
    for (int bit = 0; bit < 63; bit++)
        msgpack_pack_int64(out, INT64_C(1) << bit), msgpack_pack_int64(out, -(INT64_C(1) << bit) - 1);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        msgpack_pack_str_with_body(out, filler, sizes[i]);
        msgpack_pack_bin_with_body(out, filler, sizes[i]);
        msgpack_pack_ext_with_body(out, filler, sizes[i], -7);
        msgpack_pack_array(out, sizes[i]);
        for (uint32_t k = 0; k < sizes[i]; k++) msgpack_pack_uint32(out, k);
        msgpack_pack_map(out, sizes[i]);
        for (uint32_t k = 0; k < sizes[i]; k++)
            msgpack_pack_uint32(out, k), msgpack_pack_array(out, 1), msgpack_pack_nil(out);
    }
}

TEST(every_format_is_read_and_skipped) {
    msgpack_sbuffer bytes = {0};
    pack_every_format(&(msgpack_packer){&bytes, msgpack_sbuffer_write});
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    const char *at = bytes.data;
    for (size_t offset = 0; offset < bytes.size;) {
        msgpack_object right, token = token_read(&(const char *){at});
        EXPECT(msgpack_unpack(bytes.data, bytes.size, &offset, zone, &right) > 0);
        EXPECT(token.type == right.type && token_members(&token) == token_members(&right));
        EXPECT(token_members(&token) > 0 || msgpack_object_equal(token, right));
        token_skip(&at, 1);
        EXPECT(at == bytes.data + offset);
    }
    msgpack_zone_free(zone);
    msgpack_sbuffer_destroy(&bytes);
}
