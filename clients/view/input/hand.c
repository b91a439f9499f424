#include "clients/view/input/hand.h"

#include <inttypes.h>

#define GRIP_RATE 14.0F  // rad/s, of the critically damped spring that pulls a held body
#define SPIN_DECAY 2.0F  // 1/s, roughly, at which it stops turning
#define PIN_SECONDS 0.05 // in which a held particle follows the pointer, so that it moves evenly between pictures
#define BALL_LIFETIME 30

static Datum cast(Scene *scene, Ray ray) {
    Link *link = &scene->link;
    return link_call(link, scene->world, "query.ray", "'origin': %s, 'direction': %s", link_position(link, ray.origin),
                     link_vector(link, ray.direction));
}

static const Body *body_hit(const Scene *scene, Datum hit) {
    const Mirror *world = scene_world(scene);
    return world && !field_flag(hit, "in_parent") ? mirror_find(world, field_integer(hit, "body")) : NULL;
}

uint64_t hand_find_rig(Scene *scene, Ray ray) {
    const Body *body = body_hit(scene, cast(scene, ray));
    return body ? body->rig : 0;
}

// A limb must be held firmly enough to lift its whole ragdoll.
static float mass_to_lift(const Mirror *world, const Body *body) {
    float mass = body->rig ? 0 : body->mass;
    for (uint32_t i = 0; body->rig && i < world->bodies.count; i++)
        if (world->bodies.items[i].rig == body->rig) mass += world->bodies.items[i].mass;
    return mass;
}

// The point that was hit, in the frame of the body as it is now.
static Vec3 point_on_body(Scene *scene, const Body *body, Position point) {
    Datum report = link_call(&scene->link, scene->world, "body.get", "'body': %" PRIu64, body->id);
    return quat_unrotate(datum_as_rotation(datum_get(report, "rotation")),
                         position_sub(point, datum_as_position(datum_get(report, "position"))));
}

static const char *grab_particle(Hand *hand, Scene *scene, const Body *body, Datum hit) {
    Link *link = &scene->link;
    Position point = datum_as_position(datum_get(hit, "point"));
    Hand grip = {body->id,
                 scene->attachments,
                 scene_world(scene)->epoch,
                 field_number(hit, "distance"),
                 point,
                 .soft = {.by_pin = true, .particle = skin_nearest_particle(body->skin, point)}};
    const char *choice =
        zone_format(link->zone, "'body': %" PRIu64 ", 'particles': [%u]", body->id, grip.soft.particle);
    Datum before = link_call(link, scene->world, "soft.particles", "%s", choice);
    grip.soft.own = !datum_is_true(datum_at(datum_get(before, "pinned"), 0));
    grip.soft.offset = position_sub(datum_as_position(datum_at(datum_get(before, "position"), 0)), point);
    link_call(link, scene->world, "soft.pin", "%s", choice);
    if (!link_failed(link)) *hand = grip;
    return link_outcome(link);
}

// A drive is solved with the contacts, so it is stable at any frame rate, and cannot pull a body through a wall.
const char *hand_grab(Hand *hand, Scene *scene, Ray ray) {
    hand_release(hand, scene);
    Datum hit = cast(scene, ray);
    const Body *body = body_hit(scene, hit);
    if (!body || body->kind != BODY_DYNAMIC || field_flag(hit, "started_inside")) return NULL;
    if (body->skin) return grab_particle(hand, scene, body, hit);

    Link *link = &scene->link;
    const Mirror *world = scene_world(scene);
    Position point = datum_as_position(datum_get(hit, "point"));
    float mass = float_min(mass_to_lift(world, body), 1e8F);
    float inertia = float_min(body->mass * body->reach * body->reach, 1e10F);
    link_call(link, scene->world, "drive.create",
              "'name': '%s', 'a': %" PRIu64 ", 'anchor_a': %s, 'anchor_b': %s, "
              "'linear': {'spring': %g, 'damping': %g}, 'angular': {'spring': 0, 'damping': %g}",
              scene->own_name, body->id, link_vector(link, point_on_body(scene, body, point)),
              link_position(link, point), mass * GRIP_RATE * GRIP_RATE, 2 * mass * GRIP_RATE, inertia * SPIN_DECAY);
    // A restore can bring an old one back, and a claim can keep one from being destroyed. The next grab will work.
    if (link_failed(link) && strcmp(link->error.code, "exists") == 0) {
        link_call(link, scene->world, "drive.destroy", "'drive': '%s'", scene->own_name);
        return "let go of what was still held";
    }
    if (!link_failed(link))
        *hand = (Hand){body->id, scene->attachments, world->epoch, field_number(hit, "distance"), .goal = point};
    return link_outcome(&scene->link);
}

// Whether the id still means the body that was grabbed.
static bool still_holds(const Hand *hand, const Scene *scene) {
    const Mirror *world = scene_world(scene);
    return world && hand->attachment == scene->attachments && hand->epoch == world->epoch &&
           mirror_find(world, hand->held);
}

static const char *undoing_method(const Hand *hand) {
    return hand->soft.by_pin ? "soft.unpin" : "drive.destroy";
}

static const char *name_hold(const Hand *hand, Scene *scene) {
    msgpack_zone *zone = scene->link.zone;
    return hand->soft.by_pin
               ? zone_format(zone, "'body': %" PRIu64 ", 'particles': [%u]", hand->held, hand->soft.particle)
               : zone_format(zone, "'drive': '%s'", scene->own_name);
}

// A pin that was there before is left there.
static bool keep_lease(Hand *hand, Scene *scene) {
    if ((hand->soft.by_pin && !hand->soft.own) || !lease_is_due(&hand->lease, scene)) return true;
    return lease_renew(&hand->lease, scene, undoing_method(hand), name_hold(hand, scene));
}

static bool move_goal(Hand *hand, Scene *scene, Position goal) {
    if (vec_is_zero(position_sub(goal, hand->goal))) return true;
    Link *link = &scene->link;
    hand->goal = goal;
    if (hand->soft.by_pin)
        link_call(link, scene->world, "soft.move_pins", "%s, 'positions': [%s], 'seconds': %g", name_hold(hand, scene),
                  link_position(link, position_add(goal, hand->soft.offset)), PIN_SECONDS);
    else
        link_call(link, scene->world, "drive.set_frames", "'drives': ['%s'], 'anchors_b': [%s]", scene->own_name,
                  link_position(link, goal));
    return !link_failed(link);
}

void hand_drag(Hand *hand, Scene *scene, Ray ray) {
    if (!hand->held || !scene_world(scene) || !scene_world(scene)->frame) return;
    Position goal = position_add(ray.origin, vec_scale(ray.direction, hand->depth));
    if (!still_holds(hand, scene) || !keep_lease(hand, scene) || !move_goal(hand, scene, goal))
        hand_release(hand, scene);
}

void hand_release(Hand *hand, Scene *scene) {
    if (hand->held && (!hand->soft.by_pin || (hand->soft.own && still_holds(hand, scene)))) {
        link_call(&scene->link, scene->world, undoing_method(hand), "%s", name_hold(hand, scene));
        lease_end(&hand->lease, scene);
    }
    *hand = (Hand){0};
}

const char *hand_throw(Scene *scene, Ray ray, float distance) {
    Link *link = &scene->link;
    float radius = float_clamp(distance / 45, 0.01F, 100), speed = 9 * sqrtf(distance);
    Datum hit = cast(scene, ray);
    Vec3 gravity = datum_as_vector(datum_get(link_call(link, scene->world, "world.settings", "%s", ""), "gravity"));
    // It is aimed high by what it will fall on its way to what is pointed at.
    float range = datum_is_nil(hit) ? distance : float_min(field_number(hit, "distance"), 3 * distance);
    Vec3 velocity = vec_add_scaled(vec_scale(ray.direction, speed), gravity, -range / speed / 2);
    link_call(
        link, scene->world, "body.create",
        "'position': %s, 'velocity': %s, 'shape': {'type': 'sphere', 'radius': %.2g}, 'density': 3000, 'ccd': true, "
        "'contact_events': true, 'lifetime': %d, 'user_data': {'color': '#4a566b'}",
        link_position(link, ray.origin), link_vector(link, velocity), radius, BALL_LIFETIME);
    return link_outcome(&scene->link);
}

const char *hand_toggle_ragdoll(Scene *scene, Ray ray) {
    uint64_t rig = hand_find_rig(scene, ray);
    if (!rig) return "point at a ragdoll";
    Datum ragdoll = link_call(&scene->link, scene->world, "ragdoll.get", "'ragdoll': %" PRIu64, rig);
    link_call(&scene->link, scene->world, "ragdoll.toggle", "'ragdoll': %" PRIu64 ", 'enabled': %s", rig,
              field_flag(ragdoll, "enabled") ? "false" : "true");
    return link_outcome(&scene->link);
}

// The figures may be older than the last key.
static bool is_paused(Scene *scene) {
    scene_poll_soon(scene);
    return field_flag(link_call(&scene->link, scene->world, "world.state", "%s", ""), "paused");
}

const char *hand_toggle_pause(Scene *scene) {
    link_call(&scene->link, scene->world, is_paused(scene) ? "world.resume" : "world.pause", "%s", "");
    return link_outcome(&scene->link);
}

const char *hand_step(Scene *scene) {
    link_call(&scene->link, scene->world, is_paused(scene) ? "world.step" : "world.pause", "%s", "");
    return link_outcome(&scene->link);
}
