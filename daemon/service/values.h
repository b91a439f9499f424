// Between decoded params, the engine's types, and replies.
#pragma once

#include "daemon/physics/physics.h"
#include "schemas/pack.h"
#include "schemas/params.h"

_Static_assert((int)TYPE_STATIC == BODY_STATIC && (int)TYPE_DYNAMIC == BODY_DYNAMIC, "the choices are BodyType");
_Static_assert((int)TYPE_CAPSULE == SHAPE_CAPSULE && (int)TYPE_MESH == SHAPE_MESH, "the choices are ShapeType");
_Static_assert((int)TYPE_BALL == JOINT_BALL && (int)TYPE_CONE_TWIST == JOINT_CONE_TWIST, "the choices are JointType");
_Static_assert((int)RULE_SENSOR == TAG_SENSOR && (int)RULE_IGNORE == TAG_IGNORE, "the choices are TagRule");
_Static_assert((int)THEN_REMOVE == EXPIRY_REMOVE && (int)THEN_FREEZE == EXPIRY_FREEZE, "the choices are Expiry");

// Of a list of choices: a bit for each that is in it. Locks and channels are in the order of the engine's bits.
uint32_t value_choices(const Value *list, const SchemaType *choice);
void put_chosen(msgpack_packer *out, const char *key, const SchemaType *choice, uint32_t bits);

// Reads a list of vectors, or refuses one that has not just `count` of them. `shape` says what it should look like.
bool value_vectors(const Value *list, Vec3 *vectors, uint32_t count, const char *field, const char *shape,
                   Refusal *refusal);

// One item of a list that has been checked.
Value value_item(const Value *list, const SchemaType *type, uint32_t index);

// Reads the two corners of a `region`.
bool value_region(const Value *list, Bounds *region, Refusal *refusal);

// These two leave the field as it is unless the value was given.
static inline void change_float(float *field, const Value *value) {
    if (value->given) *field = (float)value->number;
}

static inline void change_flag(bool *field, const Value *value) {
    if (value->given) *field = value->flag;
}

static inline Vec3 value_vec(const Value *value) {
    return (Vec3){(float)value->numbers[0], (float)value->numbers[1], (float)value->numbers[2]};
}

static inline Position value_position(const Value *value) {
    return (Position){value->numbers[0], value->numbers[1], value->numbers[2]};
}

static inline Quat value_quat(const Value *value) {
    const double *numbers = value->numbers;
    return (Quat){(float)numbers[0], (float)numbers[1], (float)numbers[2], (float)numbers[3]};
}

static inline void put_float_if(msgpack_packer *out, const char *key, bool present, float number) {
    if (present)
        put_float(out, key, number);
    else
        put_nil(out, key);
}

static inline void put_integer_if(msgpack_packer *out, const char *key, bool present, uint64_t integer) {
    if (present)
        put_integer(out, key, integer);
    else
        put_nil(out, key);
}

static inline void pack_vec(msgpack_packer *out, Vec3 v) {
    pack_floats(out, (float[]){v.x, v.y, v.z}, 3);
}

static inline void put_vec(msgpack_packer *out, const char *key, Vec3 v) {
    put_floats(out, key, (float[]){v.x, v.y, v.z}, 3);
}

static inline void put_vec_if(msgpack_packer *out, const char *key, bool present, Vec3 v) {
    if (present)
        put_vec(out, key, v);
    else
        put_nil(out, key);
}

static inline void pack_position(msgpack_packer *out, Position p) {
    msgpack_pack_array(out, 3);
    msgpack_pack_double(out, p.x);
    msgpack_pack_double(out, p.y);
    msgpack_pack_double(out, p.z);
}

static inline void put_position(msgpack_packer *out, const char *key, Position p) {
    put_numbers(out, key, (double[]){p.x, p.y, p.z}, 3);
}

static inline void put_quat(msgpack_packer *out, const char *key, Quat q) {
    put_floats(out, key, (float[]){q.x, q.y, q.z, q.w}, 4);
}
