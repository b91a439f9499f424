// One-way colliders. One holds only what lies on the side that its direction points to, and did not get there by
// coming through it.
#include "daemon/physics/world/world.h"

// A body has come into it once it is deeper than this, or than this share of the smaller one's inner radius.
#define ENTRY_DEPTH 0.005F
#define ENTRY_SHARE 0.25F

static Vec3 way_of(const World *world, uint32_t collider) {
    Quat rotation = body_at(world, collider_at(world, collider)->body)->attitude.rotation;
    return quat_rotate(rotation, world->collider_details.items[collider].one_way);
}

static bool holds(const World *world, const Pair *pair, Vec3 normal) {
    if (collider_at(world, pair->collider_a)->is_one_way &&
        vec_dot(way_of(world, pair->collider_a), normal) < ONE_WAY_COSINE)
        return false;
    return !collider_at(world, pair->collider_b)->is_one_way ||
           -vec_dot(way_of(world, pair->collider_b), normal) >= ONE_WAY_COSINE;
}

// Not while any part that it overlaps is rightly holding it.
static bool has_come_in(const World *world, const Pair *pair, const Meeting *meeting) {
    float size = collider_shape(world, collider_at(world, pair->collider_a))->inner_radius;
    float depth = float_min(ENTRY_DEPTH, ENTRY_SHARE * size);
    bool inside = false;
    for (uint32_t i = 0; i < meeting->count; i++) {
        const Manifold *manifold = &meeting->manifolds[i];
        const ManifoldPoint *point = manifold_deepest(manifold);
        if (meeting->ahead[i] > 0 || point->separation > -depth) continue;
        inside = true;
        if (pair->passage != PASSAGE_CLOSED || !holds(world, pair, manifold->normal)) continue;
        // A body that is first seen on its way out has come from the other side.
        bool leaving = vec_dot(pair_velocity(world, pair, point->position, 0), manifold->normal) > 0;
        if (pair->first_contact != NONE || !leaving) return false;
    }
    return inside;
}

void one_way_sift(const World *world, Pair *pair, Meeting *meeting) {
    if (pair->passage != PASSAGE_DROPPING || meeting->count == 0)
        pair->passage = has_come_in(world, pair, meeting) ? PASSAGE_OVERLAPPING : PASSAGE_CLOSED;
    for (uint32_t i = meeting->count; i-- > 0;)
        if (pair->passage != PASSAGE_CLOSED || !holds(world, pair, meeting->manifolds[i].normal))
            meeting_remove(meeting, i);
}

bool one_way_stops(const World *world, uint32_t mover, uint32_t target, Vec3 travel, float share) {
    uint32_t index = map_get(&world->pair_indices, pair_key(mover, target));
    if (index != NONE && pair_at(world, index)->passage != PASSAGE_CLOSED) return false;
    Pair pair = {.body_a = collider_at(world, mover)->body,
                 .body_b = collider_at(world, target)->body,
                 .collider_a = mover,
                 .collider_b = target};
    Body there = *body_at(world, pair.body_a);
    body_carry(&there, vec_scale(travel, share), there.attitude.rotation);
    Meeting meeting;
    pair_meet_as(world, &pair, &there, body_at(world, pair.body_b), CONTACT_MARGIN + there.turn_reach, &meeting);
    for (uint32_t i = 0; i < meeting.count; i++)
        if (holds(world, &pair, meeting.manifolds[i].normal) && vec_dot(travel, meeting.manifolds[i].normal) > 0)
            return true;
    return false;
}

static void drop(World *world, uint32_t index) {
    Pair *pair = pair_at(world, index);
    pair->passage = PASSAGE_DROPPING;
    pair->due = -1;
    while (pair->first_contact != NONE) contact_destroy(world, index, pair->first_contact);
}

uint32_t body_drop_through(World *world, BodyId id) {
    uint32_t body = slot_of_id(id), count = 0;
    Rests rests = rests_of_body(world, body);
    for (uint32_t i = 0; i < rests.count && world->pair_slots.live < world->settings.max_pairs; i++) {
        const Pair *pair = &rests.items[i].pair;
        uint64_t key = pair_key(pair->collider_a, pair->collider_b);
        if (!collider_at(world, pair->collider_b)->is_one_way || map_get(&world->pair_indices, key) != NONE) continue;
        pair_create(world, key);
        drop(world, map_get(&world->pair_indices, key));
        body_wake(world, body);
        count++;
    }
    array_free(&rests);
    GRAPH_EACH(end, &world->pair_graph, body) {
        const Pair *pair = pair_at(world, graph_edge(end));
        uint32_t other = pair->body_a == body ? pair->collider_b : pair->collider_a;
        if (!collider_at(world, other)->is_one_way || pair->first_contact == NONE) continue;
        body_wake(world, body);
        drop(world, graph_edge(end));
        count++;
    }
    return count;
}
