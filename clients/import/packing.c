#include "clients/import/packing.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "long arrays are written as they lie in memory");

// In JSON, a shape with more numbers in an array than this is written in base64, which is far quicker to read.
enum { MAX_LISTED_NUMBERS = 300000 };

typedef struct {
    msgpack_packer *out;
    bool lists; // and no bins
} Writer;

static Writer writer_for(msgpack_packer *out, const Options *options, size_t numbers) {
    return (Writer){out, !options->msgpack && numbers <= MAX_LISTED_NUMBERS};
}

// Returns true if `count` items are to follow, and otherwise writes the bytes.
static bool put_array(Writer writer, const char *key, uint32_t count, const void *items, size_t item_size) {
    if (writer.lists) {
        put_list(writer.out, key, count);
    } else {
        pack_string(writer.out, key);
        msgpack_pack_bin(writer.out, count * item_size);
        msgpack_pack_bin_body(writer.out, items, count * item_size);
    }
    return writer.lists;
}

static void put_points(Writer writer, const char *key, const Vec3 *points, uint32_t count) {
    if (!put_array(writer, key, count, points, sizeof *points)) return;
    for (uint32_t i = 0; i < count; i++) pack_floats(writer.out, (float[]){points[i].x, points[i].y, points[i].z}, 3);
}

static void put_triangles(Writer writer, const Trimesh *mesh) {
    if (!put_array(writer, "triangles", trimesh_triangle_count(mesh), mesh->corners.items, sizeof(uint32_t[3]))) return;
    for (uint32_t i = 0; i < mesh->corners.count; i++) {
        if (i % 3 == 0) msgpack_pack_array(writer.out, 3);
        msgpack_pack_uint32(writer.out, mesh->corners.items[i]);
    }
}

static void put_bytes(Writer writer, const char *key, const uint8_t *bytes, uint32_t count) {
    if (!put_array(writer, key, count, bytes, 1)) return;
    for (uint32_t i = 0; i < count; i++) msgpack_pack_uint8(writer.out, bytes[i]);
}

// Adding zero turns -0 into 0.
void put_vec(msgpack_packer *out, const char *key, Vec3 v) {
    put_floats(out, key, (float[]){v.x + 0.0F, v.y + 0.0F, v.z + 0.0F}, 3);
}

void put_quat(msgpack_packer *out, const char *key, Quat q) {
    put_floats(out, key, (float[]){q.x + 0.0F, q.y + 0.0F, q.z + 0.0F, q.w + 0.0F}, 4);
}

static bool is_turned(Quat q) {
    return !vec_is_zero((Vec3){q.x, q.y, q.z});
}

uint32_t pose_field_count(Pose pose) {
    return (uint32_t)!vec_is_zero(pose.position) + is_turned(pose.rotation);
}

void put_pose(msgpack_packer *out, const char *position_key, const char *rotation_key, Pose pose) {
    if (!vec_is_zero(pose.position)) put_vec(out, position_key, pose.position);
    if (is_turned(pose.rotation)) put_quat(out, rotation_key, pose.rotation);
}

void pack_convex(msgpack_packer *out, const Shape *shape, const Options *options) {
    bool long_round = shape->type == SHAPE_CAPSULE || shape->type == SHAPE_CYLINDER;
    msgpack_pack_map(out, 2 + long_round);
    if (long_round) {
        put_string(out, "type", shape->type == SHAPE_CAPSULE ? "capsule" : "cylinder");
        put_float(out, "radius", shape->type == SHAPE_CAPSULE ? shape->radius : shape->cylinder_radius);
        put_float(out, "half_height", shape->half_height);
    } else if (shape->type == SHAPE_SPHERE) {
        put_string(out, "type", "sphere");
        put_float(out, "radius", shape->radius);
    } else if (shape->type == SHAPE_BOX) {
        put_string(out, "type", "box");
        put_vec(out, "half_extents", shape->half_extents);
    } else {
        ShapeSurface corners = shape_surface(shape);
        put_string(out, "type", "hull");
        put_points(writer_for(out, options, 0), "points", corners.vertices, corners.vertex_count);
    }
}

void pack_mesh(msgpack_packer *out, const Trimesh *mesh, const Options *options) {
    Writer writer = writer_for(out, options, mesh->corners.count);
    msgpack_pack_map(out, 3 + (mesh->surface_count > 1));
    put_string(out, "type", "mesh");
    put_points(writer, "vertices", mesh->vertices.items, mesh->vertices.count);
    put_triangles(writer, mesh);
    if (mesh->surface_count > 1) put_bytes(writer, "materials", mesh->materials.items, mesh->materials.count);
}

void pack_heightfield(msgpack_packer *out, const Heightmap *map, const Options *options) {
    uint32_t count = map->rows * map->columns;
    Writer writer = writer_for(out, options, count);
    msgpack_pack_map(out, 5 + (map->holes != NULL));
    put_string(out, "type", "heightfield");
    put_integer(out, "rows", map->rows);
    put_integer(out, "columns", map->columns);
    put_numbers(out, "spacing", map->spacing, 2);
    if (put_array(writer, "heights", count, map->heights, sizeof *map->heights))
        for (uint32_t i = 0; i < count; i++) msgpack_pack_float(out, map->heights[i]);
    if (map->holes) put_bytes(writer, "holes", map->holes, count);
}
