// Puts two bodies' colliders through the step's own filter and narrow phase, on a copy of their pair.
#include "daemon/geometry/probe/probe.h"
#include "daemon/physics/soft/soft.h"
#include "daemon/physics/soft/touch.h"
#include "daemon/physics/world/world.h"

// Units of work: for judging two colliders, and for finding their manifolds.
enum { JUDGING_COST = 3, MEETING_COST = 100 };

// m: no two colliders are so far apart.
#define FARTHEST 1e8F

typedef struct {
    const World *world;
    int64_t work, judging_cost;
} Inquiry;

// Two colliders, in the order of the question.
typedef struct {
    uint32_t colliders[2];
    Ruling ruling;
    float distance;
} Candidate;

// Returns false if they are farther apart than `reach`, or are both meshes.
static bool measure(Inquiry *inquiry, const Candidate *candidate, bool with_liquids, float reach, ProbeHit *hit) {
    const World *world = inquiry->world;
    const Collider *convex = collider_at(world, candidate->colliders[0]);
    const Collider *target = collider_at(world, candidate->colliders[1]);
    if (collider_shape(world, convex)->mesh) {
        convex = target;
        target = collider_at(world, candidate->colliders[0]);
    }
    if (collider_shape(world, convex)->mesh) return false;
    const Body *body = body_at(world, convex->body);
    Pose pose = collider_pose(convex, body->attitude.rotation);
    ColliderView view =
        collider_view(target, body_at(world, target->body), position_add(body->position, pose.position));
    Probe probe = {collider_shape(world, convex), view.place, quat_multiply(view.to_local, pose.rotation),
                   with_liquids ? NULL : collider_liquids(world, target), &inquiry->work};
    return probe_nearest(&probe, reach, collider_shape(world, target), hit);
}

static bool has_touch(const Meeting *meeting) {
    for (uint32_t i = 0; i < meeting->count; i++)
        if (manifold_deepest(&meeting->manifolds[i])->separation <= TOUCH_GAP) return true;
    return false;
}

// For two that touch, and have no pair.
static Obstacle obstacle_to_pairing(const World *world, const Pair *pair) {
    if (!body_is_awake(world, pair->body_a) && !body_is_awake(world, pair->body_b)) return OBSTACLE_ASLEEP;
    bool searches = collider_at(world, pair->collider_a)->moved || collider_at(world, pair->collider_b)->moved;
    return searches && world->pair_slots.live < world->settings.max_pairs ? OBSTACLE_NONE : OBSTACLE_MAX_PAIRS;
}

// For two that the filter finds solid.
static Obstacle obstacle_to_contact(Inquiry *inquiry, const Candidate *candidate) {
    const World *world = inquiry->world;
    uint64_t key = pair_key(candidate->colliders[0], candidate->colliders[1]);
    uint32_t index = map_get(&world->pair_indices, key);
    Pair pair = index == NONE ? pair_draft(world, key) : *pair_at(world, index);
    if (pair_touches(world, &pair)) return OBSTACLE_NONE;
    Meeting meeting;
    inquiry->work -= MEETING_COST;
    pair_meet(world, &pair, CONTACT_MARGIN, 0, false, &meeting);
    if (has_touch(&meeting)) {
        if (pair.needs & PAIR_ONE_WAY) one_way_sift(world, &pair, &meeting);
        return !has_touch(&meeting) ? OBSTACLE_ONE_WAY
               : index == NONE      ? obstacle_to_pairing(world, &pair)
                                    : OBSTACLE_NONE;
    }
    if (!collider_shape(world, collider_at(world, pair.collider_b))->mesh) return OBSTACLE_APART;
    ProbeHit hit;
    if (candidate->distance == 0 && !measure(inquiry, candidate, false, 0, &hit)) return OBSTACLE_LIQUID;
    bool behind = measure(inquiry, candidate, false, candidate->distance + TOUCH_GAP, &hit) && hit.from_behind;
    return behind ? OBSTACLE_MESH_BACK : OBSTACLE_APART;
}

// The best candidates so far, of the three kinds that are told of in this order.
typedef struct {
    Candidate meeting, solid, any;
} Shortlist;

static float distance_of_bounds(const World *world, const Collider *a, const Collider *b) {
    if (!collider_in_tree(world, a) || !collider_in_tree(world, b)) return 0; // or their bounds are out of date
    Vec3 gap = vec_max(vec_sub(a->bounds.low, b->bounds.high), vec_sub(b->bounds.low, a->bounds.high));
    return vec_length(vec_max(gap, (Vec3){0, 0, 0}));
}

static void weigh(Inquiry *inquiry, uint32_t a, uint32_t b, Shortlist *list) {
    const World *world = inquiry->world;
    Candidate candidate = {{a, b}, filter_rule(world, collider_at(world, a), collider_at(world, b)), INFINITY};
    inquiry->work -= inquiry->judging_cost;
    bool solid = candidate.ruling.relation == RELATION_SOLID;
    Candidate *closest = solid ? &list->solid : &list->any;
    float reach = float_clamp(closest->distance, CONTACT_MARGIN, FARTHEST);
    ProbeHit hit;
    if (distance_of_bounds(world, collider_at(world, a), collider_at(world, b)) <= reach &&
        measure(inquiry, &candidate, true, reach, &hit))
        candidate.distance = hit.distance;
    if (!closest->colliders[0] || candidate.distance < closest->distance) *closest = candidate;
    if (candidate.distance > CONTACT_MARGIN) return;
    if (solid) candidate.ruling.obstacle = obstacle_to_contact(inquiry, &candidate);
    bool meets = solid ? candidate.ruling.obstacle != OBSTACLE_APART : candidate.distance <= TOUCH_GAP;
    if (meets && candidate.ruling.obstacle > list->meeting.ruling.obstacle) list->meeting = candidate;
}

// The filter walks the joints and the blocks of the body that has fewer.
static uint32_t lesser_degree(const Graph *graph, uint32_t a, uint32_t b) {
    uint32_t degree = 0;
    for (uint32_t end = graph_first_of_lesser(graph, a, b); end != NONE; end = graph_next(graph, end)) degree++;
    return degree;
}

static uint32_t first_asked(const World *world, const ObstacleQuestion *question, int side) {
    uint32_t rank = question->colliders[side];
    return collider_of_rank(world, slot_of_id(question->bodies[side]), rank == ANY_COLLIDER ? 0 : rank);
}

static uint32_t next_asked(const World *world, const ObstacleQuestion *question, int side, uint32_t collider) {
    return question->colliders[side] == ANY_COLLIDER ? collider_at(world, collider)->next : NONE;
}

static bool may_tunnel(const World *world, uint32_t a, uint32_t b) {
    if (node_at(world, a)->type == BODY_STATIC || node_at(world, b)->type == BODY_STATIC) return false;
    if (!(body_is_awake(world, a) || body_is_dynamic(world, a)) ||
        !(body_is_awake(world, b) || body_is_dynamic(world, b)))
        return false; // a kinematic body that stands still is swept against
    if (detail_at(world, a)->options.ccd || detail_at(world, b)->options.ccd) return false;
    const Body *first = body_at(world, a), *second = body_at(world, b);
    float speed = vec_length(vec_sub(first->velocity.linear, second->velocity.linear));
    return speed > (first->thickness + second->thickness) * world->settings.tick_rate;
}

static ObstacleFinding finding_of(const World *world, const Candidate *candidate) {
    uint32_t a = collider_at(world, candidate->colliders[0])->body,
             b = collider_at(world, candidate->colliders[1])->body;
    Ruling ruling = candidate->ruling;
    return (ObstacleFinding){
        .obstacle = ruling.obstacle,
        .colliders = {collider_rank(world, candidate->colliders[0]), collider_rank(world, candidate->colliders[1])},
        .distance = candidate->distance,
        .joint =
            ruling.obstacle == OBSTACLE_JOINT ? slots_id(&world->joint_slots, filter_parting_joint(world, a, b)) : 0,
        .senses = {ruling.relation == RELATION_A_SENSES, ruling.relation == RELATION_B_SENSES},
        .may_tunnel = ruling.obstacle == OBSTACLE_APART && may_tunnel(world, a, b),
    };
}

// A soft body is judged as one collider. Of a rigid body's, the one that comes nearest to colliding is told of.
static ObstacleFinding find_for_hub(Inquiry *inquiry, const ObstacleQuestion *question, int side) {
    const World *world = inquiry->world;
    uint32_t hub = slot_of_id(question->bodies[side]), other = slot_of_id(question->bodies[!side]);
    ObstacleFinding finding = {OBSTACLE_NO_COLLIDERS, .distance = INFINITY};
    if (node_at(world, hub)->disabled || node_at(world, other)->disabled) {
        if (body_is_hub(world, other) || detail_at(world, other)->collider_count > 0)
            finding.obstacle = OBSTACLE_DISABLED;
        return finding;
    }
    Collider own = soft_collider(world, soft_of(world, hub));
    if (body_is_hub(world, other)) {
        Collider second = soft_collider(world, soft_of(world, other));
        finding.obstacle = filter_rule(world, &own, &second).obstacle;
    }
    for (uint32_t index = first_asked(world, question, !side); index != NONE;
         index = next_asked(world, question, !side, index)) {
        Ruling ruling = filter_rule(world, &own, collider_at(world, index));
        inquiry->work -= inquiry->judging_cost;
        if (ruling.obstacle <= finding.obstacle) continue;
        finding.obstacle = ruling.obstacle;
        finding.colliders[!side] = collider_rank(world, index);
        finding.senses[side] = ruling.relation == RELATION_A_SENSES;
        finding.senses[!side] = ruling.relation == RELATION_B_SENSES;
    }
    if (finding.obstacle == OBSTACLE_NONE &&
        !bodies_touch(world, question->bodies[0], question->bodies[1], &(Touch){0}))
        finding.obstacle = OBSTACLE_APART;
    return finding;
}

bool bodies_find_obstacle(const World *world, const ObstacleQuestion *question, ObstacleFinding *finding) {
    uint32_t first = slot_of_id(question->bodies[0]), second = slot_of_id(question->bodies[1]);
    uint32_t relations =
        lesser_degree(&world->joint_graph, first, second) + lesser_degree(&world->blocks, first, second);
    Inquiry inquiry = {world, (int64_t)question->work_limit, JUDGING_COST + (int64_t)relations};
    if (body_is_hub(world, first) || body_is_hub(world, second)) {
        *finding = find_for_hub(&inquiry, question, !body_is_hub(world, first));
        return inquiry.work >= 0;
    }
    Candidate none = {.ruling.obstacle = OBSTACLE_NO_COLLIDERS, .distance = INFINITY};
    Shortlist list = {none, none, none};
    for (uint32_t a = first_asked(world, question, 0); a != NONE; a = next_asked(world, question, 0, a)) {
        for (uint32_t b = first_asked(world, question, 1); b != NONE; b = next_asked(world, question, 1, b)) {
            weigh(&inquiry, a, b, &list);
            if (inquiry.work < 0) return false;
        }
    }
    if (!list.meeting.colliders[0] && list.solid.colliders[0]) {
        list.meeting = list.solid;
        list.meeting.ruling.obstacle = obstacle_to_contact(&inquiry, &list.solid);
    }
    const Candidate *chosen = list.meeting.colliders[0] ? &list.meeting : &list.any;
    *finding = chosen->colliders[0] ? finding_of(world, chosen)
                                    : (ObstacleFinding){OBSTACLE_NO_COLLIDERS, .distance = INFINITY};
    return inquiry.work >= 0;
}
