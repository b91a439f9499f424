// The sentences of an explanation, and what they call things.
#pragma once

#include "daemon/service/realm/realm.h"

// A zeroed Wording is empty. It holds several of the longest labels.
typedef struct {
    char string[1024];
} Wording;

__attribute__((format(printf, 2, 3))) void wording_add(Wording *wording, const char *format, ...);

typedef struct {
    char string[sizeof(Escaped) + 32];
} Label;

// "crate", "body 12" or, for a stand-in, "the parent's ground". An id of 0 is "the world".
Label label_of_body(const Realm *realm, BodyId id);
// "the joint hook", or "drive 3".
Label label_of_joint(const Realm *realm, JointId id);
// "1.5 m", or "2.25 mm": three digits, and no exponent for what is likely.
Label label_of_amount(double amount, const char *unit);

// Two entries of a map: `other`, which may be 0, and `in_parent`.
void put_other(msgpack_packer *out, const Realm *realm, BodyId other);
