#include "daemon/service/clones/linkage.h"

// Returns whether it is free: that is, held by no joint but `cut` to the world or to a body that is not dynamic.
static bool gather(const World *world, BodyId first, JointId cut, BodyList *linkage) {
    Map seen = {0};
    bool is_free = true;
    linkage->count = 0;
    array_push(linkage, first);
    map_set(&seen, first, 0);
    for (uint32_t i = 0; i < linkage->count; i++) {
        BodyId body = linkage->items[i];
        for (JointId joint = 0; (joint = body_next_joint(world, body, joint));) {
            if (joint == cut || joint_type(world, joint) == JOINT_DRIVE) continue;
            JointDef def = joint_definition(world, joint);
            BodyId other = def.a == body ? def.b : def.a;
            bool moves = other && body_type(world, other) == BODY_DYNAMIC;
            is_free &= moves;
            if (!moves || map_get(&seen, other) != NONE) continue;
            map_set(&seen, other, 0);
            array_push(linkage, other);
        }
    }
    map_free(&seen);
    qsort(linkage->items, linkage->count, sizeof(BodyId), body_ids_rising);
    return is_free;
}

void linkage_whole(const World *world, BodyId body, BodyList *linkage) {
    gather(world, body, 0, linkage);
}

static bool gather_side(const World *world, JointId joint, BodyId side, BodyId across, BodyList *linkage) {
    return side && body_type(world, side) == BODY_DYNAMIC && gather(world, side, joint, linkage) &&
           !linkage_has(linkage, across);
}

bool linkage_beyond(const World *world, JointId joint, BodyList *linkage, bool *is_side_a) {
    JointDef def = joint_definition(world, joint);
    *is_side_a = !gather_side(world, joint, def.b, def.a, linkage);
    return !*is_side_a || gather_side(world, joint, def.a, def.b, linkage);
}

bool linkage_has(const BodyList *linkage, BodyId body) {
    return bsearch(&body, linkage->items, linkage->count, sizeof body, body_ids_rising) != NULL;
}

static bool is_at_liberty(const World *world, BodyId body) {
    return body_exists(world, body) && !body_is_follower(world, body);
}

static Vec3 velocity_at(Twist twist, Position point) {
    return vec_add(twist.linear, vec_cross(twist.angular, position_sub(point, twist.point)));
}

void linkage_carry(Realm *realm, const BodyList *linkage, Placement from, Placement to, BodyId base) {
    World *world = realm->world;
    Twist ground = {from.position, {0, 0, 0}, {0, 0, 0}};
    if (body_exists(world, base))
        ground = (Twist){from.position, body_velocity_at(world, base, from.position),
                         body_state(world, base).angular_velocity};
    Quat turn = quat_multiply(to.rotation, quat_inverse(from.rotation));
    for (uint32_t i = 0; i < linkage->count; i++) {
        BodyId body = linkage->items[i];
        if (!is_at_liberty(world, body)) continue;
        BodyState old = body_state(world, body);
        Vec3 own_velocity = vec_sub(old.velocity, velocity_at(ground, body_centre_of_mass(world, body)));
        Vec3 own_spin = vec_sub(old.angular_velocity, ground.angular);
        Placement place = placement_compose(to, placement_within(from, (Placement){old.position, old.rotation}));
        realm_teleport(realm, body, place.position, place.rotation, true);
        if (body_type(world, body) == BODY_STATIC) continue;
        body_set_velocity(
            world, body,
            vec_add(velocity_at(ground, body_centre_of_mass(world, body)), quat_rotate(turn, own_velocity)),
            vec_add(ground.angular, quat_rotate(turn, own_spin)));
    }
}

void linkage_push(World *world, const BodyList *linkage, Twist twist, BodyId except) {
    for (uint32_t i = 0; i < linkage->count; i++) {
        BodyId body = linkage->items[i];
        if (body == except || !is_at_liberty(world, body) || body_type(world, body) == BODY_STATIC) continue;
        BodyState old = body_state(world, body);
        body_set_velocity(world, body, vec_add(old.velocity, velocity_at(twist, body_centre_of_mass(world, body))),
                          vec_add(old.angular_velocity, twist.angular));
    }
}
