// Reads contacts as touches.
#include "daemon/physics/world/stepper.h"

// A touch lasts until its gap is this wide.
#define PARTING_GAP 0.005F

// m/s: a narrow gap that is closing faster than this is no touch yet, since its impact is still to come.
#define SETTLED_SPEED 0.05F

// A body stands on slopes of up to 60 degrees.
#define STANDING_COSINE 0.5F

static float least_separation(const Contact *contact) {
    float least = INFINITY;
    for (uint32_t i = 0; i < contact->point_count; i++) least = float_min(least, contact->points.separation[i]);
    return least;
}

// From a's centre of mass: the middle of the points that are as near as any, or that push.
static Vec3 touching_point(const Contact *contact) {
    float near = float_max(least_separation(contact), 0) + TOUCH_GAP, count = 0;
    Vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < contact->point_count; i++) {
        if (contact->points.separation[i] > near && contact->points.impulse[i] == 0) continue;
        sum = vec_add(sum, contact->anchors.at[i]);
        count++;
    }
    return vec_scale(sum, 1 / count);
}

static bool is_touch(const World *world, const Pair *pair, const Contact *contact) {
    if (contact->grip.total > 0) return true;
    float gap = least_separation(contact);
    if (pair->met || gap > TOUCH_GAP) return pair->met && gap < PARTING_GAP;
    return vec_dot(pair_velocity(world, pair, touching_point(contact), 0), contact->frame.normal) > -SETTLED_SPEED;
}

bool pair_touches(const World *world, const Pair *pair) {
    EACH_CONTACT(index, world, pair) {
        if (is_touch(world, pair, contact_at(world, index))) return true;
    }
    return false;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `contact` is a name
#define EACH_TOUCH(contact, world, end)                                                                                \
    EACH_CONTACT(contact, world, pair_at(world, graph_edge(end)))                                                      \
        if (is_touch(world, pair_at(world, graph_edge(end)), contact_at(world, contact)))
// NOLINTEND(bugprone-macro-parentheses)

Touch touch_of_colliders(const World *world, uint32_t a, uint32_t b) {
    return (Touch){
        .a = slots_id(&world->body_slots, collider_at(world, a)->body),
        .b = slots_id(&world->body_slots, collider_at(world, b)->body),
        .collider_a = collider_rank(world, a),
        .collider_b = collider_rank(world, b),
        .collider_user_id_a = world->collider_details.items[a].user_id,
        .collider_user_id_b = world->collider_details.items[b].user_id,
        .surface_a = collider_at(world, a)->surface,
        .surface_b = collider_at(world, b)->surface,
    };
}

// With `body` as its a. The point, which is from a's centre of mass, the normal and the material are the pair's.
static Touch touch_of_pair(const World *world, const Pair *pair, uint32_t body, Vec3 point, Vec3 normal,
                           uint8_t material) {
    bool same_way = body == pair->body_a;
    Touch touch = same_way ? touch_of_colliders(world, pair->collider_a, pair->collider_b)
                           : touch_of_colliders(world, pair->collider_b, pair->collider_a);
    *(same_way ? &touch.surface_b : &touch.surface_a) =
        collider_surface(world, collider_at(world, pair->collider_b), material);
    touch.point = position_add(body_centre(body_at(world, pair->body_a)), point);
    touch.normal = vec_scale(normal, same_way ? 1 : -1);
    touch.velocity = vec_scale(pair_velocity(world, pair, point, 0), same_way ? 1 : -1);
    return touch;
}

static Touch read_touch(const World *world, uint32_t index, uint32_t body) {
    const Contact *contact = contact_at(world, index);
    Touch touch = touch_of_pair(world, pair_at(world, contact->pair), body, touching_point(contact),
                                contact->frame.normal, contact->material);
    touch.depth = -least_separation(contact);
    touch.impulse = contact->grip.total;
    return touch;
}

static Touch read_rest(const World *world, const Rest *rest, uint32_t body) {
    const Manifold *manifold = &rest->manifold;
    Vec3 sum = {0, 0, 0};
    float count = 0;
    for (uint32_t i = 0; i < manifold->count; i++) {
        if (manifold->points[i].separation > TOUCH_GAP) continue;
        sum = vec_add(sum, manifold->points[i].position);
        count++;
    }
    Touch touch =
        touch_of_pair(world, &rest->pair, body, vec_scale(sum, 1 / count), manifold->normal, manifold->material);
    touch.depth = 0 - manifold_deepest(manifold)->separation;
    return touch;
}

uint32_t body_touches_from(const World *world, BodyId id, uint32_t first, Touch *touches, uint32_t room) {
    uint32_t count = 0;
    GRAPH_EACH(end, &world->pair_graph, slot_of_id(id)) {
        EACH_TOUCH(contact, world, end) {
            if (count >= first && count - first < room)
                touches[count - first] = read_touch(world, contact, slot_of_id(id));
            count++;
        }
    }
    EACH_BOND(end, world, slot_of_id(id)) {
        const Bond *bond = bond_at(world, graph_edge(end));
        if (bond->touch.count == 0) continue;
        if (count >= first && count - first < room) touches[count - first] = touch_of_bond(world, bond, slot_of_id(id));
        count++;
    }
    Rests rests = rests_of_body(world, slot_of_id(id));
    for (uint32_t i = 0; i < rests.count; i++, count++)
        if (count >= first && count - first < room)
            touches[count - first] = read_rest(world, &rests.items[i], slot_of_id(id));
    array_free(&rests);
    return count;
}

uint32_t body_touches(const World *world, BodyId id, Touch *touches, uint32_t room) {
    return body_touches_from(world, id, 0, touches, room);
}

uint64_t body_touch_work(const World *world, BodyId id, uint64_t most) {
    uint64_t work = 0;
    GRAPH_EACH(end, &world->pair_graph, slot_of_id(id)) {
        if (++work > most) return work;
    }
    GRAPH_EACH(end, &world->encounter_graph, slot_of_id(id)) {
        if (++work > most) return work;
    }
    GRAPH_EACH(end, &world->bonds.graph, slot_of_id(id)) {
        if (++work > most) return work;
    }
    return work + rests_work(world, slot_of_id(id), most - work);
}

// The touches between two bodies: the strongest, or NONE, and the sum of their impulses.
typedef struct {
    uint32_t strongest;
    float impulse;
} Press;

static Press press_between(const World *world, uint32_t a, uint32_t b) {
    Press press = {NONE, 0};
    GRAPH_EACH_BETWEEN(end, &world->pair_graph, a, b) {
        EACH_TOUCH(contact, world, end) {
            float impulse = contact_at(world, contact)->grip.total;
            if (press.strongest == NONE || impulse > contact_at(world, press.strongest)->grip.total)
                press.strongest = contact;
            press.impulse += impulse;
        }
    }
    return press;
}

static bool read_press(const World *world, Press press, uint32_t body, Touch *touch) {
    if (press.strongest == NONE) return false;
    *touch = read_touch(world, press.strongest, body);
    touch->impulse = press.impulse;
    return true;
}

static bool rest_between(const World *world, uint32_t a, uint32_t b, Touch *touch) {
    uint32_t sleeper = body_is_dynamic(world, a) ? a : b, other = sleeper == a ? b : a, index = 0;
    Rests rests = rests_of_body(world, sleeper);
    while (index < rests.count && rests.items[index].pair.body_b != other) index++;
    bool found = index < rests.count;
    if (found) *touch = read_rest(world, &rests.items[index], a);
    array_free(&rests);
    return found;
}

bool bodies_touch(const World *world, BodyId a, BodyId b, Touch *touch) {
    uint32_t own = slot_of_id(a), other = slot_of_id(b);
    const Bond *bond = a != b ? bond_find(world, own, other, NONE) : NULL;
    if (bond && bond->touch.count > 0) *touch = touch_of_bond(world, bond, own);
    if (bond) return bond->touch.count > 0;
    return a != b &&
           (read_press(world, press_between(world, own, other), own, touch) || rest_between(world, own, other, touch));
}

bool body_strongest_touch(const World *world, BodyId id, Touch *touch) {
    if (body_is_dynamic(world, slot_of_id(id)) && !body_is_awake(world, slot_of_id(id))) return false;
    Press best = {NONE, 0};
    GRAPH_EACH(end, &world->pair_graph, slot_of_id(id)) {
        const Pair *pair = pair_at(world, graph_edge(end));
        if (pair->awake == NONE || pair->first_contact == NONE) continue;
        Press press = press_between(world, pair->body_a, pair->body_b);
        if (press.impulse > best.impulse) best = press;
    }
    return read_press(world, best, slot_of_id(id), touch);
}

// It keeps the touch that lifts most or, of those that lift alike, the most level.
static void offer_support(Touch offer, Vec3 down, Touch *best) {
    float cosine = vec_dot(offer.normal, down), best_cosine = vec_dot(best->normal, down);
    float lift = cosine * offer.impulse, best_lift = best_cosine * best->impulse;
    if (cosine > STANDING_COSINE && (lift > best_lift || (lift == best_lift && cosine > best_cosine))) *best = offer;
}

bool body_support(const World *world, BodyId id, Touch *touch) {
    uint32_t body = slot_of_id(id);
    Vec3 down =
        vec_normalize(vec_scale(world->settings.gravity, body_at(world, body)->load.gravity_scale < 0 ? -1 : 1));
    if (vec_is_zero(down)) down = (Vec3){0, -1, 0};
    Touch best = {0};
    GRAPH_EACH(end, &world->pair_graph, body) {
        EACH_TOUCH(index, world, end) offer_support(read_touch(world, index, body), down, &best);
    }
    EACH_BOND(end, world, body) {
        const Bond *bond = bond_at(world, graph_edge(end));
        if (bond->touch.count > 0) offer_support(touch_of_bond(world, bond, body), down, &best);
    }
    Rests rests = rests_of_body(world, body);
    for (uint32_t i = 0; i < rests.count; i++) offer_support(read_rest(world, &rests.items[i], body), down, &best);
    array_free(&rests);
    if (best.b) *touch = best;
    return best.b != 0;
}

float bodies_impact_speed(const World *world, uint32_t a, uint32_t b, const Prior *priors) {
    float speed = 0;
    GRAPH_EACH_BETWEEN(end, &world->pair_graph, a, b) {
        const Pair *pair = pair_at(world, graph_edge(end));
        EACH_TOUCH(index, world, end) {
            const Contact *contact = contact_at(world, index);
            Vec3 velocity = priors_velocity(&priors[pair->body_a], &priors[pair->body_b], touching_point(contact));
            speed = float_max(speed, -vec_dot(velocity, contact->frame.normal));
        }
    }
    return speed;
}
