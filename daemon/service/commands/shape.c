#include "daemon/geometry/mesh.h"
#include "daemon/service/command.h"
#include "schemas/packed.h"

#include <inttypes.h>

// Nanoseconds to write and to queue one item of each of a shape's arrays.
enum { LISTED_ITEM_TIME = 100, PACKED_ITEM_TIME = 10 };

// The part of a shape's long arrays that a call asks for.
typedef struct {
    msgpack_packer *out;
    uint32_t offset, length;
    bool packed;
    uint64_t shape_id;
} Chunk;

static void pack_item(msgpack_packer *out, SchemaKind kind, const void *items, size_t index) {
    switch (kind) {
    case KIND_POINTS: pack_vec(out, ((const Vec3 *)items)[index]); break;
    case KIND_FLOATS: msgpack_pack_float(out, ((const float *)items)[index]); break;
    case KIND_BYTES: msgpack_pack_uint8(out, ((const uint8_t *)items)[index]); break;
    default:
        msgpack_pack_array(out, 3);
        for (size_t k = 0; k < 3; k++) msgpack_pack_uint32(out, ((const uint32_t *)items)[3 * index + k]);
    }
}

// Nil if there are no `items`.
static void put_chunk(Chunk chunk, const char *key, SchemaKind kind, const void *items, uint32_t count) {
    size_t left = chunk.offset < count ? count - chunk.offset : 0;
    size_t length = left < chunk.length ? left : chunk.length;
    pack_string(chunk.out, key);
    if (!items) {
        msgpack_pack_nil(chunk.out);
    } else if (chunk.packed) {
        size_t size = packed_item_size(&(SchemaType){.kind = kind});
        msgpack_pack_bin(chunk.out, length * size);
        if (length > 0) msgpack_pack_bin_body(chunk.out, (const char *)items + chunk.offset * size, length * size);
    } else {
        msgpack_pack_array(chunk.out, length);
        for (size_t i = 0; i < length; i++) pack_item(chunk.out, kind, items, chunk.offset + i);
    }
}

static void put_next(Chunk chunk, uint32_t longest) {
    uint32_t next = chunk.offset + chunk.length;
    put_id(chunk.out, "next", next < longest ? next : 0);
}

// Opens the result, with room for `more` entries.
static void begin_shape(Chunk chunk, const Shape *shape, uint32_t more) {
    msgpack_packer *out = chunk.out;
    msgpack_pack_map(out, 3 + more);
    put_integer(out, "id", chunk.shape_id);
    put_string(out, "type", schema_shape_type.choices[shape->type]);
    put_list(out, "bounds", 2);
    pack_vec(out, shape->bounds.low);
    pack_vec(out, shape->bounds.high);
}

static void pack_primitive(Chunk chunk, const Shape *shape) {
    msgpack_packer *out = chunk.out;
    bool has_caps = shape->type == SHAPE_CAPSULE || shape->type == SHAPE_CYLINDER;
    begin_shape(chunk, shape, 1 + has_caps);
    if (shape->type == SHAPE_BOX)
        put_vec(out, "half_extents", shape->half_extents);
    else
        put_float(out, "radius", shape->type == SHAPE_CYLINDER ? shape->cylinder_radius : shape->radius);
    if (has_caps) put_float(out, "half_height", shape->half_height);
}

static void pack_triangles(Chunk chunk, const Shape *shape) {
    ShapeSurface surface = shape_surface(shape);
    begin_shape(chunk, shape, shape->mesh ? 7 : 5);
    put_integer(chunk.out, "vertex_count", surface.vertex_count);
    put_integer(chunk.out, "triangle_count", surface.triangle_count);
    put_next(chunk, surface.vertex_count > surface.triangle_count ? surface.vertex_count : surface.triangle_count);
    put_chunk(chunk, shape->mesh ? "vertices" : "points", KIND_POINTS, surface.vertices, surface.vertex_count);
    put_chunk(chunk, "triangles", KIND_INDICES, surface.corners, surface.triangle_count);
    if (!shape->mesh) return;
    put_chunk(chunk, "materials", KIND_BYTES, mesh_materials(shape->mesh), surface.triangle_count);
    put_integer(chunk.out, "dropped_triangles", mesh_dropped_triangles(shape->mesh));
}

static void pack_heightfield(Chunk chunk, const Shape *shape) {
    const HeightSamples *samples = mesh_samples(shape->mesh);
    uint32_t count = samples->rows * samples->columns;
    begin_shape(chunk, shape, 7);
    put_integer(chunk.out, "rows", samples->rows);
    put_integer(chunk.out, "columns", samples->columns);
    put_floats(chunk.out, "spacing", (float[]){samples->spacing_x, samples->spacing_z}, 2);
    put_next(chunk, count);
    put_chunk(chunk, "heights", KIND_FLOATS, samples->heights, count);
    put_chunk(chunk, "holes", KIND_BYTES, samples->holes, count);
    put_chunk(chunk, "materials", KIND_BYTES, samples->materials, count);
}

static bool get_shape(Call *call, const void *given) {
    const ShapeGetParams *params = given;
    const Catalog *catalog = &call->realm->catalog;
    Reference wanted = params->shape.reference;
    const Shape *shape =
        wanted.name.data ? catalog_shape(catalog, wanted.name) : library_find(&catalog->shapes, wanted.id);
    if (!shape && wanted.name.data)
        return directory_refuse(&catalog->shape_names, NULL, "shape", wanted.name, "shape", call->refusal);
    if (!shape)
        return refuse(call->refusal, REFUSED_NOT_FOUND, "shape", "there is no shape with id %" PRIu64, wanted.id);

    bool packed = params->packed.flag;
    uint64_t length = call_affords(call, packed ? PACKED_ITEM_TIME : LISTED_ITEM_TIME, MAX_SHAPE_CHUNK);
    Chunk chunk = {call->out, (uint32_t)params->offset.integer, (uint32_t)length, packed,
                   library_id(&catalog->shapes, shape)};
    switch (shape->type) {
    case SHAPE_HULL:
    case SHAPE_MESH: pack_triangles(chunk, shape); break;
    case SHAPE_HEIGHTFIELD: pack_heightfield(chunk, shape); break;
    default: pack_primitive(chunk, shape);
    }
    return true;
}

const Command shape_commands[] = {
    {"shape.get", get_shape, CONFINED},
    {0},
};
