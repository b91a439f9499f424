// A proxy stands for a dynamic rigid body in the substeps of a bundle. The rigid solve has moved the body already,
// under the force that soft bodies put on it in the last tick. The proxy retraces that move, and strays from it by the
// difference between that force and what they put on it now. So at rest it does not stray at all, and the rigid solver
// has seen the whole load.
#pragma once

#include "daemon/physics/soft/stage.h"

// A velocity and a spin, or a travel and a small turn.
typedef struct {
    Vec3 linear, angular;
} Motion;

// A point at which the body lies on something that cannot yield.
typedef struct {
    Vec3 normal, arm; // the normal points into the body
    float gap;
    float bearing; // N·s in a substep: what the rigid solve had it bear, and so what may be taken off it
} Prop;

// The same on another proxy's body.
typedef struct {
    Prop prop;
    Vec3 other_arm;
    uint32_t other;
    float impulse; // beyond its bearing, in this substep
} Strut;

typedef struct {
    uint32_t body, seat; // of the soft body that moves it
    uint32_t grips;      // how many attachments pull on it
    uint32_t sharers;    // how many soft bodies may touch it
    Vec3 inverse_mass;   // along each axis
    Mat3 inverse_inertia;
    Motion velocity, shift;         // beyond a steady move from its old pose to its new one
    Motion bow_velocity, bow_shift; // the parts of those that the rigid solve has made already
    Motion bow_gain, relief;        // of velocity in each substep: from that, and from lifting the held force
    uint32_t first_prop, prop_count;
    float load;     // N: what soft bodies have held on it, or what of that has been passed on to it
    uint32_t depth; // how many times that was passed on
    uint32_t first_strut, strut_count;
} Proxy;

typedef struct {
    Array(Proxy) list;
    Array(Prop) props;
    Array(Strut) struts;
    IndexArray of_body; // trusted only where the proxy agrees
} Proxies;

static inline float soft_substep(const World *world) {
    return 1 / (world->settings.tick_rate * (float)world->settings.soft_substeps);
}

static inline Vec3 motion_at(Motion motion, Vec3 arm) {
    return vec_add(motion.linear, vec_cross(motion.angular, arm));
}

static inline Motion motion_add_scaled(Motion a, Motion b, float k) {
    return (Motion){vec_add_scaled(a.linear, b.linear, k), vec_add_scaled(a.angular, b.angular, k)};
}

static inline Motion proxy_response(const Proxy *proxy, Vec3 impulse, Vec3 angular_impulse) {
    return (Motion){vec_multiply(proxy->inverse_mass, impulse), mat_apply(proxy->inverse_inertia, angular_impulse)};
}

static inline void proxy_push(Proxy *proxy, Vec3 arm, Vec3 impulse) {
    proxy->velocity = motion_add_scaled(proxy->velocity, proxy_response(proxy, impulse, vec_cross(arm, impulse)), 1);
}

// The change of a point's velocity for an impulse there.
static inline Vec3 proxy_yield(const Proxy *proxy, Vec3 arm, Vec3 impulse) {
    return motion_at(proxy_response(proxy, impulse, vec_cross(arm, impulse)), arm);
}

// Its shift when a substep of this length ends, unless something more pushes it.
static inline Motion proxy_ahead(const Proxy *proxy, float substep) {
    return motion_add_scaled(proxy->shift, proxy->velocity, substep);
}

// Whether a body takes part through a proxy. A steered one goes where its controller puts it.
static inline bool body_yields(const World *world, uint32_t body) {
    return body_is_dynamic(world, body) && !body_is_steered(world, body);
}

// 1/kg: no point of it has a greater inverse mass in any direction.
static inline float greatest_yield(const Body *body) {
    return body->inertia.inverse_mass +
           body->inertia.inverse_moment * (1 + body->inertia.excess_x) * body->reach * body->reach;
}

// For the contact's body a.
Prop prop_of_contact(const World *world, const Contact *contact, uint32_t point);

// NONE if it has none.
uint32_t proxy_find(const Proxies *proxies, uint32_t body);
// `way` is the body's move in this tick.
uint32_t proxy_add(Proxies *proxies, const World *world, uint32_t body, uint32_t seat, Motion way);
// For a volume of this mass that is near it, on the side that `facing` points to. If that could press it onto a prop,
// it is made heavy enough to hold the volume up. The props take the momentum that it would have had.
void proxy_brace(Proxy *proxy, const Prop *props, Vec3 facing, float mass);
// Takes note of a force that the rigid solve has held on it.
void proxy_relieve(Proxy *proxy, const World *world, Vec3 force, Vec3 torque);
// Call it as each substep begins, the first included.
void proxy_begin_substep(Proxy *proxy, float substep, bool first);
// How far it will have strayed from the body's own move when this substep ends.
Motion proxy_stray_ahead(const Proxy *proxy, float substep);
void proxy_rest_on_props(Proxy *proxy, const Prop *props, float substep, bool first_iteration);
// Gives the body what its proxy has gained.
void proxy_finish(const Proxy *proxy, World *world, Worker *worker);
