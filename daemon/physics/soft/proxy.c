#include "daemon/physics/soft/proxy.h"

#include "daemon/base/turn.h"

// As in the rigid solver: a move of more than this share of a body's thickness is swept.
#define SWEPT_SHARE 0.5F

// A braced body has at least this share of the volume's mass. It is braced within this cosine of a prop's normal.
#define BRACED_SHARE 0.5F
#define PRESSED_COSINE 0.7F

uint32_t proxy_find(const Proxies *proxies, uint32_t body) {
    uint32_t index = body < proxies->of_body.count ? proxies->of_body.items[body] : NONE;
    return index < proxies->list.count && proxies->list.items[index].body == body ? index : NONE;
}

Prop prop_of_contact(const World *world, const Contact *contact, uint32_t point) {
    const float *impulses = contact->points.impulse;
    float sum = impulses[0] + impulses[1] + impulses[2] + impulses[3];
    float scale = sum > 0 ? contact->grip.total / (sum * (float)world->settings.soft_substeps) : 0;
    return (Prop){vec_negate(contact->frame.normal), contact->anchors.at[point],
                  float_max(contact->points.separation[point], 0), impulses[point] * scale};
}

// Without these, a light body on the ground would offer a soft one no more resistance than if it floated.
static void add_props(Proxies *proxies, const World *world, uint32_t body) {
    GRAPH_EACH(end, &world->pair_graph, body) {
        const Pair *pair = pair_at(world, graph_edge(end));
        if (pair->body_a != body || body_is_dynamic(world, wheel_bearer(world, pair->body_b))) continue;
        EACH_CONTACT(index, world, pair) {
            const Contact *contact = contact_at(world, index);
            for (uint32_t i = 0; i < contact->point_count; i++)
                array_push(&proxies->props, prop_of_contact(world, contact, i));
        }
    }
}

// The body's velocity is taken to have changed at the steady rate that gives both its way and its velocity now: n
// substeps that each gain g, from -g (n + 1) / 2, add nothing to the way and end at g (n - 1) / 2.
static void set_bow(Proxy *proxy, const World *world, Motion way) {
    const BodyVelocity *now = &body_at(world, proxy->body)->velocity;
    float substeps = (float)world->settings.soft_substeps;
    if (substeps == 1) return;
    Motion excess = motion_add_scaled((Motion){now->linear, now->angular}, way, -world->settings.tick_rate);
    proxy->bow_gain = motion_add_scaled((Motion){0}, excess, 2 / (substeps - 1));
    proxy->velocity = proxy->bow_velocity = motion_add_scaled((Motion){0}, proxy->bow_gain, -(substeps + 1) / 2);
}

uint32_t proxy_add(Proxies *proxies, const World *world, uint32_t body, uint32_t seat, Motion way) {
    const Body *record = body_at(world, body);
    uint32_t locks = (uint32_t)record->load.locks;
    float inverse = record->inertia.inverse_mass;
    Proxy proxy = {
        .body = body,
        .seat = seat,
        .inverse_mass = {locks & LOCK_X ? 0 : inverse, locks & LOCK_Y ? 0 : inverse, locks & LOCK_Z ? 0 : inverse},
        .inverse_inertia = {mass_spin_from(record, (Vec3){1, 0, 0}), mass_spin_from(record, (Vec3){0, 1, 0}),
                            mass_spin_from(record, (Vec3){0, 0, 1})},
        .first_prop = proxies->props.count,
    };
    set_bow(&proxy, world, way);
    add_props(proxies, world, body);
    proxy.prop_count = proxies->props.count - proxy.first_prop;
    table_cover(&proxies->of_body, body);
    proxies->of_body.items[body] = proxies->list.count;
    array_push(&proxies->list, proxy);
    return proxies->list.count - 1;
}

void proxy_brace(Proxy *proxy, const Prop *props, Vec3 facing, float mass) {
    Vec3 inverse = proxy->inverse_mass;
    float lightness = float_max(inverse.x, float_max(inverse.y, inverse.z)) * mass * BRACED_SHARE;
    bool is_pressed = false;
    for (uint32_t i = 0; i < proxy->prop_count; i++)
        is_pressed |= vec_dot(props[proxy->first_prop + i].normal, facing) > PRESSED_COSINE;
    if (!is_pressed || lightness <= 1) return;
    float scale = 1 / lightness;
    Mat3 *m = &proxy->inverse_inertia;
    *m = (Mat3){vec_scale(m->x, scale), vec_scale(m->y, scale), vec_scale(m->z, scale)};
    proxy->inverse_mass = vec_scale(inverse, scale);
    proxy->relief = motion_add_scaled((Motion){0}, proxy->relief, scale);
}

void proxy_relieve(Proxy *proxy, const World *world, Vec3 force, Vec3 torque) {
    proxy->relief = motion_add_scaled(proxy->relief, proxy_response(proxy, force, torque), -soft_substep(world));
    proxy->load += vec_length(force);
}

void proxy_begin_substep(Proxy *proxy, float substep, bool first) {
    if (!first) {
        proxy->shift = proxy_ahead(proxy, substep);
        proxy->bow_shift = motion_add_scaled(proxy->bow_shift, proxy->bow_velocity, substep);
    }
    proxy->bow_velocity = motion_add_scaled(proxy->bow_velocity, proxy->bow_gain, 1);
    proxy->velocity = motion_add_scaled(motion_add_scaled(proxy->velocity, proxy->bow_gain, 1), proxy->relief, 1);
}

Motion proxy_stray_ahead(const Proxy *proxy, float substep) {
    return motion_add_scaled(proxy_ahead(proxy, substep),
                             motion_add_scaled(proxy->bow_shift, proxy->bow_velocity, substep), -1);
}

void proxy_rest_on_props(Proxy *proxy, const Prop *props, float substep, bool first_iteration) {
    for (uint32_t i = 0; i < proxy->prop_count; i++) {
        const Prop *prop = &props[proxy->first_prop + i];
        float gap = prop->gap + vec_dot(prop->normal, motion_at(proxy_stray_ahead(proxy, substep), prop->arm));
        float yield = vec_dot(prop->normal, proxy_yield(proxy, prop->arm, prop->normal));
        if (yield <= 0) continue;
        float impulse = float_max(-gap / (substep * yield), first_iteration ? -prop->bearing : 0);
        proxy_push(proxy, prop->arm, vec_scale(prop->normal, impulse));
    }
}

static Vec3 within(Vec3 v, float most) {
    float length = vec_length(v);
    return length > most ? vec_scale(v, most / length) : v;
}

void proxy_finish(const Proxy *proxy, World *world, Worker *worker) {
    const WorldSettings *settings = &world->settings;
    uint32_t index = proxy->body;
    Body *body = body_at(world, index);
    Motion stray = proxy_stray_ahead(proxy, soft_substep(world));
    Motion gain = motion_add_scaled(proxy->velocity, proxy->bow_velocity, -1);
    float gained = vec_length(gain.linear) + vec_length(gain.angular) * body->reach;
    float moved = vec_length(stray.linear) + vec_length(stray.angular) * body->reach;
    // Only a soft body whose numbers have overflowed, and which is disabled for it, can leave these not finite.
    if (!isfinite(gained + moved) || gained + moved == 0) return;
    float most_spin = settings->max_spin * body->attitude.spin_scale;
    body->velocity.linear = within(vec_add(body->velocity.linear, gain.linear), settings->max_speed);
    body->velocity.angular = within(vec_add(body->velocity.angular, gain.angular), most_spin);
    Vec3 travel = within(stray.linear, settings->max_speed / settings->tick_rate);
    Quat turn = quat_from_turn(within(stray.angular, most_spin / settings->tick_rate));
    Quat rotation = quat_normalize(quat_multiply(turn, body->attitude.rotation));
    if (moved > SWEPT_SHARE * body->thickness)
        travel = vec_scale(travel, body_sweep(world, index, travel, rotation, true, &worker->found).share);
    body_carry(body, travel, rotation);
    world->odometers.items[index] += vec_length(travel) + vec_length(stray.angular) * body->turn_reach;
    // A recycled contact knows only of what the solver moves.
    if (node_at(world, index)->colours != 0) body_outdate_contacts(world, index);
    colliders_follow(world, index, travel, &worker->escaped);
    float own = detail_at(world, index)->options.sleep_speed;
    if (gained > (own < 0 ? settings->sleep_speed : own)) body_wake_late(world, index);
}
