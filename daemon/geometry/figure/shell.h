// What contacts and queries need of a fabric's outside. It is made of *faces*: the triangles, or a rope's segments,
// each of which counts as a triangle whose last two corners are the same.
#pragma once

#include "daemon/geometry/fabric/fabric.h"
#include "daemon/geometry/tree/flex.h"

// About what a shell takes for each face.
enum { SHELL_FACE_BYTES = 36 };

typedef struct FabricShell {
    FlexTree tree; // a leaf is a face
    // Each edge is claimed by one face, so that a walk over pairs of faces meets it once. A face has a bit for each
    // corner whose edge to the next it claims.
    uint8_t *claims;
    // For each of those edges, by face and corner: the other face that has it. On a rim, or where more than two meet,
    // it is past the last face.
    uint32_t *beyond;

    // Over a caged mesh's own triangles, if there is one. A leaf holds those that begin in one cell.
    FlexTree skin_tree;
    uint32_t *skin_starts, *skin_triangles;
} FabricShell;

FabricShell *shell_create(const Fabric *fabric);
// It may be NULL.
void shell_destroy(FabricShell *shell);

static inline const uint32_t *shell_face(const FabricShell *shell, uint32_t face) {
    return &shell->tree.points[3 * (size_t)face];
}

static inline bool face_has(const uint32_t face[3], uint32_t particle) {
    return (face[0] == particle) | (face[1] == particle) | (face[2] == particle);
}
