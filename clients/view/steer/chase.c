#include "clients/view/steer/chase.h"

#include <inttypes.h>

#define FIRST_PITCH 0.25F
#define CATCH_UP_RATE 10.0F // 1/s, at which the lag shrinks
#define BACK_OFF_RATE 3.0F  // 1/s, at which it goes back out once a wall has passed, or round to a new rig
#define MOST_LAG 1.0F       // m
#define CLEARANCE 0.2F      // m, from walls
#define TOO_NEAR 1.0F       // m
#define RAMP_ANGLE 1.25F    // rad, from facing a ramp to where it is watched from
#define RAMP_RATE 2.0F      // 1/s, at which the camera goes there
#define RAMP_REACH 8.0F     // m from a ramp, within which it stays there: more than the flat of a half pipe
#define NEGLIGIBLE 1e-3F    // what is left of an easing, when it is ended so that the picture can rest

static uint32_t find_row(const AtollFrame *frame, uint64_t body) {
    for (uint32_t row = 0; row < frame->count; row++)
        if (frame->id[row] == body) return row;
    return NONE;
}

// The yaw of a camera that looks along a direction.
static float yaw_along(Vec3 direction) {
    return atan2f(-direction.x, -direction.z);
}

// As a trailer does: by the distance that it is towed, over its length, times the sine of its angle to the way.
static void swing_behind(Camera *camera, Vec3 moved, float swing) {
    float share = float_min(swing * hypotf(moved.x, moved.z) / camera->distance, 1);
    camera_orbit(camera, share * sinf(yaw_along(moved) - camera->yaw), 0);
}

// From behind, the camera would be in the far wall of a half pipe, and would swing right round at each pass. So it goes
// to the nearer side of a ramp, from where it is also soon behind whatever comes back down.
static void swing_beside(Camera *camera, Vec3 downhill, float seconds) {
    float angle = remainderf(camera->yaw - yaw_along(vec_negate(downhill)), 2 * PI);
    float turn = copysignf(RAMP_ANGLE, angle) - angle;
    if (fabsf(turn) > NEGLIGIBLE) camera_orbit(camera, turn * (1 - expf(-RAMP_RATE * seconds)), 0);
}

// A step that is longer than the tow rope was a teleport.
static void swing_round(Chase *chase, Camera *camera, const Sighting *sighting, Vec3 moved, float swing,
                        float seconds) {
    float length = vec_length(moved);
    bool on_ramp = !vec_is_zero(sighting->downhill);
    chase->aside = on_ramp ? RAMP_REACH : float_max(chase->aside - length, 0);
    if (sighting->tumbling || length == 0 || length > camera->distance) return;
    if (on_ramp) swing_beside(camera, sighting->downhill, seconds);
    if (chase->aside == 0) swing_behind(camera, sighting->reversing ? vec_negate(moved) : moved, swing);
}

static void come_round(Chase *chase, Camera *camera, float seconds) {
    float left = fabsf(chase->turn) < NEGLIGIBLE ? 0 : chase->turn * expf(-BACK_OFF_RATE * seconds);
    camera_orbit(camera, chase->turn - left, 0);
    chase->turn = left;
}

// Only rises and falls are smoothed, and a change of body. A lag to the side would cut corners, through their walls.
static void ease(Chase *chase, Vec3 moved, bool steady, float seconds) {
    Vec3 lag = vec_sub(chase->lag, steady ? (Vec3){0, moved.y, 0} : moved);
    float length = vec_length(lag);
    chase->lag = vec_scale(lag, length < NEGLIGIBLE ? 0 : float_min(expf(-CATCH_UP_RATE * seconds), MOST_LAG / length));
}

// Loose bodies are looked through. Where a ball has no room to start, a ray is used.
static float measure_room(Scene *scene, uint64_t rig, Position from, Vec3 back, float distance) {
    Link *link = &scene->link;
    const char *path = zone_format(link->zone,
                                   "'origin': %s, 'direction': %s, 'max_distance': %g, 'channel': 'view', "
                                   "'types': ['static', 'kinematic'], 'exclude_rigs': [%" PRIu64 "]",
                                   link_position(link, from), link_vector(link, back), distance, rig);
    Datum hit =
        link_call(link, scene->world, "query.sweep", "'shape': {'type': 'sphere', 'radius': %g}, %s", CLEARANCE, path);
    if (!field_flag(hit, "started_inside")) return datum_is_nil(hit) ? distance : field_number(hit, "distance");
    hit = link_call(link, scene->world, "query.ray", "%s", path);
    if (datum_is_nil(hit) || field_flag(hit, "started_inside")) return distance;
    return float_max(field_number(hit, "distance") - CLEARANCE, 0);
}

void chase_follow(Chase *chase, Camera *camera, Scene *scene, const Sighting *sighting, float swing, float seconds) {
    const Mirror *world = scene_world(scene);
    const Body *body = mirror_find(world, sighting->body);
    uint32_t row = body ? find_row(world->posed, body->id) : NONE;
    if (row == NONE) return;
    Position anchor = position_add(frame_position(world->posed, row), (Vec3){0, sighting->height, 0});
    Vec3 nose = quat_rotate(frame_pose(world->posed, row, anchor).rotation, (Vec3){0, 0, 1});
    float behind = yaw_along(vec_is_zero(sighting->ahead) ? nose : sighting->ahead);
    if (!chase->body) {
        *chase = (Chase){.body = body->id, .anchor = anchor, .room = 1};
        camera->yaw = behind;
        camera->pitch = FIRST_PITCH;
    }
    bool afresh = chase->rig != sighting->rig || (chase->tumbling && !sighting->tumbling);
    if (afresh) {
        chase->turn = remainderf(behind - camera->yaw, 2 * PI);
        chase->aside = 0;
    }
    chase->rig = sighting->rig;
    chase->tumbling = sighting->tumbling;
    come_round(chase, camera, seconds);
    Vec3 moved = position_sub(anchor, chase->anchor);
    bool steady = chase->body == body->id && !afresh;
    if (steady) swing_round(chase, camera, sighting, moved, swing, seconds);
    ease(chase, moved, steady, seconds);
    chase->body = body->id;
    chase->anchor = anchor;

    Position focus = position_add(anchor, chase->lag);
    Vec3 back = camera_axes(camera).z;
    float room = measure_room(scene, body->rig, focus, back, camera->distance) / camera->distance;
    float gained = room - chase->room;
    chase->room = gained < NEGLIGIBLE ? room : room - gained * expf(-BACK_OFF_RATE * seconds);
    // The target goes ahead with the eye, so that the distance, and with it the reach of shadows, stays.
    camera->target = position_add(focus, vec_scale(back, (chase->room - 1) * camera->distance));
    chase->hidden = chase->room * camera->distance < TOO_NEAR ? body->rig : 0;
}
