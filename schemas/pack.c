#include "schemas/pack.h"

#include <stdio.h>

void pack_text(msgpack_packer *out, Text text) {
    msgpack_pack_str(out, text.size);
    msgpack_pack_str_body(out, text.data, text.size);
}

void pack_string(msgpack_packer *out, const char *string) {
    pack_text(out, text_of(string));
}

void pack_floats(msgpack_packer *out, const float *numbers, uint32_t count) {
    msgpack_pack_array(out, count);
    for (uint32_t i = 0; i < count; i++) msgpack_pack_float(out, numbers[i]);
}

void pack_refusal(msgpack_packer *out, const Refusal *refusal) {
    bool has_field = refusal->field[0] != '\0';
    char message[sizeof refusal->field + sizeof refusal->message + 2];
    snprintf(message, sizeof message, "%s%s%s", refusal->field, has_field ? ": " : "", refusal->message);
    msgpack_pack_map(out, 2 + has_field);
    put_string(out, "code", refusal_code_name(refusal->code));
    put_string(out, "message", message);
    if (has_field) put_string(out, "field", refusal->field);
}

void put_nil(msgpack_packer *out, const char *key) {
    pack_string(out, key);
    msgpack_pack_nil(out);
}

void put_flag(msgpack_packer *out, const char *key, bool flag) {
    pack_string(out, key);
    if (flag)
        msgpack_pack_true(out);
    else
        msgpack_pack_false(out);
}

void put_integer(msgpack_packer *out, const char *key, uint64_t integer) {
    pack_string(out, key);
    msgpack_pack_uint64(out, integer);
}

void put_number(msgpack_packer *out, const char *key, double number) {
    pack_string(out, key);
    msgpack_pack_double(out, number);
}

void put_float(msgpack_packer *out, const char *key, float number) {
    pack_string(out, key);
    msgpack_pack_float(out, number);
}

void put_floats(msgpack_packer *out, const char *key, const float *numbers, uint32_t count) {
    pack_string(out, key);
    pack_floats(out, numbers, count);
}

void put_numbers(msgpack_packer *out, const char *key, const double *numbers, uint32_t count) {
    put_list(out, key, count);
    for (uint32_t i = 0; i < count; i++) msgpack_pack_double(out, numbers[i]);
}

void put_text(msgpack_packer *out, const char *key, Text text) {
    pack_string(out, key);
    if (text.data)
        pack_text(out, text);
    else
        msgpack_pack_nil(out);
}

void put_string(msgpack_packer *out, const char *key, const char *string) {
    put_text(out, key, string ? text_of(string) : (Text){0});
}

void put_id(msgpack_packer *out, const char *key, uint64_t id) {
    if (id)
        put_integer(out, key, id);
    else
        put_nil(out, key);
}

void put_list(msgpack_packer *out, const char *key, uint32_t count) {
    pack_string(out, key);
    msgpack_pack_array(out, count);
}

void put_map(msgpack_packer *out, const char *key, uint32_t count) {
    pack_string(out, key);
    msgpack_pack_map(out, count);
}
