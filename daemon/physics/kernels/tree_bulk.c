// Weighs what each of a tree's joints carries. A hard motor has to know when to start braking, and the joint kernel
// sees only its own two bodies.
#include "daemon/physics/kernels/tree.h"

// The same bulk, seen from where its centre is at `d`.
static Bulk bulk_at(const Bulk *bulk, WideVec d) {
    WideVec m = bulk->first_moment;
    WideSymmetric mixed = {2.0F * m.x * d.x, m.x * d.y + m.y * d.x, m.x * d.z + m.z * d.x,
                           2.0F * m.y * d.y, m.y * d.z + m.z * d.y, 2.0F * m.z * d.z};
    return (Bulk){bulk->mass, bulk->turning, wvec_add_scaled(m, d, bulk->mass),
                  wsym_add(wsym_add(bulk->second_moment, mixed), wsym_outer(d, bulk->mass))};
}

static void add_bulk(Bulk *whole, const Bulk *part) {
    *whole =
        (Bulk){whole->mass + part->mass, whole->turning + part->turning,
               wvec_add(whole->first_moment, part->first_moment), wsym_add(whole->second_moment, part->second_moment)};
}

static void add_own_body(const Batch *batch, TreeJoint *joint) {
    float masses[LANES], moments[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        uint32_t seat = joint->seats[lane];
        const BodyInertia *inertia = &body_at(batch_seat_world(batch, seat), batch->rows.bodies.items[seat])->inertia;
        masses[lane] = inertia->inverse_mass, moments[lane] = inertia->inverse_moment;
    }
    Wide inverse_mass, inverse_moment;
    memcpy(&inverse_mass, masses, sizeof masses);
    memcpy(&inverse_moment, moments, sizeof moments);
    joint->bulk.mass += wide_reciprocal(inverse_mass);
    joint->bulk.turning += wide_reciprocal(inverse_moment);
}

static void set_eases(const TreeJoint *joint, const Bulk *about_anchor) {
    const WideSymmetric *second = &about_anchor->second_moment;
    for (int row = 0; row < SLIDE_X; row++) {
        WideVec axis = joint->block->turns[row].axis;
        Wide along = wvec_dot(axis, wsym_apply(second, axis)) * wide_reciprocal(wvec_dot(axis, axis));
        joint->block->actuators[row].ease =
            1.0F / (second->xx + second->yy + second->zz - along + about_anchor->turning);
    }
    for (int row = SLIDE_X; row < joint->build.rows; row++)
        joint->block->actuators[row].ease = 1.0F / about_anchor->mass;
}

// Such a one carries nothing.
static Mask is_idle_drive(const TreeJoint *joint) {
    if (is_pinned(joint->build)) return mask_none();
    Mask idle = wide_is(joint->block->form.turns, TURNS_SHORTEST);
    for (int row = 0; row < JOINT_AXES; row++)
        idle = mask_without(idle, wide_positive(joint->block->actuators[row].most));
    return idle;
}

static Bulk bulk_unless(const Bulk *bulk, Mask nothing) {
    Wide k = wide_pick(nothing, wide(0), wide(1));
    const WideSymmetric *m = &bulk->second_moment;
    return (Bulk){k * bulk->mass,
                  k * bulk->turning,
                  wvec_scale(bulk->first_moment, k),
                  {k * m->xx, k * m->xy, k * m->xz, k * m->yy, k * m->yz, k * m->zz}};
}

void WITH_LANES(tree_weigh_branches)(const Batch *batch, const Solving *tree) {
    for (uint32_t i = 0; i <= tree->count; i++) memset(&tree->joints[i].bulk, 0, sizeof(Bulk));
    for (uint32_t i = 0; i < tree->count; i++) {
        TreeJoint *joint = &tree->joints[i];
        const TreeNode *node = &tree->nodes[i];
        add_own_body(batch, joint);
        Bulk about_anchor = bulk_at(&joint->bulk, wvec_sub(wvec_zero(), node->side->arm));
        if (joint->build.actuated) set_eases(joint, &about_anchor);
        Bulk carried = bulk_unless(&about_anchor, is_idle_drive(joint));
        Bulk part = bulk_at(&carried, node->parent_side->arm);
        add_bulk(&tree->joints[node->parent].bulk, &part);
    }
}
