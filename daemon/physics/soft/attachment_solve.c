// Attachments in a step.
//
// A light particle between a taut rope and a heavy load would be pulled to and fro, and pass on only what its own mass
// can. So while the elements are solved it borrows what mass the rigid body is sure to have at the anchor, and what
// they give that mass is then handed to the body.
#include "daemon/base/lanes/vectors.h"
#include "daemon/base/turn.h"
#include "daemon/physics/soft/touch.h"

// What cannot yield lends this many times the soft body's own mass. More would only lose the force in rounding.
#define MOST_LENT 100.0F

// m/s: how fast a particle and its anchor are drawn together, once an edit has parted them.
#define REELING_SPEED 10.0F

// 1/kg: what its spring adds to the bodies' inverse masses, in an implicit step.
static float softness_of(const Attachment *attachment, float substep) {
    return attachment->stiffness > 0 ? 1 / (substep * (substep * attachment->stiffness + attachment->damping)) : 0;
}

Grip grip_of(const World *world, const TouchStage *stage, const Soft *soft, const Attachment *attachment) {
    Position anchor = attachment_anchor(world, attachment);
    Motion way = body_way(world, stage, attachment->body);
    Grip grip = {.proxy = NONE,
                 .to = position_sub(anchor, soft->origin),
                 .arm_to = position_sub(anchor, body_centre(body_at(world, attachment->body)))};
    grip.arm_from = quat_unrotate(quat_from_turn(way.angular), grip.arm_to);
    grip.from = vec_sub(grip.to, vec_add(way.linear, vec_sub(grip.arm_to, grip.arm_from)));
    if (attachment->stiffness > 0) return grip;
    Vec3 place = soft->particles.items[attachment->particle].position, gap = vec_sub(place, grip.from);
    float length = vec_length(gap), closed = REELING_SPEED / world->settings.tick_rate;
    if (length > closed) grip.to = vec_add_scaled(grip.to, gap, 1 - closed / length);
    grip.from = place;
    return grip;
}

void grips_begin_tick(const World *world, const TouchStage *stage, Contacts *contacts) {
    const Soft *soft = contacts->soft;
    array_resize(&contacts->grips, soft->attachments.count);
    for (uint32_t i = 0; i < soft->attachments.count; i++) {
        contacts->grips.items[i] = grip_of(world, stage, soft, &soft->attachments.items[i]);
        soft->attachments.items[i].force = (Vec3){0, 0, 0};
    }
}

static Vec3 between(Vec3 from, Vec3 to, float share) {
    return vec_add_scaled(from, vec_sub(to, from), share);
}

static Vec3 arm_now(const SoftRun *run, const Grip *grip, const Proxy *proxy) {
    Vec3 arm = between(grip->arm_from, grip->arm_to, ((float)run->step + 0.5F) / (float)run->substeps);
    return proxy ? vec_add(arm, vec_cross(proxy->shift.angular, arm)) : arm;
}

// The change of the anchor's velocity for an impulse there.
static WideSymmetric yield_at(const Proxy *proxy, Vec3 arm) {
    if (!proxy) return wsym_diagonal(0);
    Mat3 m = proxy->inverse_inertia;
    WideSymmetric yield = wsym_at_arm(&(WideSymmetric){m.x.x, m.x.y, m.x.z, m.y.y, m.y.z, m.z.z}, wvec(arm));
    yield.xx += proxy->inverse_mass.x, yield.yy += proxy->inverse_mass.y, yield.zz += proxy->inverse_mass.z;
    return yield;
}

// The impulse is on the particle's side.
static void pull_body(Attachment *attachment, Grip *grip, Proxy *proxy, Vec3 arm, Vec3 impulse) {
    grip->impulse = vec_add(grip->impulse, impulse);
    attachment->force = vec_sub(attachment->force, impulse);
    if (!proxy) return;
    grip->moment = vec_sub(grip->moment, vec_cross(arm, impulse));
    proxy_push(proxy, arm, vec_negate(impulse));
}

static void hold(const SoftRun *run, const Contacts *contacts, Attachment *attachment, Grip *grip) {
    const Particle *particle = &contacts->soft->particles.items[attachment->particle];
    Proxy *proxy = stage_proxy(run, grip->proxy);
    if (!proxy && particle->inverse_mass == 0) return;
    Vec3 arm = arm_now(run, grip, proxy);
    Vec3 error = vec_sub(particle->position, between(grip->from, grip->to, (float)run->step / (float)run->substeps));
    Vec3 velocity = vec_add_scaled(particle->velocity, vec_sub(grip->to, grip->from), -1 / contacts->seconds);
    if (proxy) {
        error = vec_sub(error, motion_at(proxy->shift, arm));
        velocity = vec_sub(velocity, motion_at(proxy->velocity, arm));
    }
    float softness = softness_of(attachment, run->substep);
    float rate = softness > 0 ? softness * run->substep * attachment->stiffness : run->inverse_substep;
    Vec3 excess = vec_add_scaled(vec_add_scaled(velocity, error, rate), grip->impulse, softness);
    WideFactors factors = wsym_factor(wsym_add(yield_at(proxy, arm), wsym_diagonal(particle->inverse_mass + softness)));
    Vec3 impulse = vec_negate(vec_of(wfactors_solve(&factors, wvec(excess))));
    particle_push(contacts->soft, attachment->particle, impulse);
    pull_body(attachment, grip, proxy, arm, impulse);
}

void grips_before_elements(const SoftRun *run, Contacts *contacts) {
    const Soft *soft = contacts->soft;
    for (uint32_t i = 0; i < contacts->grips.count; i++) {
        if (run->iteration == 0) contacts->grips.items[i].impulse = (Vec3){0, 0, 0};
        hold(run, contacts, &soft->attachments.items[i], &contacts->grips.items[i]);
    }
    for (uint32_t i = 0; i < contacts->grips.count; i++) {
        Grip *grip = &contacts->grips.items[i];
        Particle *particle = &soft->particles.items[soft->attachments.items[i].particle];
        if (particle->inverse_mass == 0) continue;
        const Proxy *proxy = stage_proxy(run, grip->proxy);
        WideSymmetric yield = yield_at(proxy, arm_now(run, grip, proxy));
        // No eigenvalue is above the greatest sum of a row's sizes. All the body's grips borrow at once.
        float most = float_max(
            float_max(yield.xx + fabsf(yield.xy) + fabsf(yield.xz), yield.yy + fabsf(yield.xy) + fabsf(yield.yz)),
            yield.zz + fabsf(yield.xz) + fabsf(yield.yz));
        float shared =
            (proxy ? most * (float)proxy->grips : 0) + softness_of(&soft->attachments.items[i], run->substep);
        grip->lent = 1 / float_max(shared, 1 / (MOST_LENT * soft->mass));
        grip->velocity = particle->velocity;
        particle->inverse_mass = 1 / (particle->mass + grip->lent);
    }
}

void grips_after_elements(const SoftRun *run, Contacts *contacts) {
    const Soft *soft = contacts->soft;
    for (uint32_t i = 0; i < contacts->grips.count; i++) {
        Grip *grip = &contacts->grips.items[i];
        Particle *particle = &soft->particles.items[soft->attachments.items[i].particle];
        if (particle->inverse_mass == 0) continue;
        Proxy *proxy = stage_proxy(run, grip->proxy);
        particle->inverse_mass = 1 / particle->mass;
        pull_body(&soft->attachments.items[i], grip, proxy, arm_now(run, grip, proxy),
                  vec_scale(vec_sub(grip->velocity, particle->velocity), grip->lent));
    }
    for (uint32_t i = 0; i < contacts->grips.count; i++)
        hold(run, contacts, &soft->attachments.items[i], &contacts->grips.items[i]);
}
