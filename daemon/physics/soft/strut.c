// A light body that passes a soft one's load on, as a pallet does to its cargo or a hand to its arm, would answer with
// its own mass alone. The held force would then follow the load too late, and pump its bouncing up. So the bodies that
// it passes the load to get proxies too, and a *strut* stands for each contact or joint between them. A strut acts only
// on how far the two stray, so it does nothing at rest.
#include "daemon/physics/soft/touch.h"

// m/s²: a body that the load would speed up more than this is taken to pass it on.
#define PASSING_ACCELERATION 15.0F

// Of a strut's last impulse. It begins a substep with that, so that the soft body feels all that it bears.
#define RECALLED_SHARE 0.9F

// In links from a body that a soft one meets.
enum { MOST_DEPTH = 4 };

typedef struct {
    const World *world;
    SoftStage *stage;
    uint32_t proxy;
} Passer;

// Returns the other's proxy; or NONE if it does not yield, or if it has made the struts between the two.
static uint32_t pass_load(const Passer *passer, uint32_t body, float force) {
    if (!body_yields(passer->world, body)) return NONE;
    TouchStage *touch = passer->stage->touch;
    uint32_t known = touch->proxies.list.count, seat = touch->proxies.list.items[passer->proxy].seat;
    uint32_t index = proxy_take(passer->world, passer->stage, &touch->contacts.items[seat], body);
    Proxy *own = &touch->proxies.list.items[passer->proxy], *other = &touch->proxies.list.items[index];
    if (index == known) other->depth = own->depth + 1;
    other->load = float_max(other->load, float_min(own->load, force));
    return other->strut_count > 0 ? NONE : index;
}

static void add_strut(const Passer *passer, uint32_t other, Prop prop) {
    Proxies *proxies = &passer->stage->touch->proxies;
    Vec3 apart = position_sub(body_centre(body_at(passer->world, proxies->list.items[passer->proxy].body)),
                              body_centre(body_at(passer->world, proxies->list.items[other].body)));
    array_push(&proxies->struts, (Strut){prop, vec_add(prop.arm, apart), other, 0});
}

static void follow_contacts(const Passer *passer, uint32_t body) {
    const World *world = passer->world;
    GRAPH_EACH(end, &world->pair_graph, body) {
        const Pair *pair = pair_at(world, graph_edge(end));
        EACH_CONTACT(index, world, pair) {
            const Contact *contact = contact_at(world, index);
            uint32_t other = pass_load(passer, graph_across(&world->pair_graph, end),
                                       contact->grip.total * world->settings.tick_rate);
            for (uint32_t i = 0; other != NONE && i < contact->point_count; i++) {
                Prop prop = prop_of_contact(world, contact, i);
                if (pair->body_a != body)
                    prop.normal = vec_negate(prop.normal), prop.arm = vec_add(prop.arm, contact->frame.offset);
                add_strut(passer, other, prop);
            }
        }
    }
}

// A joint that holds its anchors together passes on any load. Another is taken to hold along the force that it bears.
static void follow_joints(const Passer *passer, uint32_t body) {
    const World *world = passer->world;
    GRAPH_EACH(end, &world->joint_graph, body) {
        const Joint *joint = joint_at(world, graph_edge(end));
        float force = joint->kind == LINK_LOOSE_JOINT ? vec_length(joint->load.force) : INFINITY;
        if (!joint->linked || !(force > 0)) continue;
        uint32_t other = pass_load(passer, graph_across(&world->joint_graph, end), force);
        if (other == NONE) continue;
        const Body *b = body_at(world, joint->b);
        Position anchor = position_add(b->position, quat_rotate(b->attitude.rotation, joint->sides[1].frame.position));
        Prop prop = {.arm = position_sub(anchor, body_centre(body_at(world, body))),
                     .bearing = force * soft_substep(world)};
        if (joint->kind == LINK_LOOSE_JOINT) {
            prop.normal = vec_scale(joint->load.force, (joint->b == body ? 1.0F : -1.0F) / force);
            add_strut(passer, other, prop);
            continue;
        }
        static const Vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        for (size_t i = 0; i < COUNT_OF(axes); i++) {
            prop.normal = axes[i];
            add_strut(passer, other, prop);
        }
    }
}

void struts_find(const World *world, SoftStage *stage) {
    Proxies *proxies = &stage->touch->proxies;
    proxies->struts.count = 0;
    for (uint32_t i = 0; i < proxies->list.count; i++) {
        Proxy *proxy = &proxies->list.items[i];
        // A slack rope can snap taut within the tick.
        if (proxy->grips > 0) proxy->load = INFINITY;
        uint32_t body = proxy->body, first = proxies->struts.count;
        float acceleration = proxy->load * body_at(world, body)->inertia.inverse_mass;
        if (proxy->depth == MOST_DEPTH || acceleration < PASSING_ACCELERATION) continue;
        follow_contacts(&(Passer){world, stage, i}, body);
        follow_joints(&(Passer){world, stage, i}, body);
        proxies->list.items[i].first_strut = first;
        proxies->list.items[i].strut_count = proxies->struts.count - first;
    }
}

static void push_apart(const SoftRun *run, Proxy *proxy, Strut *strut, float impulse) {
    strut->impulse += impulse;
    proxy_push(proxy, strut->prop.arm, vec_scale(strut->prop.normal, impulse));
    proxy_push(stage_proxy(run, strut->other), strut->other_arm, vec_scale(strut->prop.normal, -impulse));
}

void struts_recall(const SoftRun *run, Proxy *proxy) {
    for (uint32_t i = 0; i < proxy->strut_count; i++) {
        Strut *strut = &run->stage->touch->proxies.struts.items[proxy->first_strut + i];
        float last = strut->impulse;
        strut->impulse = 0;
        push_apart(run, proxy, strut, RECALLED_SHARE * last);
    }
}

void struts_solve(const SoftRun *run, Proxy *proxy) {
    for (uint32_t i = 0; i < proxy->strut_count; i++) {
        Strut *strut = &run->stage->touch->proxies.struts.items[proxy->first_strut + i];
        const Prop *prop = &strut->prop;
        Proxy *other = stage_proxy(run, strut->other);
        Vec3 strayed = vec_sub(motion_at(proxy_stray_ahead(proxy, run->substep), prop->arm),
                               motion_at(proxy_stray_ahead(other, run->substep), strut->other_arm));
        Vec3 yield =
            vec_add(proxy_yield(proxy, prop->arm, prop->normal), proxy_yield(other, strut->other_arm, prop->normal));
        float gap = prop->gap + vec_dot(prop->normal, strayed), along = vec_dot(prop->normal, yield);
        if (along <= 0) continue;
        push_apart(run, proxy, strut, float_max(-gap / (run->substep * along), -prop->bearing - strut->impulse));
    }
}
