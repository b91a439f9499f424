#include "daemon/geometry/figure/shell.h"

#include "daemon/base/map.h"
#include "daemon/base/memory.h"

#include <string.h>

static void list_faces(FlexTree *tree, const Fabric *fabric) {
    bool is_rope = fabric->kind == FABRIC_ROPE;
    uint32_t count = tree->leaf_count = is_rope ? fabric->particle_count - 1 : fabric->triangle_count;
    tree->starts = memory_allocate(count + 1, sizeof *tree->starts);
    tree->points = memory_allocate(count, sizeof(FabricTriangle));
    for (uint32_t face = 0; face < count; face++) {
        FabricTriangle corners = is_rope ? (FabricTriangle){{face, face + 1, face + 1}} : fabric->triangles[face];
        memcpy(&tree->points[3 * (size_t)face], &corners, sizeof corners);
        tree->starts[face + 1] = 3 * (face + 1);
    }
}

static void share_out_claims(FabricShell *shell) {
    shell->claims = memory_allocate(shell->tree.leaf_count, sizeof *shell->claims);
    shell->beyond = memory_allocate(3 * (size_t)shell->tree.leaf_count, sizeof *shell->beyond);
    Map claimed = {0};
    for (uint32_t face = 0; face < shell->tree.leaf_count; face++) {
        const uint32_t *corners = shell_face(shell, face);
        for (uint32_t i = 0; i < 3; i++) {
            uint64_t here = corners[i], next = corners[(i + 1) % 3];
            if (here == next) continue;
            uint64_t key = here < next ? here << 32 | next : next << 32 | here;
            uint32_t side = map_get(&claimed, key);
            if (side != NONE) {
                shell->beyond[side] = shell->beyond[side] == NONE ? face : shell->tree.leaf_count;
                continue;
            }
            map_set(&claimed, key, 3 * face + i);
            shell->claims[face] |= (uint8_t)(1U << i);
            shell->beyond[3 * face + i] = NONE;
        }
    }
    map_free(&claimed);
}

static uint32_t first_cell(const Fabric *fabric, uint32_t triangle) {
    return fabric->bindings[fabric->skin_corners[3 * (size_t)triangle]].cell;
}

// A counting sort of the mesh's triangles by cell.
static void group_skin(FabricShell *shell, const Fabric *fabric) {
    uint32_t *places = memory_allocate(fabric->cell_count, sizeof *places), placed = 0;
    for (uint32_t i = 0; i < fabric->skin_triangle_count; i++) places[first_cell(fabric, i)]++;
    IndexArray starts = {0};
    for (uint32_t cell = 0; cell < fabric->cell_count; cell++) {
        uint32_t count = places[cell];
        if (count) array_push(&starts, placed);
        places[cell] = placed;
        placed += count;
    }
    shell->skin_tree.leaf_count = starts.count;
    array_push(&starts, placed);
    shell->skin_starts = array_finish(&starts);
    shell->skin_triangles = memory_allocate(placed, sizeof *shell->skin_triangles);
    for (uint32_t i = 0; i < placed; i++) shell->skin_triangles[places[first_cell(fabric, i)]++] = i;
    free(places);
}

// A vertex is within its cell's bounds, but for its negative weights and its rounding.
static float overhang_of(const FabricBinding *binding) {
    float overhang = 0x1p-16F;
    for (int i = 0; i < 4; i++) overhang -= float_min(binding->weights[i], 0);
    return overhang;
}

// Each leaf gets the particles that move its triangles. So a refit costs by the cage, however fine the mesh is.
static void find_movers(FabricShell *shell, const Fabric *fabric) {
    FlexTree *tree = &shell->skin_tree;
    tree->starts = memory_allocate(tree->leaf_count + 1, sizeof *tree->starts);
    uint32_t *listed_by = memory_allocate(fabric->particle_count, sizeof *listed_by);
    IndexArray points = {0};
    for (uint32_t leaf = 0; leaf < tree->leaf_count; leaf++) {
        for (uint32_t i = 3 * shell->skin_starts[leaf]; i < 3 * shell->skin_starts[leaf + 1]; i++) {
            const FabricBinding *binding =
                &fabric->bindings[fabric->skin_corners[3 * shell->skin_triangles[i / 3] + i % 3]];
            tree->overhang = float_max(tree->overhang, overhang_of(binding));
            for (int k = 0; k < 4; k++) {
                uint32_t particle = fabric->cells[binding->cell].particles[k];
                if (listed_by[particle] != leaf + 1) array_push(&points, particle);
                listed_by[particle] = leaf + 1;
            }
        }
        tree->starts[leaf + 1] = points.count;
    }
    tree->points = array_finish(&points);
    free(listed_by);
}

FabricShell *shell_create(const Fabric *fabric) {
    FabricShell *shell = memory_allocate(1, sizeof *shell);
    list_faces(&shell->tree, fabric);
    flex_lay_out(&shell->tree, fabric->positions);
    share_out_claims(shell);
    if (!fabric->skin_triangle_count) return shell;
    group_skin(shell, fabric);
    find_movers(shell, fabric);
    flex_lay_out(&shell->skin_tree, fabric->positions);
    return shell;
}

void shell_destroy(FabricShell *shell) {
    if (!shell) return;
    flex_free(&shell->tree);
    flex_free(&shell->skin_tree);
    free(shell->claims);
    free(shell->beyond);
    free(shell->skin_starts);
    free(shell->skin_triangles);
    free(shell);
}
