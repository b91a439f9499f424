#include "daemon/service/diagnosis/bearing.h"

#include "daemon/physics/api/touch.h"

// Of its touches, and of its joints.
enum { MOST_WEIGHED = 128 };

// A motor that gives this share of its greatest force has no more.
#define STALLED 0.99F

// Lifts that differ by under this share of the forces are alike.
#define ALIKE 1e-3F

static bool bears_more(const Bearer *offer, const Bearer *best) {
    if (!offer->found || !best->found) return offer->found;
    bool alike = fabsf(offer->lift - best->lift) < ALIKE * (offer->force + best->force) || offer->lift == best->lift;
    return alike ? offer->force > best->force : offer->lift > best->lift;
}

static Bearer best_contact(const World *world, BodyId id, Vec3 down) {
    Touch touches[MOST_WEIGHED];
    uint32_t count = body_touches(world, id, touches, MOST_WEIGHED);
    Bearer best = {0};
    for (uint32_t i = 0; i < count && i < MOST_WEIGHED; i++) {
        float force = touches[i].impulse * world_settings(world)->tick_rate, slope = vec_dot(touches[i].normal, down);
        // One that has had no tick bears nothing yet, but is in the way.
        Bearer offer = {force > 0 || slope > 0, touches[i].b, .force = force, .lift = force * slope};
        if (bears_more(&offer, &best)) best = offer;
    }
    return best;
}

static Bearer best_joint(const World *world, BodyId id, Vec3 down) {
    bool asleep = body_state(world, id).asleep;
    Bearer best = {0};
    JointId joint = 0;
    for (int i = 0; i < MOST_WEIGHED && (joint = body_next_joint(world, id, joint)) != 0; i++) {
        JointDef def = joint_definition(world, joint);
        JointLoad load = joint_load(world, joint);
        BodyId other = def.b == id ? def.a : def.b;
        if (other && body_state(world, other).disabled) continue;
        float force = float_max(vec_length(load.force), vec_length(load.torque));
        Bearer offer = {force > 0 || asleep, other, joint, force,
                        .lift = vec_dot(load.force, down) * (def.b == id ? -1.0F : 1)};
        if (bears_more(&offer, &best)) best = offer;
    }
    return best;
}

static Bearer best_attachment(const World *world, BodyId id, Vec3 down) {
    Vec3 force;
    BodyId soft = soft_strongest_on(world, id, &force);
    return (Bearer){soft != 0, soft, .force = vec_length(force), .lift = -vec_dot(force, down), .attached = true};
}

Bearers bearers_of(const World *world, BodyId id, Vec3 pull) {
    Vec3 down = vec_normalize(pull);
    Bearer contact = best_contact(world, id, down), joint = best_joint(world, id, down);
    Bearer attachment = best_attachment(world, id, down);
    if (bears_more(&attachment, &joint)) joint = attachment;
    return bears_more(&joint, &contact) ? (Bearers){joint, contact} : (Bearers){contact, joint};
}

static void describe_axes(const World *world, JointId id, Wording *words) {
    JointDef def = joint_definition(world, id);
    JointState state = joint_state(world, id);
    bool at_limit = state.at_swing_limit;
    for (int i = 0; i < JOINT_AXES; i++) at_limit |= state.axes[i].at_limit != 0;
    if (at_limit) wording_add(words, " It is at a limit.");
    for (int i = 0; i < JOINT_AXES; i++) {
        const Motor *motor = &def.axes[i].motor;
        if (motor->mode == MOTOR_OFF || fabsf(state.axes[i].motor_force) < STALLED * motor->max_force) continue;
        wording_add(words, " Its motor has stalled at its greatest effort, %s.",
                    label_of_amount(motor->max_force, i < SLIDE_X ? "N·m" : "N").string);
        return;
    }
}

void bearer_describe(const Bearer *bearer, const Realm *realm, Wording *words) {
    Label other = label_of_body(realm, bearer->other);
    if (bearer->attached) {
        wording_add(words, "is attached to %s, which bears %s.", other.string,
                    label_of_amount(bearer->force, "N").string);
        return;
    }
    if (!bearer->joint) {
        wording_add(words, "rests %s %s", bearer->lift >= bearer->force / 2 ? "on" : "against", other.string);
        if (bearer->force > 0) wording_add(words, ", which bears %s", label_of_amount(bearer->force, "N").string);
        wording_add(words, ".");
        return;
    }
    float force = vec_length(joint_load(realm->world, bearer->joint).force);
    wording_add(words, "is held to %s by %s", other.string, label_of_joint(realm, bearer->joint).string);
    if (force > 0) wording_add(words, ", which bears %s", label_of_amount(force, "N").string);
    wording_add(words, ".");
    describe_axes(realm->world, bearer->joint, words);
}
