#include "daemon/service/replica/bytes.h"

#include "daemon/base/memory.h"

#define OUT_OF_RANGE "a number is out of range"

void bytes_require(Bytes *bytes, bool condition, const char *fault) {
    if (!condition && !bytes->fault) bytes->fault = fault;
}

const void *bytes_block(Bytes *bytes, const void *block, size_t size) {
    if (bytes->out) {
        if (size > 0 && msgpack_sbuffer_write(bytes->out, block, size) != 0) memory_run_out(size, 1);
        return block;
    }
    bytes_require(bytes, size <= (size_t)(bytes->end - bytes->next), "it ends too soon");
    if (bytes->fault) return NULL;
    bytes->next += size;
    return bytes->next - size;
}

void bytes_raw(Bytes *bytes, void *value, size_t size) {
    if (!bytes->out) memset(value, 0, size);
    const void *block = bytes_block(bytes, value, size);
    if (block && !bytes->out) memcpy(value, block, size);
}

void bytes_text(Bytes *bytes, Text *text, uint32_t longest) {
    bytes_u32(bytes, &text->size, longest);
    text->data = bytes_block(bytes, text->data, text->size);
    if (!text->data) text->size = 0;
}

void bytes_u64(Bytes *bytes, uint64_t *value, uint64_t most) {
    uint8_t digits[10];
    size_t count = 0;
    if (bytes->out) {
        uint64_t rest = *value;
        for (; rest > 0x7f; rest >>= 7) digits[count++] = (uint8_t)(rest | 0x80);
        digits[count++] = (uint8_t)rest;
        bytes_block(bytes, digits, count);
        return;
    }
    *value = 0;
    do {
        bytes_raw(bytes, &digits[count], 1);
        *value |= (uint64_t)(digits[count] & 0x7f) << 7 * count;
    } while (digits[count++] > 0x7f && count < sizeof digits);
    bytes_require(bytes, digits[count - 1] <= 0x7f && *value <= most, OUT_OF_RANGE);
    if (bytes->fault) *value = 0;
}

void bytes_u32(Bytes *bytes, uint32_t *value, uint32_t most) {
    uint64_t wide = *value;
    bytes_u64(bytes, &wide, most);
    *value = (uint32_t)wide;
}

// 0, -1, 1, -2 and so on count up from 0.
void bytes_signed(Bytes *bytes, int64_t *value, int64_t reach) {
    int64_t clamped = *value < -reach ? -reach : *value > reach ? reach : *value;
    uint64_t folded = (uint64_t)(clamped < 0 ? -2 * clamped - 1 : 2 * clamped);
    bytes_u64(bytes, &folded, 2 * (uint64_t)reach);
    *value = folded % 2 ? -(int64_t)(folded / 2) - 1 : (int64_t)(folded / 2);
}

void bytes_flags(Bytes *bytes, bool *const *flags) {
    uint32_t count = 0;
    uint8_t bits = 0;
    for (; flags[count]; count++) bits |= (uint8_t)(*flags[count] << count);
    bytes_raw(bytes, &bits, 1);
    bytes_require(bytes, bits >> count == 0, "a flag is unknown");
    for (uint32_t i = 0; i < count; i++) *flags[i] = bits >> i & 1;
}

void bytes_double(Bytes *bytes, double *value, double reach) {
    *value = fmin(fmax(*value, -reach), reach);
    bytes_raw(bytes, value, sizeof *value);
    bytes_require(bytes, fabs(*value) <= reach, OUT_OF_RANGE);
}

void bytes_float(Bytes *bytes, float *value, float low, float high) {
    *value = float_clamp(*value, low, high);
    bytes_raw(bytes, value, sizeof *value);
    bytes_require(bytes, *value >= low && *value <= high, OUT_OF_RANGE);
}

void bytes_vec(Bytes *bytes, Vec3 *value, float reach) {
    bytes_float(bytes, &value->x, -reach, reach);
    bytes_float(bytes, &value->y, -reach, reach);
    bytes_float(bytes, &value->z, -reach, reach);
}

void bytes_rotation(Bytes *bytes, Quat *value) {
    bytes_raw(bytes, value, sizeof *value);
    float square = value->x * value->x + value->y * value->y + value->z * value->z + value->w * value->w;
    if (!bytes->out) bytes_require(bytes, fabsf(square - 1) < 1e-4F, "a rotation is not of unit length");
}
