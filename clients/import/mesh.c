#include "clients/import/mesh.h"

#include "clients/import/polygon.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TRIANGLES = 1 << 24 }; // as in a scene's mesh

// The top three rows of a 4 x 4 matrix.
typedef struct {
    double rows[3][4];
} Transform;

typedef struct {
    const struct aiScene *scene;
    Mesh *mesh;
    Problem *problem;
    // A hash table of vertices, to weld equal ones: each slot holds an index plus one, or zero.
    uint32_t *slots;
    size_t slot_count;
    // Room for the largest face.
    double (*points)[3];
    uint32_t *welded;
} Builder;

typedef struct {
    size_t triangles, corners, largest_face;
} Totals;

static Transform transform_compose(const Transform *outer, const struct aiMatrix4x4 *m) {
    const double inner[3][4] = {
        {m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}};
    Transform result;
    for (int row = 0; row < 3; row++) {
        const double *r = outer->rows[row];
        for (int column = 0; column < 4; column++)
            result.rows[row][column] = r[0] * inner[0][column] + r[1] * inner[1][column] + r[2] * inner[2][column];
        result.rows[row][3] += r[3];
    }
    return result;
}

static bool transform_mirrors(const Transform *transform) {
    const double *a = transform->rows[0], *b = transform->rows[1], *c = transform->rows[2];
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]) <
           0;
}

static void count_node(const struct aiScene *scene, const struct aiNode *node, Totals *totals) {
    for (uint32_t i = 0; i < node->mNumMeshes && totals->triangles <= MAX_TRIANGLES; i++) {
        const struct aiMesh *part = scene->mMeshes[node->mMeshes[i]];
        for (uint32_t face = 0; face < part->mNumFaces; face++) {
            size_t corners = part->mFaces[face].mNumIndices;
            if (corners < 3) continue;
            totals->triangles += corners - 2;
            totals->corners += corners;
            if (corners > totals->largest_face) totals->largest_face = corners;
        }
    }
    for (uint32_t i = 0; i < node->mNumChildren; i++) count_node(scene, node->mChildren[i], totals);
}

static uint32_t weld(Builder *builder, const double point[3]) {
    Mesh *mesh = builder->mesh;
    // Adding zero turns -0 into 0, so that equal vertices have equal bits.
    const float vertex[3] = {(float)point[0] + 0.0F, (float)point[1] + 0.0F, (float)point[2] + 0.0F};
    uint32_t bits[3];
    memcpy(bits, vertex, sizeof bits);
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) hash = ((hash ^ (hash >> 32)) + bits[axis]) * 0x9e3779b97f4a7c15U;
    size_t slot = (hash >> 32) % builder->slot_count;
    for (; builder->slots[slot]; slot = (slot + 1) % builder->slot_count) {
        const float *other = mesh->vertices[builder->slots[slot] - 1];
        if (other[0] == vertex[0] && other[1] == vertex[1] && other[2] == vertex[2]) return builder->slots[slot] - 1;
    }
    memcpy(mesh->vertices[mesh->vertex_count], vertex, sizeof vertex);
    builder->slots[slot] = ++mesh->vertex_count;
    return mesh->vertex_count - 1;
}

static bool place_corners(Builder *builder, const struct aiMesh *part, uint32_t face, const Transform *transform) {
    const char *of = part->mName.length ? " of " : "";
    for (uint32_t corner = 0; corner < part->mFaces[face].mNumIndices; corner++) {
        uint32_t index = part->mFaces[face].mIndices[corner];
        if (!part->mVertices || index >= part->mNumVertices)
            return problem_set(builder->problem, "face %u%s%s names a vertex that is not there", face + 1, of,
                               part->mName.data);
        struct aiVector3D vertex = part->mVertices[index];
        for (int axis = 0; axis < 3; axis++) {
            const double *row = transform->rows[axis];
            builder->points[corner][axis] = row[0] * vertex.x + row[1] * vertex.y + row[2] * vertex.z + row[3];
            if (!isfinite((float)builder->points[corner][axis]))
                return problem_set(builder->problem, "face %u%s%s has a vertex that is not finite", face + 1, of,
                                   part->mName.data);
        }
        builder->welded[corner] = weld(builder, builder->points[corner]);
    }
    return true;
}

static bool add_part(Builder *builder, const struct aiMesh *part, const Transform *transform) {
    bool mirrored = transform_mirrors(transform);
    for (uint32_t face = 0; face < part->mNumFaces; face++) {
        uint32_t count = part->mFaces[face].mNumIndices;
        if (count < 3) continue;
        if (!place_corners(builder, part, face, transform)) return false;
        uint32_t(*made)[3] = builder->mesh->triangles + builder->mesh->triangle_count;
        if (count == 3) {
            memcpy(made, (uint32_t[3]){0, 1, 2}, sizeof *made);
        } else if (!polygon_triangulate((const double(*)[3])builder->points, count, made)) {
            return problem_set(builder->problem, "out of memory");
        }
        for (uint32_t i = 0; i < count - 2; i++) {
            uint32_t second = made[i][mirrored ? 2 : 1], third = made[i][mirrored ? 1 : 2];
            made[i][0] = builder->welded[made[i][0]];
            made[i][1] = builder->welded[second];
            made[i][2] = builder->welded[third];
        }
        builder->mesh->triangle_count += count - 2;
    }
    return true;
}

static bool add_node(Builder *builder, const struct aiNode *node, const Transform *parent) {
    Transform transform = transform_compose(parent, &node->mTransformation);
    for (uint32_t i = 0; i < node->mNumMeshes; i++)
        if (!add_part(builder, builder->scene->mMeshes[node->mMeshes[i]], &transform)) return false;
    for (uint32_t i = 0; i < node->mNumChildren; i++)
        if (!add_node(builder, node->mChildren[i], &transform)) return false;
    return true;
}

bool mesh_from_scene(Mesh *mesh, const struct aiScene *scene, Problem *problem) {
    *mesh = (Mesh){0};
    Totals totals = {0};
    if (scene->mRootNode) count_node(scene, scene->mRootNode, &totals);
    if (totals.triangles == 0 || totals.largest_face == 0) return problem_set(problem, "its scene has no triangles");
    if (totals.triangles > MAX_TRIANGLES)
        return problem_set(problem, "it is over the limit of %d triangles", MAX_TRIANGLES);

    size_t slot_count = totals.corners * 3 / 2 + 1;
    mesh->vertices = calloc(totals.corners, sizeof *mesh->vertices);
    mesh->triangles = calloc(totals.triangles, sizeof *mesh->triangles);
    uint32_t *slots = calloc(slot_count, sizeof *slots), *welded = calloc(totals.largest_face, sizeof *welded);
    double(*points)[3] = calloc(totals.largest_face, sizeof *points);
    Builder builder = {scene, mesh, problem, slots, slot_count, points, welded};
    const Transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    bool done = mesh->vertices && mesh->triangles && slots && points && welded
                    ? add_node(&builder, scene->mRootNode, &identity)
                    : problem_set(problem, "out of memory");
    free(slots);
    free(points);
    free(welded);
    return done;
}

void mesh_free(Mesh *mesh) {
    free(mesh->vertices);
    free(mesh->triangles);
}
