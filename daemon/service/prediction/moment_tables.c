// Moments as tables, which mean the same in a world and in the cosmetic worlds of its replicas.
#include "daemon/service/prediction/moment.h"

// In a cosmetic world, it marks the id of a body that is its own, and no stand-in.
#define OWN_BODY (UINT64_C(1) << 52)

// Beyond any world's `bounds` and `max_speed`.
#define PLACE WITHIN(2e7)
#define SPEED WITHIN(1e6)
#define LOAD WITHIN(1e20)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and members
#define MOTION(Row, within)                                                                                            \
    COLUMN(Row, "position", within.position, F64, PLACE), COLUMN(Row, "rotation", within.rotation, F32, UNIT_LENGTH),  \
        COLUMN(Row, "velocity", within.velocity, F32, SPEED),                                                          \
        COLUMN(Row, "angular_velocity", within.angular_velocity, F32, SPEED)
#define WHEEL(member, ...) COLUMN(WheelMemory, #member, member, __VA_ARGS__)
#define ROLLING(member, ...) COLUMN(WheelMemory, #member, motion.member, __VA_ARGS__)
#define CONTACT(member, ...) COLUMN(ContactMemory, #member, member, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

static const ColumnForm body_columns[] = {
    MOTION(BodyMemory, motion),
    COLUMN(BodyMemory, "odometer", odometer, F64, RANGE(0, 1e12)),
    COLUMN(BodyMemory, "still_time", motion.still_time, F32, RANGE(0, 1e9)),
    COLUMN(BodyMemory, "asleep", motion.asleep, BOOL, ANY_FLAG),
};
static const TableForm body_table = {TABLE(BodyMemory, "body", body_columns, 1)};

static const ColumnForm carrier_columns[] = {COLUMN(Carrier, "body", body, U64, ANY_ID), MOTION(Carrier, motion)};
static const TableForm carrier_table = {TABLE(Carrier, "carrier", carrier_columns, 1)};

static const ColumnForm wheel_columns[] = {
    WHEEL(colour, U8, ANY_NUMBER),     ROLLING(ground, U64, ANY_ID),
    ROLLING(travel, F32, WITHIN(1e6)), ROLLING(spin, F32, WITHIN(2 * WHEEL_MAX_SPIN)),
    ROLLING(impulses, F32, LOAD),      ROLLING(angle, F32, WITHIN(8)),
    ROLLING(steer, F32, WITHIN(8)),    WHEEL(normal, F32, WITHIN(2)),
    WHEEL(arm, F32, WITHIN(1e7)),      WHEEL(forward, F32, WITHIN(2)),
    WHEEL(effort, F32, LOAD),
};
static const TableForm wheel_table = {TABLE(WheelMemory, "wheels", wheel_columns, VEHICLE_MAX_WHEELS)};

static const ColumnForm input_columns[] = {
    COLUMN(WheelInput, "index", index, U8, ANY_NUMBER),
    COLUMN(WheelInput, "torque", torque, F32, WITHIN(1e12)),
};
static const TableForm input_table = {TABLE(WheelInput, "wheel_inputs", input_columns, VEHICLE_MAX_WHEELS)};

static const ColumnForm contact_columns[] = {
    CONTACT(other, U64, ANY_ID),           CONTACT(collider, U16, ANY_NUMBER), CONTACT(other_collider, U16, ANY_NUMBER),
    CONTACT(trust, F64, WITHIN(1)),        CONTACT(cache, U32, ANY_NUMBER),    CONTACT(colour, U8, ANY_NUMBER),
    CONTACT(point_count, U8, RANGE(1, 4)), CONTACT(material, U8, ANY_NUMBER),  CONTACT(frame, F32, WITHIN(1e7)),
    CONTACT(anchors, F32, LOAD),           CONTACT(points, F32, LOAD),         CONTACT(grip, F32, LOAD),
};
static const TableForm contact_table = {TABLE(ContactMemory, "contacts", contact_columns, MOST_REMEMBERED_CONTACTS)};

// Surfaces

static const ColumnForm surface_columns[] = {{"name", 0, sizeof(Bytes), CELL_BYTES, RANGE(0, MAX_NAME_SIZE)}};
static const TableForm surface_table = {TABLE(Bytes, "surface", surface_columns, 1)};

// The default one takes no row.
void put_surface(Tables *tables, const Realm *realm, uint32_t surface) {
    Text name = directory_name(&realm->catalog.surfaces, surface);
    tables_put(tables, &surface_table, &(Bytes){name.data, name.size}, surface != 0);
}

uint32_t get_surface(Tables *tables, const Realm *realm) {
    uint32_t count = 0;
    const Bytes *name = tables_get(tables, &surface_table, &count);
    uint32_t surface = count > 0 ? catalog_find_surface(&realm->catalog, (Text){name->data, name->size}) : NONE;
    return surface == NONE ? 0 : surface;
}

// Ids

static BodyPart to_public(const void *context, BodyPart part) {
    const Realm *realm = context;
    if (!body_exists(realm->world, part.body)) return (BodyPart){0};
    BodyId original = realm_extras(realm, part.body)->stands_in_for;
    return (BodyPart){original ? original : part.body | (realm->cosmetic ? OWN_BODY : 0), part.collider};
}

static BodyPart to_local(const void *context, BodyPart part) {
    const Call *call = context;
    if (call->realm->cosmetic)
        part.body = part.body & OWN_BODY ? part.body ^ OWN_BODY : stand_in_of(call->realm, part.body);
    return body_exists(call->realm->world, part.body) ? part : (BodyPart){0};
}

// Moments

void moment_put(const Predictor *predictor, Tables *tables, const Realm *realm, Moment *moment) {
    moment_translate(predictor, moment, (Translator){to_public, realm});
    const BodyMemory *body = &moment->body;
    tables_put(tables, &body_table, body, 1);
    tables_put(tables, &carrier_table, &moment->carrier, moment->carrier.body != 0);
    tables_put(tables, &contact_table, body->contacts.items, body->contacts.count);
    tables_put(tables, &input_table, moment->wheels.items, moment->wheels.count);
    tables_put(tables, &wheel_table, body->wheels.items, body->wheels.count);
    for (uint32_t i = 0; i < body->wheels.count; i++) put_surface(tables, realm, body->wheels.items[i].surface);
    predictor->put(tables, realm, moment);
}

static void get_wheels(Tables *tables, const Realm *realm, Moment *moment) {
    uint32_t input_count = 0, count = 0;
    const WheelInput *inputs = tables_get(tables, &input_table, &input_count);
    const WheelMemory *wheels = tables_get(tables, &wheel_table, &count);
    tables_require(tables, count == input_count, "its wheels and their inputs differ in number");
    for (uint32_t i = 0; i < count && count == input_count; i++) {
        array_push(&moment->wheels, inputs[i]);
        array_push(&moment->body.wheels, wheels[i]);
        moment->body.wheels.items[i].surface = get_surface(tables, realm);
    }
}

void moment_get(const Predictor *predictor, Tables *tables, const Call *call, Moment *moment) {
    moment_free(moment);
    *moment = (Moment){0};
    tables_get_row(tables, &body_table, &moment->body);
    uint32_t count = 0;
    const Carrier *carrier = tables_get(tables, &carrier_table, &count);
    if (count > 0) moment->carrier = *carrier;
    const ContactMemory *contacts = tables_get(tables, &contact_table, &count);
    for (uint32_t i = 0; i < count; i++) array_push(&moment->body.contacts, contacts[i]);
    get_wheels(tables, call->realm, moment);
    predictor->get(tables, call->realm, moment);
    moment_translate(predictor, moment, (Translator){to_local, call});
}
