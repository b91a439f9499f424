// Conservative advancement: find the plane between the two shapes, skip to the first moment at which any vertex could
// come too near that plane, and look again.
#include "daemon/geometry/sweep.h"

#include "daemon/geometry/box.h"

enum { MAX_STEPS = 100 };

// Blending turns about one axis. With k the tangent of a quarter of the whole turn and u = k (2t - 1), the angle is
// 2 atan u, its rate is 4k / (1 + u^2), and the rate changes by at most 16 k^2 min(k, 1/3).
typedef struct {
    const Sweep *sweep;
    Vec3 origin;
    Vec3 axis;
    float k;
    float acceleration; // the most for a point at unit distance from the axis
} Motion;

// An advance aims to leave a gap of `aim`, and has arrived once the gap is down to `enough`.
typedef struct {
    float aim, enough;
} Goal;

static Motion motion_of(const Sweep *sweep, Vec3 origin) {
    Quat turn = quat_multiply(sweep->end, quat_inverse(sweep->start));
    Vec3 axis = {turn.x, turn.y, turn.z};
    float k = vec_length(axis) / (1 + turn.w);
    return (Motion){sweep, origin, vec_normalize(axis), k, 16 * k * k * (1 + float_min(k, 1.0F / 3))};
}

// The collider at a share of the sweep, relative to the centre of mass.
static Pose motion_turned(const Motion *motion, float t) {
    Quat a = motion->sweep->start, b = motion->sweep->end;
    Quat blend = {a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t, a.w + (b.w - a.w) * t};
    return pose_compose((Pose){{0, 0, 0}, quat_normalize(blend)}, motion->sweep->local);
}

// A cloud on its way toward a target.
typedef struct {
    const Motion *motion;
    Cloud cloud;
    const Cloud *target;
    float t;
    Pose turned;
    Nearest nearest;
    GjkMemory memory;
} Advance;

static void advance_look(Advance *advance) {
    const Motion *motion = advance->motion;
    advance->turned = motion_turned(motion, advance->t);
    Pose pose = advance->turned;
    pose.position = vec_add(vec_add_scaled(motion->origin, motion->sweep->translation, advance->t), pose.position);
    advance->nearest =
        gjk_nearest_again(&advance->cloud, pose, advance->target, vec_negate(pose.position), &advance->memory);
}

static bool advance_is_within(const Advance *advance, float gap) {
    return advance->nearest.cores_overlap || advance->nearest.distance <= gap;
}

// One over the least time in which a gap g closes, at a speed v and an acceleration of at most a. That time is the
// root of v t + a t^2 / 2 = g.
static inline Quad urgency_of(Quad gap, Quad speed, Quad acceleration) {
    return (speed + quad_sqrt(speed * speed + 2 * acceleration * gap)) / (2 * gap);
}

// The same for discs, given their centres' motion. A disc reaches R s beyond its centre, with s and c the sine and
// the cosine between its axis and the normal, so a wheel's spin adds nothing. As s is concave in c, it stays under its
// tangent, of slope -c / s. That is too steep when the disc is nearly flat, but s never grows faster than the angle.
static Quad disc_urgency(const Advance *advance, Vec3 axis, float rate, Quad gap, Quad speed, Quad acceleration) {
    const Motion *motion = advance->motion;
    Vec3 normal = advance->nearest.normal, lever = vec_cross(normal, motion->axis);
    float radius = advance->cloud.disc, lean = vec_length(lever), tilt = vec_length(vec_cross(axis, motion->axis));
    Quad by_angle = urgency_of(gap, speed + radius * 4 * motion->k * float_min(lean, tilt), acceleration);
    float sine = vec_length(vec_cross(normal, axis));
    if (sine < 1e-3F) return by_angle;
    float slope = -radius * vec_dot(normal, axis) / sine;
    return quad_min(by_angle, urgency_of(gap, speed + slope * rate * vec_dot(axis, lever),
                                         acceleration + fabsf(slope) * motion->acceleration * lean * tilt));
}

// The time before the cloud could reach `room` farther along the normal than it does now.
static float safe_time(const Advance *advance, float room) {
    const Motion *motion = advance->motion;
    const Cloud *cloud = &advance->cloud;
    Pose turned = advance->turned;
    Vec3 normal = advance->nearest.normal;
    float u = motion->k * (2 * advance->t - 1), rate = 4 * motion->k / (1 + u * u);
    Vec3 lever = vec_cross(normal, motion->axis);
    float speed = vec_dot(normal, motion->sweep->translation), pull = motion->acceleration * vec_length(lever);
    Mat3 turn = mat_from_quat(turned.rotation);
    const Vec3Quad *quads = cloud_quads(cloud);
    float front = quads_reach(quads, cloud->count, mat_apply_transposed(turn, normal));
    front += vec_dot(normal, turned.position);

    Quad urgency = quad_all(0);
    for (uint32_t i = 0; i < quads_for(cloud->count); i++) {
        Vec3Quad p = quad_transform(&turn, turned.position, quads[i]);
        Quad gap = room + quad_max(front - quad_dot(p, normal), quad_all(0)), along = quad_dot(p, motion->axis);
        Quad arm = quad_sqrt(quad_max(p.x * p.x + p.y * p.y + p.z * p.z - along * along, quad_all(0)));
        Quad v = speed + rate * quad_dot(p, lever);
        urgency = quad_max(urgency, cloud->disc > 0 ? disc_urgency(advance, turn.y, rate, gap, v, pull * arm)
                                                    : urgency_of(gap, v, pull * arm));
    }
    float greatest = quad_greatest(urgency);
    return greatest > 0 ? 1 / greatest : INFINITY;
}

// If the steps run out, the share reached is still safe.
static float advance_to(Advance *advance, Goal goal, float limit) {
    for (int i = 0; i < MAX_STEPS && !advance_is_within(advance, goal.enough); i++) {
        advance->t += safe_time(advance, advance->nearest.distance - goal.aim);
        if (advance->t >= limit) return limit;
        advance_look(advance);
    }
    return advance->t;
}

// Lets the centroid come to half the inner radius from the target, or a little nearer than it already is.
static float sweep_centroid(const Motion *motion, const Cloud *target, float limit) {
    const Shape *shape = motion->sweep->shape;
    Advance advance = {.motion = motion, .cloud = cloud_of_points(&shape->centroid, 1, 0), .target = target};
    advance_look(&advance);
    if (advance_is_within(&advance, 0)) return limit;
    float enough = float_min(0.5F * shape->inner_radius, 0.9F * advance.nearest.distance);
    bool at_last = advance_is_within(&advance, LAST_SHARE * shape->inner_radius);
    float share = advance_to(&advance, (Goal){0.9F * enough, enough}, limit);
    return at_last && share < limit ? 0 : share;
}

static Cloud cloud_without_skin(const Shape *shape, float skin) {
    Cloud cloud = cloud_of_shape(shape);
    if (shape->hull) {
        cloud.many = shape->hull->core_quads;
    } else if (shape->type == SHAPE_CYLINDER) {
        cloud.few.y *= 1 - skin / shape->half_height;
        cloud.disc -= skin;
    } else {
        cloud.radius -= skin;
    }
    return cloud;
}

// Whether, from where an advance has stopped, no more than the skin ever meets the target.
static bool only_grazes(Advance advance, float limit) {
    const Shape *shape = advance.motion->sweep->shape;
    float skin = skin_depth(shape->inner_radius);
    advance.cloud = cloud_without_skin(shape, skin);
    advance_look(&advance);
    return advance_to(&advance, (Goal){0.125F * skin, 0.25F * skin}, limit) >= limit;
}

float sweep_cloud(const Sweep *sweep, Vec3 origin, const Cloud *target, float limit) {
    Motion motion = motion_of(sweep, origin);
    Advance advance = {.motion = &motion, .cloud = cloud_of_shape(sweep->shape), .target = target};
    advance_look(&advance);
    if (advance_is_within(&advance, SWEEP_GAP)) return sweep_centroid(&motion, target, limit);
    float share = advance_to(&advance, (Goal){0.2F * SWEEP_GAP, 0.6F * SWEEP_GAP}, limit);
    return share < limit && !only_grazes(advance, limit) ? share : limit;
}

float sweep_convex(const Sweep *sweep, const Placed *target, float limit) {
    const Shape *shape = sweep->shape;
    float arm = vec_length(pose_apply(sweep->local, shape->centroid)) + shape->outer_radius;
    float radius = arm + 0.5F * vec_length(sweep->translation) + SWEEP_GAP;
    CroppedBox storage;
    Placed near = *target;
    if (box_dwarfs(near.shape, radius)) near = box_crop(target, vec_scale(sweep->translation, 0.5F), radius, &storage);

    Quat back = quat_inverse(near.pose.rotation);
    Sweep seen = {shape, sweep->local, quat_rotate(back, sweep->translation), quat_multiply(back, sweep->start),
                  quat_multiply(back, sweep->end)};
    Cloud cloud = cloud_of_shape(near.shape);
    return sweep_cloud(&seen, quat_rotate(back, vec_negate(near.pose.position)), &cloud, limit);
}
