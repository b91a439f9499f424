// How a fem body's passes feel the rigid bodies that it touches.
//
// A contact that came only after the filter would push on one light particle, and the cells there would be far too
// soft. So after each pass the bearings are solved for the velocities that the passes are heading for, and the probes
// move by the result. The filter then acts on the motions that they leave free. It is no less stable for that, and a
// body rests where the forces truly balance.
//
// The filter must be linear, or with many passes it gains energy. So through the passes a bearing pulls as well as
// pushes, and has no friction. If one ends by pulling, it is let go and the passes are made again.
#include "daemon/physics/soft/bearing.h"
#include "daemon/physics/soft/fem.h"

// m/s: how much a bearing may pull its particles before it is let go.
#define MOST_PULL 0.01F

// NOLINTBEGIN(bugprone-macro-parentheses): `at` is a name
#define EACH_BORNE_PARTICLE(at, contacts)                                                                              \
    for (const Bearing *each = (contacts)->bearings.items; each < array_end(&(contacts)->bearings); each++)            \
        for (const uint32_t *at = each->particles; at < each->particles + each->count; at++)
// NOLINTEND(bugprone-macro-parentheses)

static void sweep(const SoftRun *run, Contacts *contacts, FemParticle *own) {
    const Particle *particles = contacts->soft->particles.items;
    for (Bearing *bearing = contacts->bearings.items; bearing < array_end(&contacts->bearings); bearing++) {
        Reaction *reaction = &bearing->reaction;
        Vec3 velocity = vec_negate(bearing_velocity(contacts, bearing));
        for (uint32_t i = 0; i < bearing->count; i++) {
            const FemParticle *particle = &own[bearing->particles[i]];
            velocity = vec_add_scaled(velocity, vec_add(particle->heading, particle->borne), bearing->weights[i]);
        }
        float more = (reaction->least - vec_dot(velocity, reaction->normal)) * reaction->mass;
        Vec3 change = vec_scale(reaction->normal, more);
        reaction->push += more;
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
        Quad outer = own[*at].outer + quad_of(own[*at].borne);
        body->probes[*at] = probe_of(body, &own[*at], outer * pass.outer, particles[*at].inverse_mass);
    }
}

bool fem_let_go(const SoftRun *run, const SoftSeat *seat, bool all) {
    Contacts *contacts = seat_contacts(run, seat);
    Bearing *bearings = contacts->bearings.items;
    uint32_t count = contacts->bearings.count, kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (bearings[i].reaction.push > -MOST_PULL * bearings[i].reaction.mass) bearings[kept++] = bearings[i];
    if (kept == count) return false;
    contacts->bearings.count = all ? 0 : kept;
    for (uint32_t i = 0; i < kept; i++) {
        bearings[i].reaction.push = 0;
        contacts->targets.items[bearings[i].recoil].recoil = (Motion){0};
    }
    return true;
}
