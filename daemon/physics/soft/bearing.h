// A volume's *bearings* are its planes that are about to push, for one iteration. They are solved together by the
// volume's own worker, just after its elements, and each may take back what it has given. The planes' own solve then
// finds little left to do. It would meet each in turn, and what they left of each other would make a load creep.
#pragma once

#include "daemon/physics/soft/touch.h"

// Of the rigid body at a bearing, with its recoil.
static inline Vec3 bearing_velocity(const Contacts *contacts, const Bearing *bearing) {
    if (bearing->sharers == 0) return bearing->velocity;
    return vec_add(bearing->velocity, motion_at(contacts->targets.items[bearing->recoil].recoil, bearing->arm));
}

// Of its particles against that.
static inline Vec3 bearing_slip(const Contacts *contacts, const Bearing *bearing) {
    const Particle *particles = contacts->soft->particles.items;
    Vec3 velocity = vec_negate(bearing_velocity(contacts, bearing));
    for (uint32_t i = 0; i < bearing->count; i++)
        velocity = vec_add_scaled(velocity, particles[bearing->particles[i]].velocity, bearing->weights[i]);
    return velocity;
}

// For an impulse on the particles.
static inline void bearing_recoil(const SoftRun *run, Contacts *contacts, const Bearing *bearing, Vec3 impulse) {
    if (bearing->sharers == 0) return;
    Target *target = &contacts->targets.items[bearing->recoil];
    Motion response = proxy_response(stage_proxy(run, target->proxy), impulse, vec_cross(bearing->arm, impulse));
    target->recoil = motion_add_scaled(target->recoil, response, -bearing->sharers);
}

// Whether it is near any rigid body that it can move.
bool contacts_have_proxy(const Contacts *contacts);

// One member of a team makes these calls, in this order. None has an impulse at first.
void bearings_find(const SoftRun *run, Contacts *contacts);
void bearings_push_particles(const SoftRun *run, Contacts *contacts);
// This is for one worker of the whole bundle. It also takes note of the impulses.
void bearings_push_bodies(const SoftRun *run, Contacts *contacts);
