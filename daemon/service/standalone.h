// A scene loaded by the daemon's own `world.load`, but without a socket: for atoll-bench, and for `--scene`.
#pragma once

#include "daemon/physics/physics.h"
#include "schemas/schema.h"

typedef struct {
    World *world;   // with the daemon's default settings and the scene's changes to them
    BodyId *bodies; // in the scene's order
    uint32_t body_count;
    struct Realm *realm;
} Standalone;

// Nothing of `scene` is kept. On failure `refusal->field` is a path such as "scene.bodies[12].shape.radius".
bool standalone_load(Standalone *standalone, const msgpack_object *scene, Refusal *refusal);
// One tick, with what its rigs do around that.
void standalone_step(const Standalone *standalone, Stepper *stepper);
// As `world.hash` gives it.
uint64_t standalone_hash(const Standalone *standalone);
void standalone_free(Standalone *standalone);

// The load alone, on the calling thread, into a realm that exists.
bool standalone_load_into(struct Realm *realm, const msgpack_object *scene, Refusal *refusal);
