// Making, changing and removing joints and drives.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "daemon/base/vec.h"
#include "ipc/message.h"

static bool has(Datum map, const char *key) {
    return !datum_is_nil(datum_get(map, key));
}

static Position position_of(Datum list) {
    return (Position){datum_as_number(datum_at(list, 0)), datum_as_number(datum_at(list, 1)),
                      datum_as_number(datum_at(list, 2))};
}

static Vec3 vec_of(Datum list) {
    return position_sub(position_of(list), (Position){0});
}

// The identity for nil, which stands for the world.
static Quat rotation_of(Datum body) {
    Datum list = datum_get(body, "rotation");
    Vec3 v = vec_of(list);
    return datum_is_nil(list) ? QUAT_IDENTITY : (Quat){v.x, v.y, v.z, (float)datum_as_number(datum_at(list, 3))};
}

// The shortest turn between two unit vectors. Between opposite ones, it is about `spare`.
static Quat turn_between(Vec3 from, Vec3 to, Vec3 spare) {
    Vec3 half = vec_add(from, to);
    if (vec_length(half) < 1e-4F) return (Quat){spare.x, spare.y, spare.z, 0};
    Vec3 axis = vec_cross(from, half);
    return quat_normalize((Quat){axis.x, axis.y, axis.z, vec_length_squared(half) / 2});
}

static Vec3 take_direction(Session *session, Datum *arguments, const char *key, const char *flag) {
    Datum given = datum_take(session->zone, arguments, key);
    Position p = position_of(given);
    double length = hypot(hypot(p.x, p.y), p.z);
    if (datum_is_nil(given)) return (Vec3){0, 0, 0};
    if (length == 0) session_fail(session, WRONG_USAGE, NULL, "%s must not be zero", flag);
    return (Vec3){(float)(p.x / length), (float)(p.y / length), (float)(p.z / length)};
}

// The joint's frame in the world.
static Quat take_frame(Session *session, Datum *arguments) {
    Vec3 x = take_direction(session, arguments, "axis", "--axis");
    Vec3 y = take_direction(session, arguments, "axis_y", "--axis-y");
    if (vec_is_zero(x)) x = (Vec3){1, 0, 0};
    Quat frame = turn_between((Vec3){1, 0, 0}, x, (Vec3){0, 1, 0});
    if (vec_is_zero(y)) return frame;
    y = vec_add_scaled(y, x, -vec_dot(x, y));
    if (vec_length(y) < 1e-3F) session_fail(session, WRONG_USAGE, NULL, "--axis-y must not lie along --axis");
    return quat_multiply(turn_between(quat_rotate(frame, (Vec3){0, 1, 0}), vec_normalize(y), x), frame);
}

static Datum anchor_on(msgpack_zone *zone, Datum body, Position at) {
    Position origin = position_of(datum_get(body, "position"));
    Position offset = {at.x - origin.x, at.y - origin.y, at.z - origin.z};
    Position anchor = position_rotate(quat_inverse(rotation_of(body)), offset);
    return datum_numbers(zone, (double[]){anchor.x, anchor.y, anchor.z}, 3);
}

static Datum frame_on(msgpack_zone *zone, Datum body, Quat frame) {
    Quat q = quat_multiply(quat_inverse(rotation_of(body)), frame);
    return datum_numbers(zone, (double[]){q.x, q.y, q.z, q.w}, 4);
}

// Both are read between the same two ticks. One that cannot be read is nil, and the daemon will say why.
static Datum read_bodies(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum calls = DATUM_LIST;
    for (const char *const *key = (const char *[]){"a", "b", NULL}; *key && has(arguments, *key); key++) {
        Datum call = DATUM_LIST;
        datum_append(zone, &call, datum_text("body.get"));
        datum_append(zone, &call, datum_pair(zone, "body", datum_get(arguments, *key)));
        datum_append(zone, &calls, call);
    }
    return session_call(session, "batch", datum_pair(zone, "calls", calls));
}

// Unless it is told anchors and frames, it joins the bodies as they stand.
static Datum create(Session *session, const char *method, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum type = datum_get(arguments, "type"), at = datum_take(zone, &arguments, "at");
    bool anchored = has(arguments, "anchor_a") || has(arguments, "anchor_b");
    bool framed = has(arguments, "frame_a") || has(arguments, "frame_b"), spans = message_equals(&type, "distance");
    if (spans && !datum_is_nil(at))
        session_fail(session, WRONG_USAGE, "Give it --anchor-a and --anchor-b.",
                     "a distance joint has two ends, not --at");
    if (anchored && !datum_is_nil(at)) session_fail(session, WRONG_USAGE, NULL, "--at takes the place of both anchors");
    if (framed && (has(arguments, "axis") || has(arguments, "axis_y")))
        session_fail(session, WRONG_USAGE, NULL, "--axis and --axis-y take the place of both frames");
    Quat frame = take_frame(session, &arguments);
    Datum bodies = read_bodies(session, arguments);
    Datum a = datum_get(datum_at(bodies, 0), "result"), b = datum_get(datum_at(bodies, 1), "result");
    if (datum_is_nil(at)) at = datum_get(datum_is_nil(b) ? a : b, "position");
    if (!anchored && !spans) {
        datum_put(zone, &arguments, "anchor_a", anchor_on(zone, a, position_of(at)));
        datum_put(zone, &arguments, "anchor_b", anchor_on(zone, b, position_of(at)));
    }
    if (!framed && !spans) {
        datum_put(zone, &arguments, "frame_a", frame_on(zone, a, frame));
        datum_put(zone, &arguments, "frame_b", frame_on(zone, b, frame));
    }
    return session_call(session, method, arguments);
}

Datum joint_create_run(Session *session, Datum arguments) {
    return create(session, "joint.create", arguments);
}

Datum drive_create_run(Session *session, Datum arguments) {
    return create(session, "drive.create", arguments);
}

void joint_create_show(Session *session, Datum arguments, Datum result) {
    msgpack_zone *zone = session->zone;
    const char *says =
        zone_format(zone, "Made the %s %s between {a} and %s.", has(arguments, "type") ? "{type} joint" : "drive",
                    has(arguments, "name") ? "{name}, id {id}," : "{id}", has(arguments, "b") ? "{b}" : "the world");
    show_sentence(session, says, (Datum[]){result, arguments}, 2);
}

// The flags say what it is to do now, so they choose the mode, and a target is not left moving at an old velocity.
static Datum choose_mode(msgpack_zone *zone, Datum motor, Datum old_mode) {
    bool sprung = has(motor, "stiffness") || has(motor, "damping");
    if (has(motor, "target") && !has(motor, "velocity")) datum_put(zone, &motor, "velocity", datum_number(0));
    const char *mode = sprung || (has(motor, "target") && message_equals(&old_mode, "spring")) ? "spring"
                       : has(motor, "target")                                                  ? "position"
                       : has(motor, "velocity")                                                ? "velocity"
                                                                                               : NULL;
    if (mode && !has(motor, "mode")) datum_put(zone, &motor, "mode", datum_text(mode));
    return motor;
}

static Datum motor_of(msgpack_zone *zone, Datum joint, Datum axis) {
    return datum_get(datum_is_nil(axis) ? joint : datum_get(datum_get(joint, "axes"), datum_as_text(zone, axis)),
                     "motor");
}

Datum motor_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum target = datum_pair(zone, "joint", datum_take(zone, &arguments, "joint"));
    Datum axis = datum_take(zone, &arguments, "axis"), joint = session_call(session, "joint.get", target);
    Datum type = datum_get(joint, "type"), params = target;
    if (datum_is_nil(axis) && message_equals(&type, "generic"))
        session_fail(session, WRONG_USAGE, NULL, "a generic joint has no main axis, so it needs --axis");
    if (object_count(&arguments) == 0) return motor_of(zone, joint, axis);
    Datum motor = choose_mode(zone, arguments, datum_get(motor_of(zone, joint, axis), "mode"));
    if (datum_is_nil(axis))
        datum_put(zone, &params, "motor", motor);
    else
        datum_put(zone, &params, "axes", datum_pair(zone, datum_as_text(zone, axis), datum_pair(zone, "motor", motor)));
    session_call(session, "joint.set", params);
    // It may have broken since.
    return session_try(session, "joint.get", target, &joint) ? motor_of(zone, joint, axis) : motor;
}

// All are looked up first, so that a typo removes nothing.
static Datum remove_all(Session *session, const char *noun, Datum names) {
    msgpack_zone *zone = session->zone;
    Datum ids = DATUM_LIST, unused;
    for (uint32_t i = 0; i < datum_count(names); i++) {
        Datum found =
            session_call(session, zone_format(zone, "%s.get", noun), datum_pair(zone, noun, datum_at(names, i)));
        datum_append(zone, &ids, datum_get(found, "id"));
    }
    for (uint32_t i = 0; i < datum_count(ids); i++) {
        // One that is not found now was named twice, or has broken.
        if (!session_try(session, zone_format(zone, "%s.destroy", noun), datum_pair(zone, noun, datum_at(ids, i)),
                         &unused) &&
            strcmp(session->error.code, "not_found") != 0)
            session_give_up(session);
    }
    return datum_pair(zone, "removed", names);
}

Datum joint_rm_run(Session *session, Datum arguments) {
    return remove_all(session, "joint", datum_get(arguments, "joints"));
}

Datum drive_rm_run(Session *session, Datum arguments) {
    return remove_all(session, "drive", datum_get(arguments, "drives"));
}
