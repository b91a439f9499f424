// A light particle between taut threads and a heavy body is pulled to and fro, and passes on only what its own mass
// can. So for a tick, the particles that bear a body borrow inertia in proportion to the load, without its weight. That
// changes no equilibrium. The momentum that it has gained is the body's again after each substep.
#include "daemon/physics/soft/touch.h"

// m/s²: a load of so many newtons borrows a kilogram, and then sinks about as far as that acceleration takes it in five
// substeps.
#define LOAD_FOR_MASS 20.0F

// Of the least mass that the rigid body has at any point. With all of it, handing the momentum back would ring.
#define LOAN_SHARE 0.8F

float loan_from(const World *world, const Soft *soft, uint32_t body) {
    const Bond *bond = bond_find(world, soft->body, body, NONE);
    if (!bond) return 0;
    // A soft body bears a few times its own weight well enough without.
    float wanted = bond->touch.push / LOAD_FOR_MASS - soft->mass;
    return float_clamp(wanted, 0, LOAN_SHARE / greatest_yield(body_at(world, body)));
}

static bool is_bearing(const Soft *soft, const PlaneRow *row) {
    float height = 0;
    for (uint32_t i = 0; i < row->count; i++)
        height += row->weights[i] * vec_dot(row->normal, soft->particles.items[row->particles[i]].position);
    return height < row->level + soft->material.radius;
}

void loans_arrange(const Finder *finder) {
    Contacts *contacts = finder->contacts;
    const Soft *soft = contacts->soft;
    contacts->loans.count = 0;
    uint8_t *taken = NULL;
    for (const PlaneRow *row = contacts->rows.items; row < array_end(&contacts->rows); row++) {
        Target *target = &contacts->targets.items[row->target];
        if (target->loan == 0 || !is_bearing(soft, row)) continue;
        if (!taken) taken = scratch_marks(finder);
        for (uint32_t i = 0; i < row->count; i++) {
            const Particle *particle = &soft->particles.items[row->particles[i]];
            if (taken[row->particles[i]] || particle->inverse_mass == 0) continue;
            taken[row->particles[i]] = 1;
            target->borrowers++;
            // It comes at the body's speed along the normal. At the particle's, it would feed any flutter.
            float closing = vec_dot(row->normal, vec_sub(row->velocity, particle->velocity));
            array_push(&contacts->loans, (Loan){.particle = row->particles[i],
                                                .target = row->target,
                                                .arm = row->arm,
                                                .own_mass = particle->mass,
                                                .velocity = vec_add_scaled(particle->velocity, row->normal, closing)});
        }
    }
    for (Loan *loan = contacts->loans.items; loan < array_end(&contacts->loans); loan++) {
        const Target *target = &contacts->targets.items[loan->target];
        Vec3 *velocity = &soft->particles.items[loan->particle].velocity;
        loan->mass = target->loan / (float)target->borrowers;
        *velocity = loan->last_velocity =
            vec_add_scaled(*velocity, vec_sub(loan->velocity, *velocity), loan->mass / (loan->mass + loan->own_mass));
    }
}

// All that has changed their velocities since the last substep took them to have their own masses.
void loans_begin_substep(Contacts *contacts) {
    for (const Loan *loan = contacts->loans.items; loan < array_end(&contacts->loans); loan++) {
        Particle *particle = &contacts->soft->particles.items[loan->particle];
        particle->mass = loan->own_mass + loan->mass;
        particle->inverse_mass = 1 / particle->mass;
        particle->velocity = vec_add_scaled(loan->last_velocity, vec_sub(particle->velocity, loan->last_velocity),
                                            loan->own_mass * particle->inverse_mass);
    }
}

void loans_end_substep(const SoftRun *run, Contacts *contacts) {
    for (Loan *loan = contacts->loans.items; loan < array_end(&contacts->loans); loan++) {
        Target *target = &contacts->targets.items[loan->target];
        Particle *particle = &contacts->soft->particles.items[loan->particle];
        Vec3 gained = vec_scale(vec_sub(particle->velocity, loan->velocity), loan->mass);
        loan->velocity = loan->last_velocity = particle->velocity;
        particle->mass = loan->own_mass;
        particle->inverse_mass = 1 / particle->mass;
        proxy_push(stage_proxy(run, target->proxy), loan->arm, gained);
        target->tally.impulse = vec_sub(target->tally.impulse, gained);
        target->tally.moment = vec_sub(target->tally.moment, vec_cross(loan->arm, gained));
    }
}
