#include "daemon/service/values.h"

#include "schemas/decode.h"

Value value_item(const Value *list, const SchemaType *type, uint32_t index) {
    Value item;
    Refusal never;
    decode_leaf(type, &list->object->via.array.ptr[index], &item, &never);
    return item;
}

uint32_t value_choices(const Value *list, const SchemaType *choice) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < object_count(list->object); i++) bits |= 1U << value_item(list, choice, i).integer;
    return bits;
}

void put_chosen(msgpack_packer *out, const char *key, const SchemaType *choice, uint32_t bits) {
    put_list(out, key, (uint32_t)__builtin_popcount(bits));
    for (; bits; bits &= bits - 1) pack_string(out, choice->choices[__builtin_ctz(bits)]);
}

bool value_vectors(const Value *list, Vec3 *vectors, uint32_t count, const char *field, const char *shape,
                   Refusal *refusal) {
    static const SchemaType vector = {.kind = KIND_VECTOR};
    if (object_count(list->object) != count)
        return refuse(refusal, REFUSED_INVALID, field, "must be %s, not a list of %u", shape,
                      object_count(list->object));
    for (uint32_t i = 0; i < count; i++) {
        Value item = value_item(list, &vector, i);
        vectors[i] = value_vec(&item);
    }
    return true;
}

bool value_region(const Value *list, Bounds *region, Refusal *refusal) {
    Vec3 corners[2];
    if (!value_vectors(list, corners, 2, "region", "two corners, [[x, y, z], [x, y, z]]", refusal)) return false;
    if (!vec_is_zero(vec_sub(vec_min(corners[0], corners[1]), corners[0])))
        return refuse(refusal, REFUSED_INVALID, "region", "the first corner must be below the second along each axis");
    *region = (Bounds){corners[0], corners[1]};
    return true;
}
