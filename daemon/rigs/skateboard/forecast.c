// Where a flight will end. What it is cast against is taken to stand still.
#include "daemon/rigs/skateboard/situation.h"

// The arc is cast as so many chords of so many s. On Earth each strays from it by 12 mm.
enum { CHORDS = 40 };
#define CHORD_TIME 0.1F
// m: the wheels' ground is looked for this far above and below the plane of a hit.
#define FOOTING_SEARCH 0.1F
// m: a vert ramp's wall is looked for this far under its lip, and this far to either side of its plane.
#define UNDER_LIP 0.1F
#define WALL_SEARCH 0.5F

// The mean normal of where the wheels would stand about a hit. On a rail or an edge most would find nothing, and the
// hit's own normal says little, so that is taken as level.
static Vec3 normal_underfoot(const Controller *controller, const Situation *now, const QueryHit *hit) {
    if (is_wall(controller, now, hit->normal)) return hit->normal;
    Quat stance = rotation_facing(now->nose, hit->normal);
    Vec3 sum = {0, 0, 0};
    uint32_t found = 0;
    for (BoardPart wheel = PART_FRONT_LEFT_WHEEL; wheel < BOARD_PARTS; wheel++) {
        Vec3 start = board_part_position(&now->board->def, wheel);
        start.y = FOOTING_SEARCH;
        Ray ray = {position_add(hit->point, quat_rotate(stance, start)), vec_negate(hit->normal), 2 * FOOTING_SEARCH};
        QueryHit under;
        if (!situation_cast(now, ray, &under) || under.started_inside) continue;
        sum = vec_add(sum, under.normal);
        found++;
    }
    return found > BOARD_WHEELS / 2 ? vec_normalize(sum) : now->up;
}

// It follows the point between the axles, at the velocity of the whole.
static Forecast cast_arc(const Controller *controller, const Situation *now) {
    Position from = situation_axles(now);
    Vec3 velocity = vec_add_scaled(now->ensemble.whole.velocity, now->gravity, CHORD_TIME / 2);
    for (int i = 0; i < CHORDS; i++) {
        float speed = vec_length(velocity);
        QueryHit hit;
        if (speed > 0 && situation_cast(now, (Ray){from, vec_normalize(velocity), speed * CHORD_TIME}, &hit)) {
            // The wheels get there first.
            float lead = now->board->def.wheel.radius / float_max(-vec_dot(velocity, hit.normal), WALKING_SPEED);
            float time = (float)i * CHORD_TIME + hit.distance / speed - lead;
            return (Forecast){hit.point, normal_underfoot(controller, now, &hit), float_max(time, 0), hit.body};
        }
        from = position_add(from, vec_scale(velocity, CHORD_TIME));
        velocity = vec_add_scaled(velocity, now->gravity, CHORD_TIME);
    }
    return (Forecast){0};
}

// Finds where it comes back to the height of `lip`, in the upright plane through that. It returns false if there is no
// wall there, as past a ramp's end. The wall is looked for afresh, so it may curve, as a bowl's does.
static bool follow_wall(Controller *controller, const Situation *now, Position lip, Vec3 normal) {
    Vec3 offset = position_sub(situation_axles(now), lip);
    float gravity = vec_length(now->gravity), height = vec_dot(offset, now->up), rise = vec_dot(now->travel, now->up);
    float square = rise * rise + 2 * gravity * height;
    if (gravity == 0 || vec_is_zero(normal)) return false;
    float time = square > 0 ? float_clamp((rise + sqrtf(square)) / gravity, 0, CLOCK_MOST) : 0;
    Vec3 along = vec_across(vec_across(vec_add_scaled(offset, now->travel, time), normal), now->up);
    Vec3 start = vec_add_scaled(vec_add_scaled(along, normal, WALL_SEARCH), now->up,
                                (time > 0 ? 0 : float_min(height, 0)) - UNDER_LIP);
    QueryHit hit;
    Ray ray = {position_add(lip, start), vec_negate(normal), 2 * WALL_SEARCH};
    if (!situation_cast(now, ray, &hit) || hit.started_inside) return false;
    if (!is_wall(controller, now, hit.normal)) return false;
    controller->forecast = (Forecast){position_add(hit.point, vec_scale(now->up, UNDER_LIP)),
                                      vec_normalize(vec_across(hit.normal, now->up)), time, hit.body};
    return true;
}

// It goes by the deck, since the last contact may have been with the lip's edge.
void forecast_take_off(Controller *controller, const Situation *now) {
    Vec3 normal = vec_normalize(vec_across(now->top, now->up));
    float steepness = angle_between(now->top, now->up);
    bool upright = fabsf(steepness - PI / 2) < PI / 4;
    bool along = fabsf(vec_dot(now->travel, normal)) < float_max(vec_dot(now->travel, now->up), WALKING_SPEED);
    controller->vert = upright && along && follow_wall(controller, now, now->feedback->point, normal);
}

void forecast_update(Controller *controller, const Situation *now) {
    if (controller->vert)
        controller->vert = follow_wall(controller, now, controller->forecast.point, controller->forecast.normal);
    if (controller->vert && controller->forecast.time > 0) return;
    // Under the lip it keeps to the wall only if that curves out to meet it.
    Forecast arc = cast_arc(controller, now);
    controller->vert = controller->vert && arc.body && is_wall(controller, now, arc.normal);
    if (!controller->vert) controller->forecast = arc;
}
