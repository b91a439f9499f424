// Beside physics.h: what joins soft bodies to rigid ones. Each call is for a soft body that has its fabric.
#pragma once

#include "daemon/physics/api/soft.h"

// An attachment holds one particle to a point of a rigid body. A disabled body holds as a static one does. It ends
// with either body.
//
// When the rigid body is teleported, the soft one goes with it if that holds most of its attached particles, and no pin
// or static body holds any. Otherwise only the particles of stiff attachments jump.
typedef struct {
    float stiffness; // N/m, up to 1e12; 0 for one that does not give at all
    float damping;   // N·s/m, up to 1e12; only with a stiffness
    // The rigid body feels nothing of it. Nor do it and the bodies jointed to it feel the soft body's contacts.
    bool one_way;
} AttachmentOptions;

typedef struct {
    uint32_t particle;
    BodyId body;
    Vec3 anchor; // in that body's frame
    AttachmentOptions options;
    Vec3 force; // N: the particle's pull on the body, over the last tick that they were awake
} AttachmentReading;

// `body` is not soft. `anchors` are in its frame and within SOFT_MAX_SPAN of the soft body, or NULL for where the
// particles are. A stiff attachment puts its particle there at once. Any that a particle had is replaced.
void soft_attach(World *world, BodyId id, const uint32_t *particles, uint32_t count, BodyId body, const Vec3 *anchors,
                 const AttachmentOptions *options);
// Those that are not attached are passed over. NULL releases all.
void soft_detach(World *world, BodyId id, const uint32_t *particles, uint32_t count);
bool soft_is_attached(const World *world, BodyId id, uint32_t particle);
// Writes up to `room` of them, by rising particle, and returns how many there are.
uint32_t soft_read_attachments(const World *world, BodyId id, AttachmentReading *attachments, uint32_t room);

// Of the soft bodies that are attached to a rigid one, that which bore on it most in the last tick that they were
// awake; or 0 if none did. `force` is set to what it put on it, contacts included.
BodyId soft_strongest_on(const World *world, BodyId rigid, Vec3 *force);

// What a soft body and one other, rigid or soft, did to each other in the last tick that they were awake. They are in
// body_touches too, as one touch.
typedef struct {
    BodyId body;
    uint32_t count; // of the points that pushed
    Vec3 force;     // N: on the soft body, friction included
} SoftContact;

// Writes up to `room` of them, and returns how many there are.
uint32_t soft_read_contacts(const World *world, BodyId id, SoftContact *contacts, uint32_t room);
