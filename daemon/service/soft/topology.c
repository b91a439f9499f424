// soft.topology: a fabric's arrays, a chunk at a time.
#include "daemon/base/memory.h"
#include "daemon/service/soft/commands.h"

// Every cell of them has four bytes.
typedef struct {
    const char *key;
    const void *items; // or NULL for none
    uint32_t count, stride, offset, width;
    bool of_floats;
    const FabricCell *cells; // if the item is the index of one of these, whose particles are meant
} Table;

static const void *item_at(const Table *table, uint32_t index) {
    const char *item = (const char *)table->items + (size_t)index * table->stride + table->offset;
    return table->cells ? (const void *)table->cells[*(const uint32_t *)item].particles : item;
}

static void pack_item(msgpack_packer *out, const Table *table, const void *item) {
    if (table->width > 1) msgpack_pack_array(out, table->width);
    for (uint32_t i = 0; i < table->width; i++) {
        if (table->of_floats)
            msgpack_pack_float(out, ((const float *)item)[i]);
        else
            msgpack_pack_uint32(out, ((const uint32_t *)item)[i]);
    }
}

static void put_chunk(msgpack_packer *out, const Table *table, uint32_t first, uint32_t length, bool packed) {
    uint32_t left = table->items && first < table->count ? table->count - first : 0;
    size_t count = left < length ? left : length, size = table->width * sizeof(uint32_t);
    pack_string(out, table->key);
    if (packed)
        msgpack_pack_bin(out, count * size);
    else
        msgpack_pack_array(out, count);
    for (uint32_t i = first; i < first + count; i++) {
        if (packed)
            msgpack_pack_bin_body(out, item_at(table, i), size);
        else
            pack_item(out, table, item_at(table, i));
    }
}

bool soft_topology_command(Call *call, const void *given) {
    const ParticleParams *params = given;
    BodyId id = 0;
    if (!call_find_built(call, &params->body, &id)) return false;
    const Fabric *fabric = soft_fabric(call->realm->world, id);
    uint32_t particles = fabric->particle_count, vertices = fabric->vertex_count;
    const Table tables[] = {
        {"rest", fabric->positions, particles, sizeof(Vec3), .width = 3, true},
        {"uvs", fabric->uvs, particles, sizeof(FabricUv), .width = 2, true},
        {"edges", fabric->edges, fabric->edge_count, sizeof(FabricEdge), .width = 2},
        {"triangles", fabric->triangles, fabric->triangle_count, sizeof(FabricTriangle), .width = 3},
        {"cells", fabric->cells, fabric->cell_count, sizeof(FabricCell), .width = 4},
        {"vertex_particles", fabric->vertex_particles, vertices, sizeof(uint32_t), .width = 1},
        {"skin_triangles", fabric->skin_corners, fabric->skin_triangle_count, sizeof(uint32_t[3]), .width = 3},
        {"bound_particles", fabric->bindings, vertices, sizeof(FabricBinding), .width = 4, .cells = fabric->cells},
        {"bound_weights", fabric->bindings, vertices, sizeof(FabricBinding), offsetof(FabricBinding, weights),
         .width = 4, true},
    };
    uint32_t longest = 0, next = 0;
    for (size_t i = 0; i < COUNT_OF(tables); i++) longest = tables[i].count > longest ? tables[i].count : longest;
    uint32_t length = soft_page_length(call, params, longest, &next);
    msgpack_pack_map(call->out, 4 + COUNT_OF(tables));
    put_string(call->out, "kind", schema_soft_kind.choices[fabric->kind]);
    put_integer(call->out, "particles", particles);
    put_integer(call->out, "vertices", vertices);
    put_id(call->out, "next", next);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        put_chunk(call->out, &tables[i], (uint32_t)params->offset.integer, length, params->packed.flag);
    return true;
}
