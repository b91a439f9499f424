// A moment is all that one character or vehicle carries from tick to tick. Clients know its bytes as a `state`.
#pragma once

#include "daemon/rigs/character/character.h"
#include "daemon/rigs/vehicle/vehicle.h"
#include "daemon/service/prediction/tables.h"
#include "daemon/service/rigs/commands.h"
#include "daemon/service/rigs/operations.h"

// What it rides on, unless that is static. Its `body` is 0 if there is none.
typedef struct {
    BodyId body;
    BodyMotion motion;
} Carrier;

// It goes with the WheelMemory of the same index.
typedef struct {
    uint8_t index; // among the vehicle's wheels
    float torque;
} WheelInput;

// A zeroed Moment is empty. Its ids and surfaces are those of one world.
typedef struct {
    BodyMemory body;
    Carrier carrier;
    Array(WheelInput) wheels;
    union {
        Character character; // only its input and its state
        Vehicle vehicle;     // only its input and its motion
    };
} Moment;

// Gives one world's names for another's bodies.
typedef struct {
    BodyPart (*translate)(const void *context, BodyPart part);
    const void *context;
} Translator;

static inline void translate_id(Translator translator, BodyId *id) {
    *id = translator.translate(translator.context, (BodyPart){*id, 0}).body;
}

// From one pose of a carrier to another.
typedef struct {
    Position from, to;
    Quat turn;
} Carriage;

static inline Position carriage_move(Carriage carriage, Position place) {
    Position from = carriage.from, to = carriage.to;
    Position arm = position_rotate(carriage.turn, (Position){place.x - from.x, place.y - from.y, place.z - from.z});
    return (Position){to.x + arm.x, to.y + arm.y, to.z + arm.z};
}

// What a type of rig does for prediction. A rig may be a realm's, or a copy in an excerpt.
typedef struct {
    RigType type;

    // Fills in its own part, which wheels it has, and which body carries it.
    void (*read)(const World *world, const Rig *rig, Moment *moment);
    // Returns why the moment cannot be this rig's; or else NULL, and has named its wheels.
    const char *(*fit)(const World *world, const Rig *rig, Moment *moment);
    // Sets its own part. `realm` is NULL in an excerpt.
    void (*write)(World *world, Realm *realm, Rig *rig, const Moment *moment);
    // These four leave the body's memory alone, but for the rotations that `carry` turns.
    void (*translate)(Moment *moment, Translator translator);
    void (*carry)(const World *world, Moment *moment, Carriage carriage);
    void (*put)(Tables *tables, const Realm *realm, const Moment *moment);
    void (*get)(Tables *tables, const Realm *realm, Moment *moment);

    // Gives a copy of a rig the copies of its bodies.
    void (*move_in)(Rig *rig, Translator translator);
    // m: how far beyond its body and that one's velocity it can look in a tick.
    float (*reach)(const World *world, const Rig *rig, const Moment *moment);
    bool (*check_input)(const Rig *rig, const msgpack_object *input, Refusal *refusal);
    void (*take_input)(World *world, Rig *rig, const msgpack_object *input);
    void (*tick)(World *world, Rig *rig, Stepper *stepper);
} Predictor;

extern const Predictor character_predictor, vehicle_predictor;

// moment.c

static inline BodyId rig_body(const Rig *rig) {
    return rig_operations[rig->type]->main_body(rig);
}

// It has none while its body is gone, disabled or not dynamic: so while a character is seated, or has collapsed.
bool rig_has_moment(const World *world, const Rig *rig);
// Refuses a rig that has none, or that the moment does not fit.
bool moment_fit(const Predictor *predictor, const World *world, const Rig *rig, Moment *moment, Refusal *refusal);
void moment_read(const Predictor *predictor, const World *world, const Rig *rig, Moment *moment);
// It fits.
void moment_write(const Predictor *predictor, World *world, Realm *realm, Rig *rig, const Moment *moment);
void moment_translate(const Predictor *predictor, Moment *moment, Translator translator);
// Takes it along with its carrier, to where that now is.
void moment_catch_up(const Predictor *predictor, const World *world, Moment *moment);
void moment_free(Moment *moment);

// moment_tables.c

// In tables, a cosmetic world's stand-ins have their originals' ids, and surfaces their names. So these mean the same
// to a server and a player. Putting a moment leaves it with those ids.
void moment_put(const Predictor *predictor, Tables *tables, const Realm *realm, Moment *moment);
// It trusts nothing, and a fault is left in the tables. A body that this world lacks counts as none.
void moment_get(const Predictor *predictor, Tables *tables, const Call *call, Moment *moment);
void put_surface(Tables *tables, const Realm *realm, uint32_t surface);
uint32_t get_surface(Tables *tables, const Realm *realm);
