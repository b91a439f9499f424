// A twin is a rig in a cosmetic world that takes the place of one in the parent, or in the source of a parent that is a
// replica. An export has what it needs beyond the colliders, which it takes from its original's stand-in.
#pragma once

#include "daemon/service/prediction/moment.h"
#include "schemas/params_prediction.h"

// What an export has of a rig's main body.
typedef struct {
    BodyId id;
    float mass; // or 0, if that comes from its colliders
    float linear_damping, angular_damping;
    BodyOptions options;
    MassOverrides overrides;
} ExportedBody;

// An export that has been read. It borrows from its tables.
typedef struct {
    Text name;
    uint64_t user_id;
    WorldSettings settings;
    ExportedBody body;
    union {
        Character character; // only its settings
        Vehicle vehicle;     // only its spec
    };
    const VehicleWheel *wheels; // with their originals' ids
    uint32_t wheel_count;
    Moment moment;
} Export;

// What a type of rig does for twins.
typedef struct {
    const Predictor *predictor;
    const char *body_name; // after the rig's own
    void (*put)(Tables *tables, const World *world, const Rig *rig);
    void (*get)(Tables *tables, Export *exported);
    // Tries it in an empty world. Returns why there can be no such rig, or why it cannot have its moment; or NULL.
    const char *(*trial)(World *world, Export *exported);
    // `def` is its main body's, but for the colliders.
    Rig *(*make)(Realm *realm, const Export *exported, BodyDef def, ColliderDef *colliders);
} TwinMaker;

extern const TwinMaker character_maker, vehicle_maker;

bool export_rig(const TwinMaker *maker, Call *call, const PredictionParams *params);
bool predict_rig(const TwinMaker *maker, Call *call, const PredictionParams *params);
