#include "schemas/decode.h"
#include "schemas/packed.h"

#include <math.h>
#include <stdio.h>

// Directions and rotations may have any length that a float could hold with room to spare.
static const SchemaType any_length = {KIND_NUMBER, .low = -1e30, .high = 1e30};

bool decode_mismatch(const char *wanted, const msgpack_object *value, Refusal *refusal) {
    const char *sort = "a number";
    switch (value->type) {
    case MSGPACK_OBJECT_NIL: sort = "nil"; break;
    case MSGPACK_OBJECT_BOOLEAN: sort = value->via.boolean ? "true" : "false"; break;
    case MSGPACK_OBJECT_STR: sort = "text"; break;
    case MSGPACK_OBJECT_BIN: sort = "bytes"; break;
    case MSGPACK_OBJECT_MAP: sort = "a map"; break;
    case MSGPACK_OBJECT_EXT: sort = "an extension value"; break;
    case MSGPACK_OBJECT_ARRAY:
        return refuse(refusal, REFUSED_INVALID, NULL, "must be %s, not a list of %u", wanted, value->via.array.size);
    default: break;
    }
    return refuse(refusal, REFUSED_INVALID, NULL, "must be %s, not %s", wanted, sort);
}

bool decode_in_range(const SchemaType *type, double number, Refusal *refusal) {
    if (!isfinite(number)) return refuse(refusal, REFUSED_INVALID, NULL, "must be finite, not %g", number);
    if ((number >= type->low && number <= type->high) || (type->low == 0 && type->high == 0)) return true;
    // A bound that was sent as a float32 may have been rounded outwards.
    if ((float)number == (float)type->low || (float)number == (float)type->high) {
        if (type->kind != KIND_INTEGER && number == (float)number) return true;
    }
    if (type->low == type->high) return refuse(refusal, REFUSED_INVALID, NULL, "must be %g, not %g", type->low, number);
    return refuse(refusal, REFUSED_INVALID, NULL, "must be from %.8g to %.8g%s%s, not %.10g", type->low, type->high,
                  type->unit ? " " : "", type->unit ? type->unit : "", number);
}

bool decode_number(const SchemaType *type, const msgpack_object *value, double *number, Refusal *refusal) {
    switch (value->type) {
    case MSGPACK_OBJECT_POSITIVE_INTEGER: *number = (double)value->via.u64; break;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: *number = (double)value->via.i64; break;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: *number = value->via.f64; break;
    default: return decode_mismatch("a number", value, refusal);
    }
    return (*number >= type->low && *number <= type->high && isfinite(*number)) ||
           decode_in_range(type, *number, refusal);
}

bool decode_integer(const SchemaType *type, const msgpack_object *value, uint64_t *integer, Refusal *refusal) {
    double number = 0;
    if (!decode_number(type, value, &number, refusal)) return false;
    // Some languages have only floats.
    bool exact = value->type == MSGPACK_OBJECT_POSITIVE_INTEGER;
    if (!exact && (number < 0 || number > 0x1p53 || number != floor(number)))
        return refuse(refusal, REFUSED_INVALID, NULL, "must be a whole number from 0 up, not %.10g", number);
    *integer = exact ? value->via.u64 : (uint64_t)number;
    return true;
}

bool decode_name(const msgpack_object *value, Text *name, Refusal *refusal) {
    if (!object_is_text(value)) return decode_mismatch("a name", value, refusal);
    *name = object_text(value);
    if (name->size == 0 || name->size > MAX_NAME_SIZE)
        return refuse(refusal, REFUSED_INVALID, NULL, "a name has 1 to %d bytes, not %u", MAX_NAME_SIZE, name->size);
    return name_is_printable(*name) ||
           refuse(refusal, REFUSED_INVALID, NULL, "a name is UTF-8 without control characters, unlike \"%s\"",
                  name_escape(*name).string);
}

static bool decode_choice(const SchemaType *type, const msgpack_object *value, uint64_t *index, Refusal *refusal) {
    Text text = object_is_text(value) ? object_text(value) : (Text){0};
    for (*index = 0; type->choices[*index]; ++*index)
        if (text_equal(text, text_of(type->choices[*index]))) return true;

    char wanted[160] = "";
    Nearest nearest = nearest_begin(text);
    for (const char *const *choice = type->choices; *choice; choice++) {
        size_t length = strlen(wanted);
        snprintf(wanted + length, sizeof wanted - length, "%s%s", !length ? "" : choice[1] ? ", " : " or ", *choice);
        nearest_offer(&nearest, text_of(*choice));
    }
    if (!object_is_text(value)) return decode_mismatch(wanted, value, refusal);
    return refuse(refusal, REFUSED_INVALID, NULL, "must be %s, not \"%s\"%s", wanted, name_escape(text).string,
                  nearest_suggestion(&nearest).string);
}

static bool decode_reference(const msgpack_object *value, Reference *reference, Refusal *refusal) {
    static const SchemaType id = {KIND_INTEGER, .high = 0x1p53};
    *reference = (Reference){0};
    switch (value->type) {
    case MSGPACK_OBJECT_STR:
    case MSGPACK_OBJECT_BIN: return decode_name(value, &reference->name, refusal);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: return decode_integer(&id, value, &reference->id, refusal);
    default: return decode_mismatch("a name or an id", value, refusal);
    }
}

Reference object_reference(const msgpack_object *object) {
    Reference reference;
    Refusal never;
    decode_reference(object, &reference, &never);
    return reference;
}

static bool decode_numbers(const SchemaType *range, const msgpack_object *value, uint32_t count, double *numbers,
                           Refusal *refusal) {
    const char *two = range->kind == KIND_PAIR ? "a list of 2" : "[low, high]";
    if (range->or_number && value->type != MSGPACK_OBJECT_ARRAY) {
        if (!decode_number(range, value, numbers, refusal)) return false;
        for (uint32_t i = 1; i < count; i++) numbers[i] = numbers[0];
        return true;
    }
    if (value->type != MSGPACK_OBJECT_ARRAY || value->via.array.size != count)
        return decode_mismatch(count == 2 ? two : count == 3 ? "[x, y, z]" : "[x, y, z, w]", value, refusal);
    for (uint32_t i = 0; i < count; i++)
        if (!decode_number(range, &value->via.array.ptr[i], &numbers[i], refusal)) return false;
    return true;
}

static bool decode_freedom(const msgpack_object *value, double *interval, Refusal *refusal) {
    Text word = object_text(value);
    bool is_free = text_equal(word, text_of("free"));
    interval[1] = is_free ? INFINITY : 0;
    interval[0] = 0 - interval[1];
    return is_free || text_equal(word, text_of("locked")) ||
           refuse(refusal, REFUSED_INVALID, NULL, "must be [low, high], free or locked, not \"%s\"",
                  name_escape(word).string);
}

// Scaling by the largest part first keeps tiny lengths from underflowing. Returns false if all are zero.
static bool normalize(double *numbers, uint32_t count) {
    double largest = 0, squared = 0;
    for (uint32_t i = 0; i < count; i++) largest = fabs(numbers[i]) > largest ? fabs(numbers[i]) : largest;
    if (largest == 0) return false;
    for (uint32_t i = 0; i < count; i++) {
        numbers[i] /= largest;
        squared += numbers[i] * numbers[i];
    }
    for (uint32_t i = 0; i < count; i++) numbers[i] /= sqrt(squared);
    return true;
}

// User data goes back out to every reader, so it holds only what any of them can decode.
static bool check_user_data(const msgpack_object *value, uint32_t depth, size_t *size, Refusal *refusal) {
    static const SchemaType finite = {.kind = KIND_NUMBER};
    *size += object_is_text(value) ? 1 + object_text(value).size : 1;
    if (*size > MAX_USER_DATA_SIZE || depth > MAX_USER_DATA_DEPTH)
        return refuse(refusal, REFUSED_LIMIT, NULL, "may have at most %d bytes and values, and %d levels",
                      MAX_USER_DATA_SIZE, MAX_USER_DATA_DEPTH);
    switch (value->type) {
    case MSGPACK_OBJECT_EXT: return decode_mismatch("plain data", value, refusal);
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: return decode_in_range(&finite, value->via.f64, refusal);
    case MSGPACK_OBJECT_STR:
        return utf8_is_valid(object_text(value)) || refuse(refusal, REFUSED_INVALID, NULL, "its text must be UTF-8");
    case MSGPACK_OBJECT_ARRAY:
        for (uint32_t i = 0; i < value->via.array.size; i++)
            if (!check_user_data(&value->via.array.ptr[i], depth + 1, size, refusal)) return false;
        return true;
    case MSGPACK_OBJECT_MAP:
        for (uint32_t i = 0; i < value->via.map.size; i++) {
            const msgpack_object_kv *entry = &value->via.map.ptr[i];
            if (entry->key.type != MSGPACK_OBJECT_STR)
                return refuse(refusal, REFUSED_INVALID, NULL, "its maps' keys must be text");
            if (!check_user_data(&entry->key, depth + 1, size, refusal)) return false;
            if (!check_user_data(&entry->val, depth + 1, size, refusal)) return false;
        }
        return true;
    default: return true;
    }
}

bool decode_leaf(const SchemaType *type, const msgpack_object *value, Value *out, Refusal *refusal) {
    switch (type->kind) {
    case KIND_BOOLEAN:
        if (value->type != MSGPACK_OBJECT_BOOLEAN) return decode_mismatch("true or false", value, refusal);
        out->flag = value->via.boolean;
        return true;
    case KIND_INTEGER: return decode_integer(type, value, &out->integer, refusal);
    case KIND_NUMBER: return decode_number(type, value, &out->number, refusal);
    case KIND_NAME: return decode_name(value, &out->text, refusal);
    case KIND_TEXT:
        if (!object_is_text(value)) return decode_mismatch("text", value, refusal);
        out->text = object_text(value);
        return true;
    case KIND_CHOICE: return decode_choice(type, value, &out->integer, refusal);
    case KIND_REFERENCE: return decode_reference(value, &out->reference, refusal);
    case KIND_VECTOR: return decode_numbers(type, value, 3, out->numbers, refusal);
    case KIND_DIRECTION:
        if (!decode_numbers(&any_length, value, 3, out->numbers, refusal)) return false;
        normalize(out->numbers, 3);
        return true;
    case KIND_ROTATION:
        if (!decode_numbers(&any_length, value, 4, out->numbers, refusal)) return false;
        return normalize(out->numbers, 4) ||
               refuse(refusal, REFUSED_INVALID, NULL, "must not be all zeros; [0, 0, 0, 1] is no turn");
    case KIND_INTERVAL:
        if (type->or_free && object_is_text(value)) return decode_freedom(value, out->numbers, refusal);
        if (!decode_numbers(type, value, 2, out->numbers, refusal)) return false;
        return out->numbers[0] <= out->numbers[1] ||
               refuse(refusal, REFUSED_INVALID, NULL, "must be [low, high], but %g is above %g", out->numbers[0],
                      out->numbers[1]);
    case KIND_PAIR: return decode_numbers(type, value, 2, out->numbers, refusal);
    case KIND_POINTS:
    case KIND_INDICES:
    case KIND_FLOATS:
    case KIND_BYTES: out->object = value; return packed_check(type, value, refusal);
    case KIND_USER_DATA: out->object = value; return check_user_data(value, 0, &(size_t){0}, refusal);
    default: out->object = value; return true;
    }
}
