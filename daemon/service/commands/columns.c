#include "daemon/service/commands/columns.h"

static void pack_cell(msgpack_packer *out, ColumnType type, const void *cell) {
    switch (type) {
    case COLUMN_ID: msgpack_pack_uint64(out, *(const uint64_t *)cell); break;
    case COLUMN_FLAG: (*(const uint8_t *)cell ? msgpack_pack_true : msgpack_pack_false)(out); break;
    case COLUMN_SIGN: msgpack_pack_int8(out, *(const int8_t *)cell); break;
    case COLUMN_FLOAT: msgpack_pack_float(out, *(const float *)cell); break;
    case COLUMN_VECTOR: pack_vec(out, *(const Vec3 *)cell); break;
    case COLUMN_INDEX: msgpack_pack_uint32(out, *(const uint32_t *)cell); break;
    case COLUMN_ROTATION:
        msgpack_pack_array(out, 4);
        for (int i = 0; i < 4; i++) msgpack_pack_float(out, ((const float *)cell)[i]);
        break;
    case COLUMN_POSITION:
        msgpack_pack_array(out, 3);
        for (int i = 0; i < 3; i++) msgpack_pack_double(out, ((const double *)cell)[i]);
        break;
    }
}

static void pack_column(msgpack_packer *out, RowPage page, Column column, bool packed) {
    static const size_t sizes[] = {
        [COLUMN_ID] = 8,      [COLUMN_FLAG] = 1,      [COLUMN_SIGN] = 1,      [COLUMN_FLOAT] = 4,
        [COLUMN_VECTOR] = 12, [COLUMN_POSITION] = 24, [COLUMN_ROTATION] = 16, [COLUMN_INDEX] = 4};
    if (packed)
        msgpack_pack_bin(out, page.count * sizes[column.type]);
    else
        msgpack_pack_array(out, page.count);
    for (size_t i = 0; i < page.count; i++) {
        const char *cell = (const char *)page.rows + i * page.row_size + column.offset;
        if (packed)
            msgpack_pack_bin_body(out, cell, sizes[column.type]);
        else
            pack_cell(out, column.type, cell);
    }
}

void columns_pack(const Call *call, RowPage page, const SchemaType *names, const Column *columns, const Value *wanted,
                  bool packed) {
    uint32_t count = 0;
    while (names->choices[count]) count++;
    uint32_t chosen = wanted->given ? value_choices(wanted, names) : (1U << count) - 1;
    msgpack_pack_map(call->out, 3 + (uint32_t)__builtin_popcount(chosen));
    put_integer(call->out, "tick", world_counts(call->realm->world).tick);
    put_integer(call->out, "count", page.count);
    put_id(call->out, "next", page.next);
    for (uint32_t i = 0; i < count; i++) {
        if (!(chosen >> i & 1)) continue;
        pack_string(call->out, names->choices[i]);
        pack_column(call->out, page, columns[i], packed);
    }
}
