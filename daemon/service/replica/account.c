#include "daemon/service/replica/account.h"

#include "daemon/service/realm/realm.h"
#include "schemas/pack.h"

// From the engine

EventText account_add_text(Account *account, Text text) {
    EventText added = {(uint16_t)account->record.texts_size, (uint16_t)text.size};
    if (text.size) memcpy(account->texts + added.offset, text.data, text.size);
    account->record.texts_size += text.size;
    return added;
}

static void begin(Account *account, const Realm *realm, Position point) {
    account->record = (EventRecord){
        .tick = world_counts(realm->world).tick, .epoch = realm->epoch, .point = {point.x, point.y, point.z}};
}

static EventParty party_of_body(Account *account, const Realm *realm, const BodyState *state) {
    const BodyExtras *extras = realm_extras(realm, state->id);
    const Rig *rig = extras->rig ? realm_rig(realm, extras->rig) : NULL;
    return (EventParty){
        .body = extras->stands_in_for ? extras->stands_in_for : state->id,
        .user_id = state->user_id,
        .rig = extras->rig,
        .rig_user_id = rig ? rig->user_id : 0,
        .name =
            account_add_text(account, directory_name(&realm->names[OBJECT_BODY], realm_body(realm, state->id)->name)),
        .in_parent = extras->stands_in_for != 0,
    };
}

static EventParty party_of_collider(Account *account, const Realm *realm, BodyId id, uint32_t collider,
                                    uint64_t collider_user_id, uint32_t surface) {
    BodyState state = body_state(realm->world, id);
    EventParty party = party_of_body(account, realm, &state);
    party.collider = collider;
    party.collider_user_id = collider_user_id;
    party.surface = account_add_text(account, directory_name(&realm->catalog.surfaces, surface));
    return party;
}

void account_of_body(Account *account, const Realm *realm, BodyId id) {
    BodyState state = body_state(realm->world, id);
    begin(account, realm, state.position);
    account->record.a = party_of_body(account, realm, &state);
}

void account_of_touch(Account *account, const Realm *realm, const Touch *touch) {
    EventRecord *record = &account->record;
    begin(account, realm, touch->point);
    record->a =
        party_of_collider(account, realm, touch->a, touch->collider_a, touch->collider_user_id_a, touch->surface_a);
    record->b =
        party_of_collider(account, realm, touch->b, touch->collider_b, touch->collider_user_id_b, touch->surface_b);
    memcpy(record->normal, &touch->normal, sizeof record->normal);
    memcpy(record->velocity_after, &touch->velocity, sizeof record->velocity_after);
    record->depth = touch->depth;
    record->impulse = touch->impulse;
}

void account_of_break(Account *account, const Realm *realm, const Event *event) {
    EventRecord *record = &account->record;
    const Touch *touch = &event->touch;
    begin(account, realm, touch->point);
    // To clients, a joint to the world has only an `a`.
    BodyState state = body_state(realm->world, touch->a ? touch->a : touch->b);
    record->a = party_of_body(account, realm, &state);
    if (touch->a) {
        state = body_state(realm->world, touch->b);
        record->b = party_of_body(account, realm, &state);
    }
    record->joint = event->joint;
    record->joint_user_id = joint_definition(realm->world, event->joint).user_id;
    record->joint_name = account_add_text(account, realm_joint_name(realm, event->joint));
    memcpy(record->force, &event->force, sizeof record->force);
    memcpy(record->torque, &event->torque, sizeof record->torque);
}

// To MessagePack

typedef struct {
    const char *body, *name, *user_id, *rig, *rig_user_id, *collider, *collider_user_id, *surface, *in_parent;
} PartyKeys;

// clang-format off
#define KEYS(body, end)                                                                                                \
    {body, "name" end, "user_id" end, "rig" end, "rig_user_id" end, "collider" end, "collider_user_id" end,            \
     "surface" end, "in_parent" end}
// clang-format on

static const PartyKeys plain_keys = KEYS("body", ""), a_keys = KEYS("a", "_a"), b_keys = KEYS("b", "_b");

enum { HEAD_ENTRIES = 4, PARTY_ENTRIES = BODY_ENTRIES + 4, TOUCH_ENTRIES = 4 };

static void put_identity(msgpack_packer *out, const PartyKeys *keys, const EventParty *party, const char *texts) {
    put_integer(out, keys->body, party->body);
    put_text(out, keys->name, account_text(texts, party->name));
    put_integer(out, keys->user_id, party->user_id);
    put_id(out, keys->rig, party->rig);
    if (party->rig)
        put_integer(out, keys->rig_user_id, party->rig_user_id);
    else
        put_nil(out, keys->rig_user_id);
}

void put_body(msgpack_packer *out, const EventParty *party, const char *texts) {
    put_identity(out, &plain_keys, party, texts);
}

static void put_party(msgpack_packer *out, const PartyKeys *keys, const EventParty *party, const char *texts) {
    put_identity(out, keys, party, texts);
    put_integer(out, keys->collider, party->collider);
    put_integer(out, keys->collider_user_id, party->collider_user_id);
    put_text(out, keys->surface, account_text(texts, party->surface));
    put_flag(out, keys->in_parent, party->in_parent);
}

static void put_pair(msgpack_packer *out, const EventRecord *record, const char *texts) {
    put_party(out, &a_keys, &record->a, texts);
    put_party(out, &b_keys, &record->b, texts);
}

static void put_touch(msgpack_packer *out, const EventRecord *record) {
    put_numbers(out, "point", record->point, 3);
    put_floats(out, "normal", record->normal, 3);
    put_float(out, "depth", record->depth);
    put_float(out, "impulse", record->impulse);
}

static void begin_event(msgpack_packer *out, const EventRecord *record, uint32_t more_entries) {
    msgpack_pack_map(out, HEAD_ENTRIES + more_entries);
    put_string(out, "type", EVENT_TYPE_NAMES[record->type]);
    put_integer(out, "number", record->number);
    put_integer(out, "tick", record->tick);
    put_integer(out, "epoch", record->epoch);
}

static void pack_break(msgpack_packer *out, const EventRecord *record, const char *texts) {
    begin_event(out, record, 6 + BODY_ENTRIES + (record->b.body ? BODY_ENTRIES : 1));
    put_integer(out, "joint", record->joint);
    put_text(out, "joint_name", account_text(texts, record->joint_name));
    put_integer(out, "joint_user_id", record->joint_user_id);
    put_identity(out, &a_keys, &record->a, texts);
    if (record->b.body)
        put_identity(out, &b_keys, &record->b, texts);
    else
        put_nil(out, "b");
    put_numbers(out, "point", record->point, 3);
    put_floats(out, "force", record->force, 3);
    put_floats(out, "torque", record->torque, 3);
}

static void pack_mishap(msgpack_packer *out, const EventRecord *record, const char *texts) {
    bool is_hit = record->type == LOGGED_HIT;
    begin_event(out, record, 2 * PARTY_ENTRIES + 3 + (is_hit ? 2 : 4));
    put_pair(out, record, texts);
    put_numbers(out, "point", record->point, 3);
    put_floats(out, "normal", record->normal, 3);
    put_float(out, "speed", record->speed);
    if (is_hit) {
        put_float(out, "impulse", record->impulse);
        put_floats(out, "velocity_before", record->velocity_before, 3);
        return;
    }
    put_float(out, "height", record->height);
    put_float(out, "health_damage", record->health_damage);
    put_float(out, "shock_damage", record->shock_damage);
    put_float(out, "leg_damage", record->leg_damage);
}

static void pack_ride(msgpack_packer *out, const EventRecord *record, const char *texts) {
    LoggedType type = record->type;
    begin_event(out, record, BODY_ENTRIES + 1 + (type == LOGGED_RIDE_LAND ? 6 : type == LOGGED_RIDER_THROWN ? 2 : 3));
    put_body(out, &record->a, texts);
    put_numbers(out, "position", record->point, 3);
    if (type != LOGGED_RIDE_JUMP) put_text(out, "cause", account_text(texts, record->cause));
    if (type != LOGGED_RIDE_STATE) put_float(out, "speed", record->speed);
    if (type == LOGGED_RIDE_STATE) {
        put_text(out, "state_before", account_text(texts, record->state_before));
        put_text(out, "state", account_text(texts, record->state));
    } else if (type == LOGGED_RIDE_JUMP) {
        put_float(out, "strength", record->strength);
        put_flag(out, "off_wall", record->off_wall);
    } else if (type == LOGGED_RIDE_LAND) {
        put_float(out, "tilt", record->tilt);
        put_float(out, "yaw", record->yaw);
        put_float(out, "air_time", record->air_time);
        put_float(out, "spin", record->spin);
    }
}

void pack_event(msgpack_packer *out, const EventRecord *record, const char *texts) {
    switch (record->type) {
    case LOGGED_CONTACT_BEGIN:
    case LOGGED_CONTACT_END:
        begin_event(out, record, 2 * PARTY_ENTRIES + TOUCH_ENTRIES + 3);
        put_pair(out, record, texts);
        put_touch(out, record);
        put_float(out, "speed", record->speed);
        put_floats(out, "velocity_before", record->velocity_before, 3);
        put_floats(out, "velocity_after", record->velocity_after, 3);
        break;
    case LOGGED_SENSOR_ENTER:
    case LOGGED_SENSOR_LEAVE:
        begin_event(out, record, 2 * PARTY_ENTRIES);
        put_pair(out, record, texts);
        break;
    case LOGGED_JOINT_BREAK: pack_break(out, record, texts); break;
    case LOGGED_LANDED:
    case LOGGED_HIT: pack_mishap(out, record, texts); break;
    case LOGGED_RIDE_STATE:
    case LOGGED_RIDE_JUMP:
    case LOGGED_RIDE_LAND:
    case LOGGED_RIDER_THROWN: pack_ride(out, record, texts); break;
    default:
        begin_event(out, record, BODY_ENTRIES + 1 + (record->type == LOGGED_WHEEL_OFF));
        put_body(out, &record->a, texts);
        put_numbers(out, "position", record->point, 3);
        if (record->type == LOGGED_WHEEL_OFF) put_floats(out, "force", record->force, 3);
    }
}

void pack_contact(msgpack_packer *out, const EventRecord *record, const char *texts) {
    msgpack_pack_map(out, 2 * PARTY_ENTRIES + TOUCH_ENTRIES + 1);
    put_pair(out, record, texts);
    put_touch(out, record);
    put_floats(out, "velocity", record->velocity_after, 3);
}
