// Weighs what each of a tree's joints carries. A hard motor has to know when to start braking, and the kernel sees only
// its own two bodies.
#include "daemon/physics/solver/tree.h"

// The same bulk, seen from where its centre is at `offset`.
static Bulk bulk_at(const Bulk *bulk, Vec3 offset) {
    WideVec d = wvec(offset), m = wvec(bulk->first_moment);
    WideSymmetric mixed = {2 * m.x * d.x, m.x * d.y + m.y * d.x, m.x * d.z + m.z * d.x,
                           2 * m.y * d.y, m.y * d.z + m.z * d.y, 2 * m.z * d.z};
    return (Bulk){bulk->mass, bulk->turning, vec_add_scaled(bulk->first_moment, offset, bulk->mass),
                  wsym_add(wsym_add(bulk->second_moment, mixed), wsym_outer(d, bulk->mass))};
}

static bool is_idle_drive(const TreeJoint *joint) {
    if (is_pinned(joint->build) || joint->block.form.turns != TURNS_SHORTEST) return false;
    for (int row = 0; row < JOINT_AXES; row++)
        if (joint->block.actuators[row].most > 0) return false;
    return true;
}

void tree_weigh_branches(const Batch *batch, const Solving *tree) {
    for (uint32_t i = 0; i <= tree->count; i++) tree->joints[i].bulk = (Bulk){0};
    for (uint32_t i = 0; i < tree->count; i++) {
        TreeJoint *joint = &tree->joints[i];
        const World *world = batch_seat_world(batch, joint->child_seat);
        const BodyInertia *inertia = &body_at(world, batch->rows.bodies.items[joint->child_seat])->inertia;
        joint->bulk.mass += 1 / inertia->inverse_mass;
        joint->bulk.turning += 1 / inertia->inverse_moment;
        Vec3 arm_a = vec_of(joint->block.a.arm), arm_b = vec_of(joint->block.b.arm);
        Bulk about_anchor = bulk_at(&joint->bulk, vec_negate(joint->child_is_a ? arm_a : arm_b));
        const WideSymmetric *second = &about_anchor.second_moment;
        for (int row = 0; joint->build.actuated && row < joint->build.rows; row++) {
            WideVec axis = wvec(vec_normalize(vec_of(row_at(&joint->block, row)->axis)));
            float moment = second->xx + second->yy + second->zz - wvec_dot(axis, wsym_apply(second, axis));
            joint->block.actuators[row].ease = 1 / (row < SLIDE_X ? moment + about_anchor.turning : about_anchor.mass);
        }
        if (is_idle_drive(joint)) continue;
        Bulk part = bulk_at(&about_anchor, joint->child_is_a ? arm_b : arm_a);
        Bulk *whole = &tree->joints[tree->nodes[i].parent].bulk;
        *whole =
            (Bulk){whole->mass + part.mass, whole->turning + part.turning,
                   vec_add(whole->first_moment, part.first_moment), wsym_add(whole->second_moment, part.second_moment)};
    }
}
