// Brings one pair's contacts up to date, and decides how far its bodies may move before that is due again. Until then a
// manifold is recycled (an idea of Erin Catto's), and a gap is trusted.
#include "daemon/physics/excerpt/chassis.h"
#include "daemon/physics/world/stepper.h"

// A small collider's manifold is recycled only over this share of its size, which bounds how far it has turned.
#define RECYCLE_SHARE 0.1F

// Four points stand for a cylinder's round cap, and move round its rim as it leans. They are found afresh over this
// share of its size, or it would tip too soon. Among dynamic bodies they are not, since a pile would rest less well.
#define CAP_RECYCLE_SHARE 0.002F

// Where a body rocks, what rights it is the wandering of its point of contact. A manifold that lags behind that point
// feeds the swing, so it is found for the middle of the tick, and afresh over this share of the collider's size.
#define ROCKING_RECYCLE_SHARE 0.0002F
// A pair that moves by more than this share of that size in a tick is not rocking.
#define ROCKING_REACH_SHARE 0.25F

// A jointed body that goes this many times its thickness in a tick has contacts out to this share of that way.
#define WHIP_THICKNESSES 4.0F
#define WHIP_SHARE 0.4F

// m: even a pair with a wide gap is looked at this often, to see whether its bounds have parted.
#define LONGEST_TRUST 0.5F

// Normals this close, about 18 degrees, are taken for the same touch of a mesh.
#define MATCH_COSINE 0.95F

// A body that turns on static ground brings down corners that are still high at the start of the tick. Its manifolds
// reach far enough to have them, or the solver would swing a thin one through the ground.
static float margin_of(const World *world, const Pair *pair) {
    if (pair->first_contact == NONE || node_at(world, pair->body_b)->type != BODY_STATIC) return CONTACT_MARGIN;
    const Body *body = body_at(world, pair->body_a);
    float turn = float_min(vec_length(body->velocity.angular) / world->settings.tick_rate, 1);
    float fall = 2 * turn * body->turn_reach;
    return fall > body->thickness ? float_max(fall, CONTACT_MARGIN) : CONTACT_MARGIN;
}

// A blow on one part of a fast assembly whips the others about in the middle of a tick, which no velocity foretells.
static float whip_margin(const World *world, const Pair *pair, float reach) {
    if (!(pair->needs & PAIR_JOINTED) || reach < WHIP_THICKNESSES * body_at(world, pair->body_a)->thickness) return 0;
    return float_min(WHIP_SHARE * reach, collider_shape(world, collider_at(world, pair->collider_a))->outer_radius);
}

// A wide margin is only for more points of what touches: a manifold that is all far off may never be met.
static void drop_distant_manifolds(Meeting *meeting, float farthest) {
    if (meeting->count > 0) meeting->gap = farthest;
    for (uint32_t i = meeting->count; i-- > 0;)
        if (manifold_deepest(&meeting->manifolds[i])->separation > farthest) meeting_remove(meeting, i);
}

// Gives each contact the first manifold that is at least this like it. Both lists keep what is left over.
static void match_contacts(World *world, uint32_t *contacts, uint32_t *count, Meeting *meeting, float least_cosine) {
    for (uint32_t i = *count; i-- > 0;) {
        Vec3 normal = contact_at(world, contacts[i])->frame.normal;
        uint32_t match = 0;
        while (match < meeting->count && vec_dot(normal, meeting->manifolds[match].normal) < least_cosine) match++;
        if (match == meeting->count) continue;
        contact_update(world, contacts[i], &meeting->manifolds[match], meeting->ahead[match]);
        contacts[i] = contacts[--*count];
        meeting_remove(meeting, match);
    }
}

static void update_contacts(World *world, uint32_t index, Meeting *meeting, Worker *worker) {
    uint32_t contacts[MESH_MANIFOLDS], count = 0;
    EACH_CONTACT(contact, world, pair_at(world, index)) contacts[count++] = contact;
    if (count > 1 || meeting->count > 1) {
        match_contacts(world, contacts, &count, meeting, SAME_PLANE_COSINE);
        match_contacts(world, contacts, &count, meeting, MATCH_COSINE);
    }
    // Any contact is better than a new one, which must wait for its colour.
    match_contacts(world, contacts, &count, meeting, -INFINITY);
    for (uint32_t i = 0; i < count; i++)
        array_push(&worker->pair_changes, (PairChange){.kind = CONTACT_ENDED, .pair = index, .contact = contacts[i]});
    for (uint32_t i = 0; i < meeting->count; i++) {
        array_push(&worker->pair_changes, (PairChange){.kind = CONTACT_BEGAN,
                                                       .pair = index,
                                                       .manifold = meeting->manifolds[i],
                                                       .ahead = meeting->ahead[i]});
    }
}

static bool stands_on_cap(const World *world, const Pair *pair, const Meeting *meeting) {
    const Collider *collider = collider_at(world, pair->collider_a);
    if (collider_shape(world, collider)->type != SHAPE_CYLINDER || meeting->count == 0) return false;
    Quat rotation = collider_pose(collider, body_at(world, pair->body_a)->attitude.rotation).rotation;
    return !body_is_dynamic(world, pair->body_b) &&
           fabsf(quat_unrotate(rotation, meeting->manifolds[0].normal).y) > 0.999F;
}

// A round collider that is fixed, or off its body's centre of mass. Loose ones rock others too, but are piled in
// thousands, and must be recycled.
static bool is_rocker(const World *world, uint32_t index) {
    const Collider *collider = collider_at(world, index);
    const Shape *shape = collider_shape(world, collider);
    if (shape->radius == 0 && shape->type != SHAPE_CYLINDER) return false;
    Vec3 offset = vec_sub(collider->pose.position, body_at(world, collider->body)->centre);
    return !body_is_dynamic(world, collider->body) || vec_length(offset) > 0.01F * shape->inner_radius;
}

// Returns how far the bodies may move before the meeting is out of date. One that rests on velocities lasts a tick.
static float find_meeting(const World *world, Pair *pair, float reach, Meeting *meeting, Worker *worker) {
    float size = collider_shape(world, collider_at(world, pair->collider_a))->outer_radius;
    // A heavy body is met before it has sunk into a light one, and at every point that it can bring down in the tick.
    bool lopsided = pair_is_lopsided(world, pair);
    float whip = lopsided ? float_min(pair_tick_reach(world, pair), LONGEST_TRUST) : whip_margin(world, pair, reach);
    float margin = float_max(margin_of(world, pair), whip);
    bool rocks = (is_rocker(world, pair->collider_a) || is_rocker(world, pair->collider_b)) &&
                 pair_tick_reach(world, pair) < ROCKING_REACH_SHARE * size;
    bool leads = rocks && pair->first_contact != NONE && contact_at(world, pair->first_contact)->point_count <= 2;
    pair_meet(world, pair, margin, leads ? 0.5F / world->settings.tick_rate : 0, true, meeting);
    if (margin > CONTACT_MARGIN) drop_distant_manifolds(meeting, float_max(whip, CONTACT_MARGIN));
    float trust = float_min(world->settings.recycle_distance, RECYCLE_SHARE * size);
    float room = lopsided ? (meeting->gap - margin) / 2 : meeting->gap - CONTACT_MARGIN; // it may gather speed
    // A chassis is never late to meet something, since when it last looked is no part of its memory.
    if (meeting->count == 0) trust = float_clamp(room, pair_is_of_chassis(world, pair) ? 0 : trust / 2, LONGEST_TRUST);
    if (leads || (rocks && meeting->count > 0 && meeting->manifolds[0].count <= 2))
        trust = float_min(trust, ROCKING_RECYCLE_SHARE * size);
    if (meeting->at_seam) trust = 0;

    if (reach > CONTACT_MARGIN && (meeting->count > 0 || meeting->gap < reach)) {
        foresee_impact(world, pair, meeting, &worker->found);
        trust = 0;
    }
    if (meeting->count > 0 && foresee_misses(world, pair, trust, meeting)) trust = 0;
    if (pair_is_of_jointed_ball(world, pair) && foresee_bends(world, pair, meeting)) trust = 0;
    uint32_t count = meeting->count;
    if (pair->needs & PAIR_ONE_WAY) one_way_sift(world, pair, meeting);
    if (pair->needs & PAIR_WHEEL) wheel_sift(world, pair, meeting);
    if (meeting->count < count) trust = 0;
    return stands_on_cap(world, pair, meeting) ? float_min(trust, CAP_RECYCLE_SHARE * size) : trust;
}

bool pair_collide(World *world, uint32_t index, float reach, Worker *worker) {
    Pair *pair = pair_at(world, index);
    if (!bounds_overlap(collider_at(world, pair->collider_a)->bounds, collider_at(world, pair->collider_b)->bounds)) {
        array_push(&worker->pair_changes, (PairChange){.kind = PAIR_PARTED, .pair = index});
        return false;
    }
    // A chassis's memory has only the pairs that touch, so nothing else may bear on a new manifold.
    if (pair->first_contact == NONE && pair_is_of_chassis(world, pair)) pair->cache = (CollideCache){0};
    Meeting meeting;
    pair->due = pair_odometers(world, pair) + find_meeting(world, pair, reach, &meeting, worker);
    if (meeting.count > 0 || pair->first_contact != NONE) update_contacts(world, index, &meeting, worker);
    return true;
}
