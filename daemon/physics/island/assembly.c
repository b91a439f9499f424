// An assembly is the dynamic bodies that joints hold together. Whenever one changes, two things are decided afresh.
//
// Its colours. Links take those as they come, so ids and the order of making decide them, and through them the last
// bits of every result. Where solver orders are given, they decide instead.
//
// Whether it is a tree that is solved exactly, and in what order: see kernels/trees.c.
#include "daemon/physics/world/stepper.h"

// An item is a record's index, with this added for a contact.
#define IS_CONTACT (UINT64_C(1) << 32)

// The room that it took to review a larger assembly is given back.
enum { MOST_KEPT_LINKS = 2048 };

void assembly_review(World *world, uint32_t body) {
    if (detail_at(world, body)->review != REVIEW_NONE || !body_is_dynamic(world, body)) return;
    detail_at(world, body)->review = REVIEW_DUE;
    array_push(&world->unreviewed, body);
}

// Those without an order come last, by their slots.
static uint64_t standing(uint32_t order, uint32_t slot) {
    return order != 0 ? order : (UINT64_C(1) << 32) + slot;
}

static uint64_t body_standing(const World *world, uint32_t body) {
    return standing(body_order(world, body), body);
}

Ranked order_of_pair(const World *world, uint32_t pair, uint64_t item) {
    const Pair *record = pair_at(world, pair);
    uint64_t colliders =
        (uint64_t)collider_rank(world, record->collider_a) << SLOT_BITS | collider_rank(world, record->collider_b);
    return (Ranked){{UINT64_MAX, body_standing(world, record->body_a), body_standing(world, record->body_b),
                     colliders * MESH_MANIFOLDS},
                    item};
}

typedef struct {
    IndexArray *bodies;
    RankedArray *links;
    bool ordered, demanding, loaded;
    uint32_t edges;   // the joints that a tree must take in
    uint32_t tethers; // its soft drives between dynamic bodies
    bool tethered;    // those are edges too
    float least_inverse_mass, most_inverse_mass;
} Assembly;

static bool is_tether(const Joint *joint) {
    return joint_is_soft_drive(joint) && joint->home.link.a_is_dynamic && joint->home.link.b_is_dynamic;
}

static bool is_edge(const Assembly *assembly, const Joint *joint) {
    return joint->linked && (!joint_is_soft_drive(joint) || (assembly->tethered && is_tether(joint)));
}

static void add_body(World *world, Assembly *assembly, uint32_t body) {
    if (detail_at(world, body)->review == REVIEW_DONE || !body_is_dynamic(world, body)) return;
    assembly_review(world, body);
    detail_at(world, body)->review = REVIEW_DONE;
    array_push(assembly->bodies, body);
    float inverse_mass = body_at(world, body)->inertia.inverse_mass;
    assembly->least_inverse_mass = float_min(inverse_mass, assembly->least_inverse_mass);
    assembly->most_inverse_mass = float_max(inverse_mass, assembly->most_inverse_mass);
    assembly->ordered |= body_order(world, body) != 0;
}

static void gather(World *world, Assembly *assembly, uint32_t first) {
    assembly->bodies->count = assembly->links->count = 0;
    add_body(world, assembly, first);
    for (uint32_t i = 0; i < assembly->bodies->count; i++) {
        uint32_t body = assembly->bodies->items[i];
        GRAPH_EACH(end, &world->joint_graph, body) {
            Joint *joint = joint_at(world, graph_edge(end));
            if (!joint->linked) continue;
            add_body(world, assembly, graph_across(&world->joint_graph, end));
            if (link_dynamic_body(&joint->home.link) != body) continue;
            array_push(assembly->links, (Ranked){{standing(joint->solver_order, 0), body_standing(world, joint->a),
                                                  body_standing(world, joint->b), joint->type},
                                                 graph_edge(end)});
            assembly->ordered |= joint->solver_order != 0;
            assembly->demanding |= joint->demanding;
            assembly->loaded |= !vec_is_zero(joint->load.force);
            assembly->edges += is_edge(assembly, joint);
            assembly->tethers += is_tether(joint);
        }
    }
}

// A contact between two of its bodies is listed twice.
static void add_contacts(const World *world, Assembly *assembly, uint32_t body) {
    GRAPH_EACH(end, &world->pair_graph, body) {
        uint32_t count = 0;
        EACH_CONTACT(contact, world, pair_at(world, graph_edge(end))) {
            Ranked link = order_of_pair(world, graph_edge(end), IS_CONTACT + contact);
            link.ranks[3] += count++;
            array_push(assembly->links, link);
        }
    }
}

static LinkHome *home_of(const World *world, uint64_t item) {
    return item >= IS_CONTACT ? &contact_at(world, (uint32_t)item)->home : &joint_at(world, (uint32_t)item)->home;
}

static void recolour(World *world, RankedArray *links) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < links->count; i++)
        if (count == 0 || links->items[i].item != links->items[count - 1].item) links->items[count++] = links->items[i];
    for (uint32_t i = 0; i < count; i++) link_give_up_colour(world, home_of(world, links->items[i].item));
    for (uint32_t i = 0; i < count; i++) link_take_colour(world, home_of(world, links->items[i].item));
}

static bool is_leaf(const World *world, const Assembly *assembly, uint32_t body) {
    if (!body_is_dynamic(world, body)) return false;
    uint32_t left = 0;
    GRAPH_EACH(end, &world->joint_graph, body) {
        const Joint *joint = joint_at(world, graph_edge(end));
        left += is_edge(assembly, joint) && joint->branch.size == 0;
    }
    return left == 1;
}

// Takes a joint off the tree, and becomes the parent of those that were taken off its child.
static void pluck(World *world, uint32_t index, Branch branch) {
    Joint *joint = joint_at(world, index);
    GRAPH_EACH(end, &world->joint_graph, branch.child_is_a ? joint->a : joint->b) {
        Branch *twig = &joint_at(world, graph_edge(end))->branch;
        if (twig->size > 0) twig->parent = branch.rank;
    }
    joint->branch = branch;
}

static void clear_branches(World *world, const Assembly *assembly, uint32_t joints) {
    for (uint32_t i = 0; i < joints; i++)
        joint_at(world, (uint32_t)assembly->links->items[i].item)->branch = (Branch){0};
}

// Plucks leaves until nothing is left. Returns false if there is a loop, even one through the ground, or two trees.
static bool plant_tree(World *world, const Assembly *assembly, uint32_t joints) {
    clear_branches(world, assembly, joints);
    Branch next = {.tree = assembly->bodies->items[0], .size = (uint16_t)assembly->edges};
    next.parent = next.size;
    uint32_t anchors = 0;
    for (uint32_t before = NONE; next.rank != before;) {
        before = next.rank;
        for (uint32_t i = 0; i < joints; i++) {
            uint32_t index = (uint32_t)assembly->links->items[i].item;
            const Joint *joint = joint_at(world, index);
            if (!is_edge(assembly, joint) || joint->branch.size > 0) continue;
            next.child_is_a = !is_leaf(world, assembly, joint->b);
            if (next.child_is_a && !is_leaf(world, assembly, joint->a)) continue;
            anchors += !joint->home.link.a_is_dynamic || !joint->home.link.b_is_dynamic;
            pluck(world, index, next);
            next.rank++;
        }
    }
    return next.rank == assembly->edges && anchors <= 1 && assembly->edges + 1 - anchors == assembly->bodies->count;
}

// A lone joint is exact by itself.
static bool wants_tree(const World *world, const Assembly *assembly) {
    bool lopsided = assembly->most_inverse_mass > LOPSIDED_RATIO * assembly->least_inverse_mass;
    return assembly->edges <= world->settings.max_tree_joints &&
           (assembly->edges == 1 || assembly->demanding || lopsided);
}

// Soft drives are left to the sweeps, so that they close no loop, unless it is they that hold it together.
static bool plant_either_tree(World *world, Assembly *assembly, uint32_t joints) {
    if (plant_tree(world, assembly, joints)) return true;
    assembly->tethered = true;
    assembly->edges += assembly->tethers;
    return assembly->tethers > 0 && wants_tree(world, assembly) && plant_tree(world, assembly, joints);
}

static void review(World *world, Stepper *stepper, uint32_t first) {
    Assembly assembly = {&stepper->scratch, &stepper->ranked, .least_inverse_mass = INFINITY};
    gather(world, &assembly, first);
    uint32_t joints = assembly.links->count;
    bool tree = wants_tree(world, &assembly);
    for (uint32_t i = 0; assembly.ordered && i < assembly.bodies->count; i++)
        add_contacts(world, &assembly, assembly.bodies->items[i]);
    if (tree || assembly.ordered) sort_ranked(assembly.links);
    tree = tree && plant_either_tree(world, &assembly, joints);
    if (!tree) clear_branches(world, &assembly, joints);
    for (uint32_t i = 0; i < joints; i++) {
        Joint *joint = joint_at(world, (uint32_t)assembly.links->items[i].item);
        link_set_in_tree(world, &joint->home, joint->branch.size > 1);
    }
    if (assembly.demanding && !tree && !assembly.loaded)
        island_at(world, node_at(world, first)->island)->boost.rung = TOP_RUNG;
    if (assembly.ordered) recolour(world, assembly.links);
}

void assemblies_begin_tick(World *world, Stepper *stepper) {
    if (world->unreviewed.count == 0) return;
    for (uint32_t i = 0; i < world->unreviewed.count; i++) {
        uint32_t body = world->unreviewed.items[i];
        if (detail_at(world, body)->review == REVIEW_DUE && slots_in_use(&world->body_slots, body))
            review(world, stepper, body);
    }
    while (world->unreviewed.count > 0) detail_at(world, array_pop(&world->unreviewed))->review = REVIEW_NONE;
    if (stepper->ranked.capacity > MOST_KEPT_LINKS) array_free(&stepper->ranked);
}
