// The `detail` of `body.get`: what the solver holds for a body.
#include "daemon/base/memory.h"
#include "daemon/service/commands/reports.h"
#include "daemon/service/diagnosis/wording.h"
#include "schemas/params_diagnosis.h"

#include <float.h>

// Nanoseconds to find a link and to pack it, or less.
enum { LINK_TIME = 2500 };

enum { LINK_ENTRIES = 4, ISLAND_ENTRIES = 4, STATE_ENTRIES = 14 };

static void put_link(msgpack_packer *out, const Realm *realm, const LinkReading *link) {
    put_other(out, realm, link->other);
    put_text(out, "other_name",
             directory_name(&realm->names[OBJECT_BODY], link->other ? realm_body(realm, link->other)->name : NONE));
    put_integer_if(out, "color", link->colour != LINK_SERIAL, link->colour);
}

static void pack_joint_link(msgpack_packer *out, const Realm *realm, const LinkReading *link) {
    JointLoad load = joint_load(realm->world, link->joint);
    bool is_b = joint_definition(realm->world, link->joint).b != link->other;
    msgpack_pack_map(out, LINK_ENTRIES + 5);
    put_link(out, realm, link);
    put_integer(out, "joint", link->joint);
    put_text(out, "name", realm_joint_name(realm, link->joint));
    put_vec(out, "force", is_b ? load.force : vec_negate(load.force));
    put_vec(out, "torque", is_b ? load.torque : vec_negate(load.torque));
    put_flag(out, "exact", link->in_tree);
}

static void pack_contact_link(msgpack_packer *out, const Realm *realm, const LinkReading *link) {
    const ContactReading *contact = &link->contact;
    msgpack_pack_map(out, LINK_ENTRIES + 6);
    put_link(out, realm, link);
    put_vec(out, "normal", contact->normal);
    put_float(out, "impulse", contact->impulse);
    put_vec(out, "friction_impulse", link->friction_impulse);
    put_float(out, "friction", link->friction);
    put_float(out, "restitution", link->restitution);
    put_list(out, "points", contact->point_count);
    for (const PointReading *point = contact->points; point < contact->points + contact->point_count; point++) {
        msgpack_pack_map(out, 3);
        put_position(out, "position", point->position);
        put_float(out, "separation", point->separation);
        put_float(out, "impulse", point->impulse);
    }
}

static void put_links(const Call *call, BodyId id) {
    uint32_t room = (uint32_t)call_affords(call, LINK_TIME, MAX_DETAIL_LINKS), joints = 0;
    LinkReading *links = memory_resize(NULL, room, sizeof *links);
    bool more = false;
    uint32_t count = body_links(call->realm->world, id, links, room, &more);
    while (joints < count && links[joints].joint) joints++;
    put_list(call->out, "joints", joints);
    for (uint32_t i = 0; i < joints; i++) pack_joint_link(call->out, call->realm, &links[i]);
    put_list(call->out, "contacts", count - joints);
    for (uint32_t i = joints; i < count; i++) pack_contact_link(call->out, call->realm, &links[i]);
    put_flag(call->out, "more", more);
    free(links);
}

static void put_state(msgpack_packer *out, const BodyInternals *body, bool has_colliders) {
    put_float(out, "rest_time", body->rest_time);
    put_flag(out, "restless", body->restless);
    put_float(out, "point_speed", body->speed);
    put_float(out, "inverse_mass", body->inverse_mass);
    put_list(out, "inverse_inertia", 3);
    pack_vec(out, body->inverse_inertia.x);
    pack_vec(out, body->inverse_inertia.y);
    pack_vec(out, body->inverse_inertia.z);
    put_position(out, "centre", body->centre);
    put_vec(out, "force", body->force);
    put_vec(out, "torque", body->torque);
    if (body->bounds.low.x <= body->bounds.high.x) {
        put_list(out, "bounds", 2);
        pack_vec(out, body->bounds.low);
        pack_vec(out, body->bounds.high);
    } else {
        put_nil(out, "bounds");
    }
    put_float(out, "reach", body->reach);
    put_float_if(out, "thickness", has_colliders && body->thickness < FLT_MAX, body->thickness);
    put_number(out, "odometer", body->odometer);
    if (body->target_seconds > 0)
        put_position(out, "target", body->target);
    else
        put_nil(out, "target");
    put_float_if(out, "target_seconds", body->target_seconds > 0, (float)body->target_seconds);
}

void report_body_detail(const Call *call, BodyId id) {
    msgpack_packer *out = call->out;
    BodyInternals body = body_internals(call->realm->world, id);
    put_map(out, "detail", ISLAND_ENTRIES + STATE_ENTRIES + 3);
    put_integer_if(out, "island", body.in_island, body.island);
    put_integer_if(out, "island_bodies", body.in_island, body.island_bodies);
    put_integer_if(out, "island_links", body.in_island, body.island_links);
    put_integer_if(out, "boost", body.in_island, body.boost);
    put_state(out, &body, body_collider_count(call->realm->world, id) > 0);
    put_links(call, id);
}
