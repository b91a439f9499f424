#include "tests/rigs/yard.h"

#include "daemon/base/memory.h"
#include "tests/worlds/terrain.h"

Yard yard_create(float gravity, bool sleep) {
    WorldSettings settings = world_default_settings();
    settings.gravity.y = -gravity;
    settings.sleep = sleep;
    Yard yard = {.pool = pool_create(1), .world = world_create(&settings)};
    yard.stepper = stepper_create(yard.pool, simd_best());
    return yard;
}

Yard yard_with_floor(void) {
    Yard yard = yard_create(9.81F, true);
    yard_box(&yard, (Vec3){50, 1, 50}, (Position){0, -1, 0});
    return yard;
}

void yard_destroy(Yard *yard) {
    for (uint32_t i = 0; i < yard->ragdolls.count; i++) {
        ragdoll_free(yard->ragdolls.items[i]);
        free(yard->ragdolls.items[i]);
    }
    array_free(&yard->ragdolls);
    world_destroy(yard->world);
    stepper_destroy(yard->stepper);
    pool_destroy(yard->pool);
}

void yard_step(Yard *yard, int ticks) {
    for (; ticks > 0; ticks--) {
        for (uint32_t i = 0; i < yard->ragdolls.count; i++) ragdoll_advance(yard->world, yard->ragdolls.items[i]);
        world_step(yard->world, yard->stepper);
    }
}

BodyId yard_add(Yard *yard, BodyType type, Shape *shape, Position position, Quat rotation) {
    ColliderDef collider = collider_default_def(shape);
    BodyDef def = body_default_def();
    def.type = type;
    def.position = position;
    def.rotation = rotation;
    def.colliders = &collider;
    def.collider_count = 1;
    BodyId id = body_create(yard->world, &def);
    shape_release(shape);
    return id;
}

BodyId yard_box(Yard *yard, Vec3 half_extents, Position position) {
    return yard_add(yard, BODY_STATIC, shape_box(half_extents), position, QUAT_IDENTITY);
}

void yard_terrain(Yard *yard, ShapeType type, uint32_t cells, float (*height)(float x, float z)) {
    double half = cells / 4.0;
    yard_add(yard, BODY_STATIC, terrain_shape(type, cells, height), (Position){-half, 0, -half}, QUAT_IDENTITY);
}

Ragdoll *yard_ragdoll(Yard *yard, const BoneDef *bones, uint32_t count, Placement place, RagdollMode mode) {
    Ragdoll *ragdoll = memory_allocate(1, sizeof *ragdoll);
    *ragdoll = ragdoll_create(yard->world, &(RagdollDef){.bones = bones, .bone_count = count, .place = place});
    ragdoll_set_mode(yard->world, ragdoll, mode);
    array_push(&yard->ragdolls, ragdoll);
    return ragdoll;
}

Ragdoll *yard_human(Yard *yard, Position position, Quat rotation, RagdollMode mode) {
    Human human;
    human_init(&human);
    Ragdoll *ragdoll = yard_ragdoll(yard, human.bones, HUMAN_BONES, (Placement){position, rotation}, mode);
    human_free(&human);
    return ragdoll;
}

BodyState bone_state(const Yard *yard, const Ragdoll *ragdoll, uint32_t bone) {
    return body_state(yard->world, ragdoll->bones.items[bone].body);
}

float fastest_bone(const Yard *yard, const Ragdoll *ragdoll) {
    float fastest = 0;
    for (uint32_t i = 0; i < ragdoll->bones.count; i++)
        fastest = fmaxf(fastest, vec_length(bone_state(yard, ragdoll, i).velocity));
    return fastest;
}

float widest_gap(const Yard *yard, const Ragdoll *ragdoll) {
    float widest = 0;
    for (uint32_t i = 1; i < ragdoll->bones.count; i++) {
        JointState joint = joint_state(yard->world, ragdoll->bones.items[i].joint);
        widest = fmaxf(widest, vec_length(position_sub(joint.anchor_a, joint.anchor_b)));
    }
    return widest;
}

float furthest_past_a_limit(const Yard *yard, const Ragdoll *ragdoll) {
    float furthest = 0;
    for (uint32_t i = 1; i < ragdoll->bones.count; i++) {
        JointDef def = joint_definition(yard->world, ragdoll->bones.items[i].joint);
        JointState state = joint_state(yard->world, ragdoll->bones.items[i].joint);
        furthest = fmaxf(furthest, state.swing - def.swing_limit[0]);
        for (int axis = TURN_X; axis <= TURN_Z; axis++) {
            float angle = state.axes[axis].position;
            furthest = fmaxf(furthest, fmaxf(def.axes[axis].low - angle, angle - def.axes[axis].high));
        }
    }
    return furthest;
}

Quat turn_about(float x, float y, float z) {
    return quat_from_turn((Vec3){x, y, z});
}

Quat random_rotation(Random *random) {
    float parts[4];
    for (int i = 0; i < 4; i++) parts[i] = random_between(random, -1, 1);
    return quat_normalize((Quat){parts[0], parts[1], parts[2], parts[3]});
}

RagdollPose bend_one(BoneTarget targets[HUMAN_BONES], uint32_t bone, Quat rotation) {
    for (uint32_t i = 0; i < HUMAN_BONES; i++)
        targets[i] = (BoneTarget){.place.rotation = rotation, .has_rotation = i == bone};
    return (RagdollPose){.space = SPACE_PARENT, .bones = targets};
}

void move_model(Ragdoll *ragdoll, Position position, double seconds) {
    ragdoll_pose(ragdoll,
                 &(RagdollPose){.model = {.place.position = position, .has_position = true}, .seconds = seconds});
}
