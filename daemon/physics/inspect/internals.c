// What the solver holds for one body.
#include "daemon/physics/world/world.h"

_Static_assert((int)LINK_SERIAL == SERIAL_COLOUR, "a reading has the solver's own colour");

// The joints and the pairs that are looked at, for each link that there is room for.
enum { LOOKS_FOR_A_LINK = 8 };

static void sum_forces(const World *world, uint32_t index, BodyInternals *internals) {
    const HeldForce *held = world->held_forces.items;
    for (uint32_t left = detail_at(world, index)->held_count; left > 0; held++) {
        if (held->body != index) continue;
        internals->force = vec_add(internals->force, held->force);
        internals->torque = vec_add(internals->torque, force_torque(body_at(world, index), held));
        left--;
    }
}

static void read_island(const World *world, uint32_t index, BodyInternals *internals) {
    const Body *body = body_at(world, index);
    const Island *island = island_at(world, node_at(world, index)->island);
    internals->in_island = true;
    internals->island = node_at(world, index)->island;
    internals->island_bodies = island->body_count;
    internals->island_links = island->link_count;
    internals->boost = boost_substeps(island->boost.rung);
    internals->restless = body_is_awake(world, index) && body_is_restless(world, index);
    internals->rest_time = body->still_time;
    internals->inverse_mass = body->inertia.inverse_mass;
    internals->inverse_inertia = (Mat3){mass_spin_from(body, (Vec3){1, 0, 0}), mass_spin_from(body, (Vec3){0, 1, 0}),
                                        mass_spin_from(body, (Vec3){0, 0, 1})};
}

BodyInternals body_internals(const World *world, BodyId id) {
    uint32_t index = slot_of_id(id), target = detail_at(world, index)->target;
    const Body *body = body_at(world, index);
    // A body without colliders has no points, and its spin is taken at a metre.
    float spin = vec_length(body->velocity.angular) * (body->first_collider == NONE ? 1 : body->reach);
    BodyInternals internals = {.speed = vec_length(body->velocity.linear) + spin,
                               .centre = body_centre(body),
                               .bounds = BOUNDS_EMPTY,
                               .reach = body->reach,
                               .thickness = body->thickness,
                               .odometer = world->odometers.items[index]};
    if (body_is_dynamic(world, index)) read_island(world, index, &internals);
    sum_forces(world, index, &internals);
    EACH_COLLIDER(part, world, index) {
        const Collider *collider = collider_at(world, part);
        if (collider_in_tree(world, collider)) internals.bounds = bounds_union(internals.bounds, collider->bounds);
    }
    if (target != NONE) {
        internals.target = world->targets.items[target].position;
        internals.target_seconds = fmax(world->targets.items[target].seconds, world_tick_seconds(world));
    }
    return internals;
}

static LinkReading read_joint(const World *world, uint32_t end) {
    uint32_t other = graph_across(&world->joint_graph, end);
    const Link *link = &joint_at(world, graph_edge(end))->home.link;
    return (LinkReading){.other = other ? slots_id(&world->body_slots, other) : 0,
                         .colour = link->colour,
                         .joint = slots_id(&world->joint_slots, graph_edge(end)),
                         .in_tree = link->in_tree};
}

static LinkReading read_contact(const World *world, uint32_t index, BodyId id) {
    const Contact *contact = contact_at(world, index);
    LinkReading link = {.colour = contact->home.link.colour,
                        .friction = contact->frame.friction,
                        .restitution = contact->frame.restitution};
    world_contact_in_slot(world, index, &link.contact);
    bool is_a = link.contact.a == id;
    link.other = is_a ? link.contact.b : link.contact.a;
    link.friction_impulse = vec_scale(contact->grip.impulse, is_a ? -1 : 1);
    link.contact.normal = vec_scale(link.contact.normal, is_a ? 1 : -1);
    link.contact.a = id;
    link.contact.b = link.other;
    return link;
}

uint32_t body_links(const World *world, BodyId id, LinkReading *links, uint32_t room, bool *more) {
    uint32_t count = 0, looks = LOOKS_FOR_A_LINK * room;
    *more = true;
    GRAPH_EACH(end, &world->joint_graph, slot_of_id(id)) {
        if (looks-- == 0 || count == room) return count;
        if (joint_at(world, graph_edge(end))->linked) links[count++] = read_joint(world, end);
    }
    GRAPH_EACH(end, &world->pair_graph, slot_of_id(id)) {
        if (looks-- == 0) return count;
        EACH_CONTACT(contact, world, pair_at(world, graph_edge(end))) {
            if (count == room) return count;
            links[count++] = read_contact(world, contact, id);
        }
    }
    *more = false;
    return count;
}
