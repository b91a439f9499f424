// How a fem body's passes feel the rigid bodies that it touches.
//
// A contact that came only after the filter would push on one light particle, and the cells there would be far too
// soft. So after each pass the bearings are solved for the velocities that the passes are heading for, and the probes
// move by the result. The filter then acts on the motions that they leave free. It is no less stable for that, and a
// body rests where the forces truly balance.
//
// The filter must be linear, or with many passes it gains energy. So through the passes a bearing pulls as well as
// pushes, and is either stuck or has a fixed friction. If one ends by pulling it is let go, or if by dragging too hard
// it is let slip, and the passes are made again.
#include "daemon/physics/soft/bearing.h"
#include "daemon/physics/soft/fem.h"

// m/s: how much more a bearing may pull or drag its particles than a contact could.
#define MOST_PULL 0.01F
// If the bearings have less than this share of the body's mass, those that slip at less than this speed are stuck.
#define SLIGHT_SHARE 0.04F
#define STUCK_SPEED 0.05F

// Tries at a substep's passes. In the last no bearing is stuck. If that fails too, one more has no bearings.
enum { MOST_TRIES = 4 };

// NOLINTBEGIN(bugprone-macro-parentheses): `at` is a name
#define EACH_BORNE_PARTICLE(at, contacts)                                                                              \
    for (const Bearing *each = (contacts)->bearings.items; each < array_end(&(contacts)->bearings); each++)            \
        for (const uint32_t *at = each->particles; at < each->particles + each->count; at++)
// NOLINTEND(bugprone-macro-parentheses)

// Friction that comes after the passes holds a body only by the mass of the particles that touch. If that is little,
// the body would wobble on them. Otherwise it serves, and saves tries.
void fem_stick(Contacts *contacts) {
    const Soft *soft = contacts->soft;
    float mass = 0;
    for (const Bearing *bearing = contacts->bearings.items; bearing < array_end(&contacts->bearings); bearing++)
        mass += bearing->reaction.mass;
    if (mass > SLIGHT_SHARE * soft->mass) return;
    for (Bearing *bearing = contacts->bearings.items; bearing < array_end(&contacts->bearings); bearing++) {
        Vec3 slip = bearing_slip(contacts, bearing), normal = bearing->reaction.normal;
        bearing->is_stuck = bearing->reaction.static_friction > 0 &&
                            vec_length_squared(vec_cross(slip, normal)) < STUCK_SPEED * STUCK_SPEED;
    }
}

static void sweep(const SoftRun *run, Contacts *contacts, FemParticle *own) {
    const Particle *particles = contacts->soft->particles.items;
    for (Bearing *bearing = contacts->bearings.items; bearing < array_end(&contacts->bearings); bearing++) {
        Reaction *reaction = &bearing->reaction;
        Vec3 velocity = vec_negate(bearing_velocity(contacts, bearing));
        for (uint32_t i = 0; i < bearing->count; i++) {
            const FemParticle *particle = &own[bearing->particles[i]];
            velocity = vec_add_scaled(velocity, vec_add(particle->heading, particle->borne), bearing->weights[i]);
        }
        float parting = vec_dot(velocity, reaction->normal), more = (reaction->least - parting) * reaction->mass;
        Vec3 drag = bearing->is_stuck
                        ? vec_scale(vec_add_scaled(velocity, reaction->normal, -parting), -reaction->sliding_mass)
                        : vec_sub(bearing->sliding, reaction->drag);
        Vec3 change = vec_add_scaled(drag, reaction->normal, more);
        reaction->push += more, reaction->drag = vec_add(reaction->drag, drag);
        for (uint32_t i = 0; i < bearing->count; i++) {
            uint32_t at = bearing->particles[i];
            own[at].borne = vec_add_scaled(own[at].borne, change, bearing->weights[i] * particles[at].inverse_mass);
        }
        bearing_recoil(run, contacts, bearing, change);
    }
}

void fem_bear(const SoftRun *run, const SoftSeat *seat, FemPass pass) {
    Contacts *contacts = seat_contacts(run, seat);
    const FemBody *body = fem_of(run, seat);
    FemParticle *own = body->particles;
    const Particle *particles = seat->soft->particles.items;
    float whole = 1 / pass.outer;
    EACH_BORNE_PARTICLE(at, contacts) {
        Vec3 more = vec_sub(quad_vec(own[*at].impulse * whole), own[*at].given);
        own[*at].heading = vec_add_scaled(particles[*at].velocity, more, particles[*at].inverse_mass);
    }
    sweep(run, contacts, own);
    EACH_BORNE_PARTICLE(at, contacts) {
        Quad outer = own[*at].outer + quad_from(own[*at].borne);
        body->probes[*at] = probe_of(body, &own[*at], outer * pass.outer, particles[*at].inverse_mass);
    }
}

bool fem_let_go(const SoftRun *run, const SoftSeat *seat, uint32_t tries) {
    Contacts *contacts = seat_contacts(run, seat);
    Bearing *bearings = contacts->bearings.items;
    uint32_t count = contacts->bearings.count, kept = 0;
    bool any_slips = false;
    for (uint32_t i = 0; i < count; i++) {
        const Reaction *reaction = &bearings[i].reaction;
        float spare = MOST_PULL * reaction->mass;
        if (!(reaction->push > -spare)) continue;
        float push = float_max(reaction->push, 0), drag = vec_length(reaction->drag);
        bool slips = bearings[i].is_stuck && drag > reaction->static_friction * push + spare;
        if (bearings[i].is_stuck)
            bearings[i].sliding = vec_scale(reaction->drag, slips ? reaction->friction * push / drag : 1);
        if (slips) any_slips = true, bearings[i].is_stuck = false;
        bearings[kept++] = bearings[i];
    }
    if (kept == count && !any_slips) return false;
    contacts->bearings.count = tries == MOST_TRIES ? 0 : kept;
    for (uint32_t i = 0; i < kept; i++) {
        bearings[i].reaction.push = 0, bearings[i].reaction.drag = (Vec3){0, 0, 0};
        if (tries + 1 == MOST_TRIES) bearings[i].is_stuck = false;
        contacts->targets.items[bearings[i].recoil].recoil = (Motion){0};
    }
    return true;
}
