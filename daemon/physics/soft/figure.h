// The trees that say where soft bodies are. Each body has one over its faces, and the world one over the bodies.
#pragma once

#include "daemon/geometry/figure/figure.h"
#include "daemon/physics/soft/soft.h"

// From the body's origin. With `as_drawn`, a caged mesh is its own surface, and not its cage's.
static inline Figure soft_figure(const Soft *soft, bool as_drawn) {
    const FabricShell *shell = soft->fabric->shell;
    bool skinned = as_drawn && shell->skin_tree.leaf_count;
    return (Figure){soft->fabric,     &soft->particles.items->position,
                    sizeof(Particle), soft->nodes.items + (skinned ? shell->tree.node_count : 0),
                    skinned,          soft->material.radius};
}

// In the world, with its radius.
Bounds soft_world_bounds(const Soft *soft);

// Fits the body's own trees to its particles. A worker may call it.
void soft_refit(Soft *soft);
// Has the world's tree follow an edit of a body that is in it.
void soft_place(World *world, const Soft *soft);
