#include "clients/view/scene/skin.h"

#include "daemon/base/memory.h"

#include <inttypes.h>

#define CREASE_COSINE 0.6F // faces that meet at a sharper angle at rest are not shaded as one

enum { TUBE_SIDES = 10, CAP_RINGS = 2 };

static void place_points(Skin *skin) {
    const Bindings *bindings = &skin->bindings;
    array_resize(&skin->points, bindings->weights.count ? bindings->weights.count / 4 : skin->particles.count);
    for (uint32_t point = 0; point < skin->points.count; point++) {
        Vec3 sum = bindings->weights.count ? (Vec3){0} : skin->particles.items[point];
        for (uint32_t i = 4 * point; i < 4 * point + 4 && i < bindings->weights.count; i++)
            sum = vec_add_scaled(sum, skin->particles.items[bindings->particles.items[i]], bindings->weights.items[i]);
        skin->points.items[point] = sum;
    }
}

// As long as twice its area.
static Vec3 face_normal(Vec3 a, Vec3 b, Vec3 c) {
    return vec_cross(vec_sub(b, a), vec_sub(c, a));
}

// Turns the mesh's indices from points into vertices. A point has one for each group of its faces that lie alike.
static void split_creases(Skin *skin, float least_cosine) {
    Mesh *mesh = &skin->mesh;
    if (skin->points.count == 0) return;
    // Each point's vertices, as a list.
    uint32_t *first = memory_resize(NULL, skin->points.count, sizeof *first);
    uint32_t *next = memory_resize(NULL, mesh->indices.count + 1, sizeof *next);
    for (uint32_t point = 0; point < skin->points.count; point++) first[point] = NONE;
    const Vec3 *points = skin->points.items;
    for (uint32_t i = 0; i + 2 < mesh->indices.count; i += 3) {
        uint32_t *corners = &mesh->indices.items[i];
        Vec3 normal = vec_normalize(face_normal(points[corners[0]], points[corners[1]], points[corners[2]]));
        for (int k = 0; k < 3; k++) {
            uint32_t point = corners[k], vertex = first[point];
            while (vertex != NONE && vec_dot(mesh->vertices.items[vertex].normal, normal) < least_cosine)
                vertex = next[vertex];
            if (vertex == NONE) {
                next[mesh->vertices.count] = first[point];
                vertex = first[point] = mesh->vertices.count;
                array_push(&mesh->vertices, (Vertex){.normal = normal});
                array_push(&skin->point_of_vertex, point);
            }
            corners[k] = vertex;
        }
    }
    free(first);
    free(next);
}

static void pose_surface(Skin *skin) {
    Vertex *vertices = skin->mesh.vertices.items;
    for (uint32_t i = 0; i < skin->mesh.vertices.count; i++)
        vertices[i] = (Vertex){.anchor = skin->points.items[skin->point_of_vertex.items[i]]};
    for (uint32_t i = 0; i + 2 < skin->mesh.indices.count; i += 3) {
        const uint32_t *corners = &skin->mesh.indices.items[i];
        Vec3 normal =
            face_normal(vertices[corners[0]].anchor, vertices[corners[1]].anchor, vertices[corners[2]].anchor);
        for (int k = 0; k < 3; k++) vertices[corners[k]].normal = vec_add(vertices[corners[k]].normal, normal);
    }
    for (uint32_t i = 0; i < skin->mesh.vertices.count; i++) vertices[i].normal = vec_normalize(vertices[i].normal);
}

// A ring of normals about each particle, and more at each end that close in to a dome. The solid's rounding is the
// radius. Each ring starts from the last one's side, so that the tube does not twist.
static void pose_tube(Skin *skin) {
    const Vec3 *points = skin->points.items;
    int last = (int)skin->points.count - 1;
    Vec3 side = {0};
    skin->mesh.vertices.count = 0;
    for (int ring = -CAP_RINGS; ring <= last + CAP_RINGS; ring++) {
        int at = ring < 0 ? 0 : ring > last ? last : ring;
        Vec3 along = vec_normalize(vec_sub(points[at + (at < last)], points[at - (at > 0)]));
        if (vec_is_zero(along)) along = (Vec3){0, 1, 0};
        side = vec_add_scaled(side, along, -vec_dot(side, along));
        side = vec_length(side) > 0.1F ? vec_normalize(side) : vec_perpendicular(along);
        float lean = PI / 2 * (float)(ring - at) / CAP_RINGS;
        for (int k = 0; k <= TUBE_SIDES; k++) {
            float around = 2 * PI * (float)(k % TUBE_SIDES) / TUBE_SIDES;
            Vec3 out = vec_add_scaled(vec_scale(side, cosf(around)), vec_cross(side, along), sinf(around));
            Vertex vertex = {points[at], .normal = vec_add_scaled(vec_scale(out, cosf(lean)), along, sinf(lean))};
            array_push(&skin->mesh.vertices, vertex);
        }
    }
}

static void pose_mesh(Skin *skin) {
    if (skin->is_rope)
        pose_tube(skin);
    else
        pose_surface(skin);
    skin->mesh.edition++;
    skin->bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < skin->points.count; i++)
        skin->bounds = bounds_union(skin->bounds, (Bounds){skin->points.items[i], skin->points.items[i]});
}

static bool gather(Skin *skin, Link *link, const char *world, uint64_t body) {
    IndexArray own_triangles = {0}; // of a caged mesh
    uint64_t offset = 0;
    do {
        Datum chunk = link_call(link, world, "soft.topology",
                                "'body': %" PRIu64 ", 'offset': %" PRIu64 ", 'packed': true", body, offset);
        skin->is_rope = field_is(chunk, "kind", "rope");
        skin->is_volume = field_is(chunk, "kind", "volume");
        field_append(&skin->particles, chunk, "rest");
        field_append(&skin->bindings.particles, chunk, "bound_particles");
        field_append(&skin->bindings.weights, chunk, "bound_weights");
        field_append(&skin->mesh.indices, chunk, "triangles");
        field_append(&own_triangles, chunk, "skin_triangles");
        offset = field_integer(chunk, "next");
    } while (offset > 0);
    if (own_triangles.count > 0) {
        array_free(&skin->mesh.indices);
        skin->mesh.indices = own_triangles;
    }
    return !link_failed(link);
}

Skin *skin_fetch(Link *link, const char *world, uint64_t body) {
    Skin *skin = memory_allocate(1, sizeof *skin);
    skin->mesh.serial = ++link->serials;
    if (!gather(skin, link, world, body)) {
        skin_free(skin);
        return NULL;
    }
    place_points(skin);
    if (!skin->is_rope) split_creases(skin, skin->is_volume ? CREASE_COSINE : -INFINITY);
    pose_mesh(skin);
    if (skin->is_rope) mesh_weave(&skin->mesh, skin->points.count + 2 * CAP_RINGS, TUBE_SIDES + 1);
    return skin;
}

void skin_free(Skin *skin) {
    if (!skin) return;
    array_free(&skin->bindings.particles);
    array_free(&skin->bindings.weights);
    array_free(&skin->point_of_vertex);
    array_free(&skin->particles);
    array_free(&skin->points);
    mesh_free(&skin->mesh);
    free(skin);
}

void skin_pose(Skin *skin, const AtollParticles *particles, uint64_t sequence) {
    if (particles->count != skin->particles.count) return;
    skin->sequence = sequence;
    skin->origin = (Position){particles->origin[0], particles->origin[1], particles->origin[2]};
    size_t size = particles->count * sizeof(Vec3);
    if (memcmp(skin->particles.items, particles->offsets, size) == 0) return;
    memcpy(skin->particles.items, particles->offsets, size);
    place_points(skin);
    pose_mesh(skin);
}

uint32_t skin_nearest_particle(const Skin *skin, Position place) {
    Vec3 offset = position_sub(place, skin->origin);
    uint32_t nearest = 0;
    for (uint32_t i = 1; i < skin->particles.count; i++)
        if (vec_length_squared(vec_sub(skin->particles.items[i], offset)) <
            vec_length_squared(vec_sub(skin->particles.items[nearest], offset)))
            nearest = i;
    return nearest;
}
