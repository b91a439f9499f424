#include "clients/view/scene/debris.h"

#include <inttypes.h>

#define LEAST_SPEED 3.0F // m/s, of an impact that throws chips

enum {
    BUDGET = 600,
    CHIPS = 8,        // from each impact
    MOST_IMPACTS = 3, // that are taken from the events of one picture
    MOST_BODIES = 20000,
};

typedef struct {
    Position point;
    Vec3 normal; // toward the body
    float speed;
    const Body *body;
} Impact;

typedef struct {
    const Body *body;
    uint32_t row;
    Vec3 lost; // of its velocity
    float weight;
} Stop;

const char *debris_obstacle(const Scene *scene) {
    const Mirror *world = scene_world(scene);
    if (!world) return "there is no world";
    if (world->cosmetic) return "this world is cosmetic itself";
    if (strcmp(scene->granted_role, "observer") == 0) return "the role is observer";
    // A cosmetic world keeps a stand-in for each of its parent's bodies.
    return world->frame->count > MOST_BODIES ? "the world has over 20,000 bodies" : NULL;
}

// From -1 to 1.
static float scatter(Debris *debris) {
    return (float)(hash_mix(++debris->draws) >> 40) / (1 << 23) - 1;
}

static Vec3 scatter_vector(Debris *debris) {
    float x = scatter(debris), y = scatter(debris);
    return (Vec3){x, y, scatter(debris)};
}

static const char *chip(Debris *debris, Link *link, const Impact *impact) {
    // Sizes are powers of two apart, so that the chips share a few shapes.
    float size = exp2f(roundf(log2f(float_clamp(impact->body->reach, 0.1F, 10) / 9) + 0.6F * scatter(debris)));
    Vec3 outward = vec_normalize(vec_cross(impact->normal, scatter_vector(debris)));
    Vec3 offset = vec_add_scaled(vec_scale(impact->normal, 2 * size), outward, 0.7F * impact->body->reach);
    float speed = float_min(impact->speed, 12) * (0.3F + 0.12F * scatter(debris));
    Color color = impact->body->color;
    return zone_format(link->zone,
                       "{'position': %s, 'velocity': %s, 'angular_velocity': %s, 'lifetime': %g, "
                       "'shape': {'type': 'box', 'half_extents': %s}, 'user_data': {'color': '#%02x%02x%02x'}}",
                       link_position(link, position_add(impact->point, offset)),
                       link_vector(link, vec_scale(vec_add_scaled(impact->normal, outward, 0.8F), speed)),
                       link_vector(link, vec_scale(scatter_vector(debris), 12)), 6 + 2 * scatter(debris),
                       link_vector(link, (Vec3){size, size / 2, 0.75F * size}), color.r, color.g, color.b);
}

static void burst(Debris *debris, Scene *scene, const Impact *impact) {
    Link *link = &scene->link;
    if (!debris->has_world) {
        link_call(link, NULL, "world.create",
                  "'name': '%s', 'kind': 'cosmetic', 'parent': %s, 'owned': true, 'budget': %d", scene->own_name,
                  link_quote(link, scene->world), BUDGET);
        scene_poll_soon(scene);
    }
    const char *chips = chip(debris, link, impact);
    for (int i = 1; i < CHIPS; i++) chips = zone_format(link->zone, "%s, %s", chips, chip(debris, link, impact));
    link_call(link, scene->own_name, "world.load", "'scene': {'bodies': [%s]}", chips);
    debris->has_world = !link_failed(link) || strcmp(link->error.code, "not_found") != 0;
}

// Bodies with `contact_events` tell of their impacts exactly.
static void follow_events(Debris *debris, Scene *scene) {
    int allowance = MOST_IMPACTS;
    const Mirror *world = scene_world(scene);
    const AtollEvent *event;
    while (debris->events && atoll_events_next(debris->events, 0, &event, NULL) == ATOLL_OK) {
        if (event->type != ATOLL_CONTACT_BEGIN || event->speed < LEAST_SPEED || event->epoch != world->epoch) continue;
        Impact impact = {{event->point[0], event->point[1], event->point[2]},
                         vec_negate(vec_from(event->normal)),
                         event->speed,
                         mirror_find(world, event->a.id)};
        if (impact.body && impact.body->kind != BODY_DYNAMIC) {
            impact.normal = vec_negate(impact.normal);
            impact.body = mirror_find(world, event->b.id);
        }
        if (impact.body && allowance-- > 0) burst(debris, scene, &impact);
    }
}

// The body has lost `lost` of its velocity. That was an impact if something lies close by in that direction.
static void look_into_stop(Debris *debris, Scene *scene, const Body *body, uint32_t row, Vec3 lost) {
    const AtollFrame *frame = scene_world(scene)->frame;
    Link *link = &scene->link;
    double reach = body->reach + vec_length(vec_from(frame->velocity[row])) * (frame->time - debris->time);
    Datum hit = link_call(
        link, scene->world, "query.ray", "'origin': %s, 'direction': %s, 'max_distance': %g, 'exclude': [%" PRIu64 "]",
        link_position(link, frame_position(frame, row)), link_vector(link, lost), 1.2 * reach, body->id);
    if (datum_is_nil(hit)) return;
    burst(debris, scene,
          &(Impact){datum_as_position(datum_get(hit, "point")), datum_as_vector(datum_get(hit, "normal")),
                    vec_length(lost), body});
}

// For the other bodies, an impact shows in the frames as a sudden stop. Each frame's weightiest is looked into.
static void follow_frames(Debris *debris, Scene *scene) {
    Mirror *world = scene_world(scene);
    const AtollFrame *frame = world->frame;
    if (frame->tick == debris->tick && frame->epoch == debris->epoch) return;
    uint32_t known = frame->epoch == debris->epoch ? debris->motions.count : 0;
    array_resize(&debris->motions, frame->count);
    Stop worst = {0};
    for (uint32_t row = 0; row < frame->count; row++) {
        Motion motion = {frame->id[row], vec_from(frame->velocity[row])};
        Motion last = row < known ? debris->motions.items[row] : motion;
        debris->motions.items[row] = motion;
        Vec3 lost = vec_sub(last.velocity, motion.velocity);
        if (last.id != motion.id || frame->flags[row] & ATOLL_TELEPORTED || vec_length(lost) < LEAST_SPEED ||
            vec_dot(last.velocity, vec_normalize(lost)) < LEAST_SPEED)
            continue;
        const Body *body = mirror_body_at(world, row);
        if (!body || body->kind != BODY_DYNAMIC || body->reports_contacts || body->rig) continue;
        float weight = vec_length(lost) * body->reach;
        if (weight > worst.weight) worst = (Stop){body, row, lost, weight};
    }
    if (worst.body) look_into_stop(debris, scene, worst.body, worst.row, worst.lost);
    debris->tick = frame->tick;
    debris->epoch = frame->epoch;
    debris->time = frame->time;
}

static void stop_following(Debris *debris) {
    atoll_events_detach(debris->events);
    debris->events = NULL;
    debris->has_world = false;
    debris->attachment = 0;
    debris->motions.count = 0;
}

void debris_update(Debris *debris, Scene *scene) {
    if (!debris->on || debris_obstacle(scene)) {
        if (debris->has_world) link_call(&scene->link, scene->own_name, "world.destroy", "%s", "");
        stop_following(debris);
        return;
    }
    if (debris->attachment != scene->attachments) {
        stop_following(debris);
        debris->attachment = scene->attachments;
        debris->events = atoll_events_attach(scene->link.client, scene->world, ATOLL_FROM_NOW, NULL);
    }
    follow_events(debris, scene);
    follow_frames(debris, scene);
}

void debris_free(Debris *debris) {
    stop_following(debris);
    array_free(&debris->motions);
}
