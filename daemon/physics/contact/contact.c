// The life of a contact.
#include "daemon/physics/world/world.h"

// A normal that has turned by more than 45 degrees belongs to another touch, whose impulses would only mislead.
#define SAME_TOUCH_COSINE 0.7F

// However hard it is pressed, a collider sinks into a mesh or a static body by at most this share of its inner radius.
// So a heavy body cannot crush a thin one through a mesh, too slowly for a sweep to notice.
#define DEEPEST_SHARE 0.25F

// m: a collider with a smaller inner radius has that limit against any body. A spring gives by the same length at any
// size, so a firm grip would close right through it.
#define THIN_RADIUS 0.02F

static LinkKind kind_of(const Manifold *manifold) {
    return (LinkKind)(LINK_CONTACT_4 + MANIFOLD_POINTS - manifold->count);
}

static uint32_t nearest_point(const Manifold *manifold, Vec3 place) {
    uint32_t nearest = 0;
    float least = vec_length_squared(vec_sub(manifold->points[0].position, place));
    for (uint32_t i = 1; i < manifold->count; i++) {
        float squared = vec_length_squared(vec_sub(manifold->points[i].position, place));
        nearest = squared < least ? i : nearest;
        least = float_min(squared, least);
    }
    return nearest;
}

static void hand_on_impulses(Contact *contact, const Manifold *manifold) {
    float impulses[MANIFOLD_POINTS] = {0};
    if (vec_dot(contact->frame.normal, manifold->normal) > SAME_TOUCH_COSINE) {
        for (uint32_t i = 0; i < contact->point_count; i++)
            impulses[nearest_point(manifold, contact->anchors.at[i])] += contact->points.impulse[i];
    } else {
        memset(&contact->grip, 0, sizeof contact->grip);
    }
    memcpy(contact->points.impulse, impulses, sizeof impulses);
}

static void mix_surfaces(const World *world, const Pair *pair, Contact *contact) {
    const Surface *a = &world->surfaces.items[collider_at(world, pair->collider_a)->surface];
    const Surface *b =
        &world->surfaces.items[collider_surface(world, collider_at(world, pair->collider_b), contact->material)];
    contact->frame.friction = (a->friction + b->friction) / 2;
    contact->frame.restitution = (a->restitution + b->restitution) / 2;
    contact->anchors.static_friction =
        (float_max(a->static_friction, a->friction) + float_max(b->static_friction, b->friction)) / 2;
    if (body_is_steered(world, pair->body_a) || body_is_steered(world, pair->body_b))
        contact->frame.friction = contact->frame.restitution = contact->anchors.static_friction = 0;
    contact->anchors.rolling_resistance = a->rolling_resistance + b->rolling_resistance;
    contact->anchors.spinning_resistance = a->spinning_resistance + b->spinning_resistance;
    if (contact->anchors.rolling_resistance == 0) contact->grip.roll = (Vec3){0, 0, 0};
    contact->on_belt = pair->needs & PAIR_BELT;
}

// Across a gap, the anchors and the offset are those that the bodies will have once they have closed it.
static void write_manifold(const World *world, Contact *contact, const Manifold *manifold, float ahead) {
    const Pair *pair = pair_at(world, contact->pair);
    Vec3 normal = contact->frame.normal = manifold->normal;
    contact->material = collider_at(world, pair->collider_b)->has_palette ? manifold->material : 0;
    mix_surfaces(world, pair, contact);
    contact->point_count = (uint8_t)manifold->count;
    float gap = INFINITY;
    for (uint32_t i = 0; i < MANIFOLD_POINTS; i++) {
        ManifoldPoint point = manifold->points[i < manifold->count ? i : 0];
        float open = float_max(point.separation, 0);
        gap = float_min(open, gap);
        contact->anchors.at[i] = vec_add_scaled(point.position, normal, -open / 2);
        if (ahead > 0) point.separation -= ahead * vec_dot(pair_velocity(world, pair, point.position, ahead), normal);
        contact->points.separation[i] = i < manifold->count ? point.separation : UNUSED_SEPARATION;
    }
    bool is_static = node_at(world, pair->body_b)->type == BODY_STATIC;
    bool unyielding = is_static || collider_shape(world, collider_at(world, pair->collider_b))->mesh;
    float size = collider_shape(world, collider_at(world, pair->collider_a))->inner_radius;
    contact->anchors.deepest = unyielding || size < THIN_RADIUS ? DEEPEST_SHARE * size : UNUSED_SEPARATION;
    if (is_static) return;
    const Body *a = body_at(world, pair->body_a), *b = body_at(world, wheel_bearer(world, pair->body_b));
    Vec3 offset = vec_add_scaled(position_sub(body_centre(a), body_centre(b)), normal, gap);
    contact->frame.offset = vec_add_scaled(offset, vec_sub(a->velocity.linear, b->velocity.linear), ahead);
}

void contact_update(World *world, uint32_t contact, const Manifold *manifold, float ahead) {
    Contact *record = contact_at(world, contact);
    hand_on_impulses(record, manifold);
    write_manifold(world, record, manifold, ahead);
    link_set_kind(world, &record->home, kind_of(manifold));
}

void contact_create(World *world, uint32_t pair, const Manifold *manifold, float ahead) {
    uint32_t index = slots_take(&world->contact_slots);
    table_cover(&world->contacts, index);
    Contact *contact = contact_at(world, index);
    Pair *owner = pair_at(world, pair);
    *contact = (Contact){.pair = pair, .next = owner->first_contact};
    write_manifold(world, contact, manifold, ahead);
    link_add(world, &contact->home, kind_of(manifold), index, owner->body_a, wheel_bearer(world, owner->body_b));
    owner->first_contact = index;
}

void contact_destroy(World *world, uint32_t pair, uint32_t contact) {
    uint32_t *place = &pair_at(world, pair)->first_contact;
    while (*place != contact) place = &contact_at(world, *place)->next;
    *place = contact_at(world, contact)->next;
    link_remove(world, &contact_at(world, contact)->home);
    slots_give_back(&world->contact_slots, contact);
}
