#include "daemon/physics/soft/figure.h"

#include "daemon/geometry/mesh/layout.h"
#include "daemon/physics/api/crossing.h"
#include "daemon/physics/soft/hub.h"

static inline Span particle_span(const void *particles, uint32_t index) {
    Quad place = quad_load(&((const Particle *)particles)[index]);
    return (Span){place, place};
}

void soft_refit(Soft *soft) {
    const FabricShell *shell = soft->fabric->shell;
    array_resize(&soft->nodes, shell->tree.node_count + shell->skin_tree.node_count);
    flex_refit(&shell->tree, soft->nodes.items, soft->material.radius, particle_span, soft->particles.items);
    if (shell->skin_tree.leaf_count)
        flex_refit(&shell->skin_tree, soft->nodes.items + shell->tree.node_count, soft->material.radius, particle_span,
                   soft->particles.items);
}

Bounds soft_world_bounds(const Soft *soft) {
    Bounds drawn = span_to_bounds(node_span(soft_figure(soft, true).nodes));
    return bounds_at(bounds_union(drawn, bounds_grow(soft->bounds, soft->material.radius)), soft->origin);
}

void hub_enter(World *world, uint32_t body) {
    if (!node_at(world, body)->disabled) tree_insert(world->softs->tree, body, soft_world_bounds(soft_of(world, body)));
}

void hub_leave(World *world, uint32_t body) {
    if (!node_at(world, body)->disabled) tree_remove(world->softs->tree, body);
    soft_of(world, body)->snags.count = soft_of(world, body)->supports.count = 0;
}

void soft_place(World *world, const Soft *soft) {
    if (node_at(world, soft->body)->disabled) return;
    tree_move(world->softs->tree, soft->body, soft_world_bounds(soft));
    tree_refit(world->softs->tree);
}

uint32_t soft_count_crossings(const World *world, BodyId id) {
    Figure figure = soft_figure(soft_of(world, slot_of_id(id)), false);
    return figure_count_crossings(&figure);
}
