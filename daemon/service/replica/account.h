// An account is an event or a touch as clients are told of it: with user ids, rigs and names, and with a stand-in given
// as its original. It holds copies, so it stays true whatever becomes of the bodies.
#pragma once

#include "daemon/physics/physics.h"
#include "schemas/event_ring.h"
#include "schemas/schema.h"

struct Realm;

typedef struct {
    EventRecord record;
    char texts[4 * MAX_NAME_SIZE]; // two bodies and two surfaces, or a joint
} Account;

// These set all of the record but its number and type, and take the world's tick for its own.
void account_of_body(Account *account, const struct Realm *realm, BodyId id);
void account_of_touch(Account *account, const struct Realm *realm, const Touch *touch);
void account_of_break(Account *account, const struct Realm *realm, const Event *event);
EventText account_add_text(Account *account, Text text);

static inline Text account_text(const char *texts, EventText text) {
    return (Text){text.size ? texts + text.offset : NULL, text.size};
}

enum { EVENT_PACKING_TIME = 2000 }; // nanoseconds, or less

// Each of these is one map.
void pack_event(msgpack_packer *out, const EventRecord *record, const char *texts);
void pack_contact(msgpack_packer *out, const EventRecord *record, const char *texts);

// Entries of a map, under the keys that a query's hit has.
enum { BODY_ENTRIES = 5 };
void put_body(msgpack_packer *out, const EventParty *party, const char *texts);
