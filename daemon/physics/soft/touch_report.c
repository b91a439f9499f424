// What passed between soft bodies and rigid ones in a tick.
#include "daemon/physics/api/touch.h"
#include "daemon/physics/soft/touch.h"

// A rigid body is light for a volume that has more than this many times its mass.
#define LIGHT_RATIO 2.0F

typedef struct {
    Vec3 normal, arm, impulse;
    float approach;
    uint32_t surface;
} Push;

static void tally_push(Target *target, const Push *push) {
    float size = vec_dot(push->impulse, push->normal);
    if (!(size > 0)) return;
    Tally *tally = &target->tally;
    tally->count++;
    tally->push += size;
    tally->impulse = vec_add(tally->impulse, push->impulse);
    tally->moment = vec_add(tally->moment, vec_cross(push->arm, push->impulse));
    if (push->approach > tally->approach) tally->approach = push->approach, tally->approach_normal = push->normal;
    if (size <= tally->hardest) return;
    tally->hardest = size;
    tally->normal = push->normal, tally->arm = push->arm, tally->surface = push->surface;
}

void contacts_tally(Contacts *contacts) {
    for (const PlaneBlock *b = contacts->blocks.items; b < array_end(&contacts->blocks); b++) {
        EACH_LANE(lane, b->pressed)
        tally_push(&contacts->targets.items[b->target],
                   &(Push){lane_vec(b->normal, lane), lane_vec(b->arm, lane), lane_vec(b->impulse, lane),
                           b->approach[lane], b->surfaces[lane]});
    }
    for (const PlaneRow *row = contacts->rows.items; row < array_end(&contacts->rows); row++)
        tally_push(&contacts->targets.items[row->target],
                   &(Push){row->normal, row->arm, row->impulse, row->approach, row->surface});
}

// The point is that of the collider that has pushed most.
static void report_target(World *world, const Contacts *contacts, const Target *target, Bond *bond) {
    const Tally *tally = &target->tally;
    BondTouch *touch = &bond->touch;
    float rate = 1 / contacts->seconds;
    if (tally->count == 0) return;
    if (tally->push * rate > touch->push) {
        touch->point = position_add(contacts->origin, vec_add(target->centre, tally->arm));
        touch->normal = vec_negate(tally->normal);
        touch->collider = collider_rank(world, target->collider);
        touch->surface = tally->surface;
    }
    if (tally->approach > vec_length(touch->velocity_before))
        touch->velocity_before = vec_scale(tally->approach_normal, tally->approach);
    touch->count += tally->count;
    touch->push += tally->push * rate;
    touch->force = vec_add_scaled(touch->force, tally->impulse, -rate);
    if (target->proxy != NONE) {
        bond->force = vec_add_scaled(bond->force, tally->impulse, -rate);
        bond->torque = vec_add_scaled(bond->torque, tally->moment, -rate);
    }
    // A belt's load stays awake however slowly it runs.
    if (!vec_is_zero(target->belt)) body_wake_late(world, bond->a);
}

// Only what has lasted through two ticks is held. A blow would land a second time on whatever is behind the body.
static float lasting_share(const Bond *bond, Motion before, float reach) {
    float per_area = 1 / (reach * reach);
    float now = vec_dot(bond->force, bond->force) + vec_dot(bond->torque, bond->torque) * per_area;
    float both = vec_dot(bond->force, before.linear) + vec_dot(bond->torque, before.angular) * per_area;
    return now > 0 && isfinite(now + both) ? float_clamp(both / now, 0, 1) : 0;
}

// A light body that is held against another gives way by the spring between those two, a tick late, and a volume that
// lay on it would be shaken ever harder. So its load comes on by this share in each tick. Its props bear the rest.
static float loading_rate(const World *world, const Soft *soft, uint32_t body) {
    float yield = body_at(world, body)->inertia.inverse_mass * soft->mass;
    bool is_pressed = soft->fabric->kind == FABRIC_SOLID && node_at(world, body)->colours != 0;
    return is_pressed && yield > LIGHT_RATIO ? LIGHT_RATIO / yield : 1;
}

void contacts_report(World *world, Contacts *contacts) {
    const Soft *soft = contacts->soft;
    contacts->loads.count = 0;
    EACH_RIGID_BOND(bond, world, soft->body) {
        array_push(&contacts->loads, (Motion){bond->force, bond->torque});
        bond->force = bond->torque = (Vec3){0, 0, 0};
    }
    for (const Target *target = contacts->targets.items; target < array_end(&contacts->targets); target++)
        report_target(world, contacts, target, bond_find(world, soft->body, target->body, NONE));
    for (uint32_t i = 0; i < soft->attachments.count; i++) {
        Attachment *attachment = &soft->attachments.items[i];
        attachment->force = vec_scale(attachment->force, 1 / contacts->seconds);
        if (!isfinite(vec_length(attachment->force))) attachment->force = (Vec3){0, 0, 0};
        if (contacts->grips.items[i].proxy == NONE) continue;
        Bond *bond = bond_find(world, soft->body, attachment->body, NONE);
        bond->force = vec_add(bond->force, attachment->force);
        bond->torque = vec_add_scaled(bond->torque, contacts->grips.items[i].moment, 1 / contacts->seconds);
    }
    const Motion *before = contacts->loads.items;
    EACH_RIGID_BOND(bond, world, soft->body) {
        if (!isfinite(vec_length(bond->force) + vec_length(bond->torque) + vec_length(bond->touch.force) +
                      bond->touch.push)) {
            bond->force = bond->torque = (Vec3){0, 0, 0};
            bond->touch = (BondTouch){0};
        }
        float reach = body_at(world, bond->b)->reach, rate = loading_rate(world, soft, bond->b);
        float kept = lasting_share(bond, motion_add_scaled((Motion){0}, *before, bond->held), reach);
        bond->held = rate * lasting_share(bond, *before++, reach) + (1 - rate) * kept;
    }
}

uint32_t soft_read_contacts(const World *world, BodyId id, SoftContact *contacts, uint32_t room) {
    uint32_t count = 0;
    EACH_BOND(end, world, slot_of_id(id)) {
        const Bond *bond = bond_at(world, graph_edge(end));
        if (bond->touch.count == 0) continue;
        if (count < room)
            contacts[count] =
                (SoftContact){slots_id(&world->body_slots, graph_across(&world->bonds.graph, end)), bond->touch.count,
                              vec_scale(bond->touch.force, bond->a == slot_of_id(id) ? -1 : 1)};
        count++;
    }
    return count;
}
