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

// With `body` as its a.
static Touch read_touch(const World *world, uint32_t index, uint32_t body) {
    const Contact *contact = contact_at(world, index);
    const Pair *pair = pair_at(world, contact->pair);
    Vec3 point = touching_point(contact);
    BodyId ids[] = {slots_id(&world->body_slots, pair->body_a), slots_id(&world->body_slots, pair->body_b)};
    uint32_t colliders[] = {collider_rank(world, pair->collider_a), collider_rank(world, pair->collider_b)};
    uint32_t surfaces[] = {collider_at(world, pair->collider_a)->surface,
                           collider_surface(world, collider_at(world, pair->collider_b), contact->material)};
    int own = body != pair->body_a;
    float sign = own ? -1 : 1;
    return (Touch){
        .a = ids[own],
        .b = ids[!own],
        .collider_a = colliders[own],
        .collider_b = colliders[!own],
        .surface_a = surfaces[own],
        .surface_b = surfaces[!own],
        .point = position_add(body_centre(body_at(world, pair->body_a)), point),
        .normal = vec_scale(contact->frame.normal, sign),
        .depth = -least_separation(contact),
        .impulse = contact->grip.total,
        .velocity = vec_scale(pair_velocity(world, pair, point, 0), sign),
    };
}

uint32_t body_touches(const World *world, BodyId id, Touch *touches, uint32_t room) {
    uint32_t count = 0;
    GRAPH_EACH(end, &world->pair_graph, slot_of_id(id)) {
        EACH_TOUCH(contact, world, end) {
            if (count < room) touches[count] = read_touch(world, contact, slot_of_id(id));
            count++;
        }
    }
    return count;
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

bool bodies_touch(const World *world, BodyId a, BodyId b, Touch *touch) {
    return a != b && read_press(world, press_between(world, slot_of_id(a), slot_of_id(b)), slot_of_id(a), touch);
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

bool body_support(const World *world, BodyId id, Touch *touch) {
    uint32_t body = slot_of_id(id), best = NONE;
    Vec3 down =
        vec_normalize(vec_scale(world->settings.gravity, body_at(world, body)->load.gravity_scale < 0 ? -1 : 1));
    if (vec_is_zero(down)) down = (Vec3){0, -1, 0};
    float most_lift = 0, most_cosine = 0;
    GRAPH_EACH(end, &world->pair_graph, body) {
        EACH_TOUCH(index, world, end) {
            const Contact *contact = contact_at(world, index);
            float cosine = vec_dot(contact->frame.normal, down) * (contact->home.link.a == body ? 1.0F : -1.0F);
            float lift = cosine * contact->grip.total;
            if (cosine <= STANDING_COSINE || lift < most_lift || (lift == most_lift && cosine <= most_cosine)) continue;
            best = index, most_lift = lift, most_cosine = cosine;
        }
    }
    if (best != NONE) *touch = read_touch(world, best, body);
    return best != NONE;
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
