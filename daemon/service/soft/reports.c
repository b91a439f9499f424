// Soft bodies, as `soft.get`, `soft.list` and `world.describe` give them.
#include "daemon/service/commands/reports.h"

#include "daemon/physics/api/cells.h"
#include "daemon/physics/api/crossing.h"
#include "daemon/service/soft/commands.h"
#include "daemon/service/soft/material.h"
#include "daemon/service/soft/order.h"

#include <stdio.h>

enum { READING_TIME = 400 }; // nanoseconds, for each particle

FabricKind soft_kind(const Realm *realm, BodyId id) {
    const Fabric *fabric = soft_fabric(realm->world, id);
    return fabric ? fabric->kind : backlog_find(&realm->backlog, id)->kind;
}

void put_soft_status(msgpack_packer *out, const Realm *realm, BodyId id) {
    const Fabric *fabric = soft_fabric(realm->world, id);
    SoftStatus status = STATUS_BUILT;
    if (!fabric) status = backlog_find(&realm->backlog, id)->recipe ? STATUS_PENDING : STATUS_REFUSED;
    put_string(out, "status", schema_soft_status.choices[status]);
    put_string(out, "kind", schema_soft_kind.choices[soft_kind(realm, id)]);
    put_integer(out, "particles", fabric ? fabric->particle_count : 0);
}

void put_soft_summary(msgpack_packer *out, const Realm *realm, BodyId id) {
    put_map(out, "soft", SOFT_STATUS_ENTRIES + 1);
    put_soft_status(out, realm, id);
    put_float(out, "particle_radius", soft_material(realm->world, id).radius);
}

enum { HEAD_ENTRIES = 3 + SOFT_STATUS_ENTRIES, COST_ENTRIES = 2, READING_ENTRIES = 18 };

static void put_head(msgpack_packer *out, const Realm *realm, BodyId id) {
    put_integer(out, "id", id);
    put_text(out, "name", directory_name(&realm->names[OBJECT_BODY], realm_body(realm, id)->name));
    put_soft_status(out, realm, id);
    put_flag(out, "asleep", body_state(realm->world, id).asleep);
}

static void put_cost(msgpack_packer *out, const Realm *realm, BodyId id) {
    BodyState state = body_state(realm->world, id);
    double cost = state.asleep || state.disabled ? 0 : (double)soft_cost(realm->world, id);
    put_number(out, "cost", cost / CLOCK_SECOND);
    put_number(out, "cost_share", realm->step_times.last > 0 ? cost / (double)realm->step_times.last : 0);
}

static void put_cells(msgpack_packer *out, const World *world, BodyId id) {
    CellsReading cells = soft_read_cells(world, id, NULL);
    put_integer(out, "inverted_cells", cells.inverted);
    bool is_elastic = soft_material(world, id).solver == SOFT_FEM;
    put_float_if(out, "greatest_stress", is_elastic, cells.greatest_load);
    if (!is_elastic) {
        put_nil(out, "elasticity");
        return;
    }
    SoftElasticity elasticity = soft_elasticity(world, id);
    put_map(out, "elasticity", 3);
    put_float(out, "youngs_modulus", elasticity.young);
    put_float(out, "poissons_ratio", elasticity.poisson);
    put_integer(out, "passes", elasticity.passes);
}

static void put_readings(msgpack_packer *out, const World *world, BodyId id) {
    SoftReading reading = soft_read(world, id);
    put_float(out, "mass", body_properties(world, id).mass);
    put_integer(out, "edges", reading.edges);
    put_integer(out, "triangles", reading.triangles);
    put_integer(out, "cells", reading.cells);
    put_integer(out, "vertices", soft_fabric(world, id)->vertex_count);
    put_integer(out, "pins", reading.pins);
    put_vec(out, "pin_force", reading.pin_force);
    put_integer(out, "attachments", soft_read_attachments(world, id, NULL, 0));
    put_list(out, "bounds", 2);
    pack_position(out, reading.low);
    pack_position(out, reading.high);
    put_float(out, "volume", reading.volume);
    put_float(out, "rest_volume", reading.rest_volume);
    put_float(out, "pressure", reading.pressure);
    put_float(out, "greatest_strain", reading.greatest_load);
    put_cells(out, world, id);
    put_integer(out, "self_crossings", soft_count_crossings(world, id));
    put_integer(out, "contacts", body_touches(world, id, NULL, 0));
}

static void put_wait(msgpack_packer *out, const Backlog *backlog, BodyId id) {
    uint32_t ahead = 0;
    const Unbuilt *own = backlog->bodies.items;
    for (; own->body != id; own++) ahead += own->order->recipe != NULL;
    if (!own->order->recipe) {
        put_string(out, "reason", own->order->reason);
        return;
    }
    const FabricForm *form = &own->order->recipe->form;
    char words[160];
    int used = form->type == FORM_MESH && form->filled
                   ? snprintf(words, sizeof words, "a cage of %g m cells in its mesh of %u triangles", form->cell_size,
                              form->triangle_count)
                   : snprintf(words, sizeof words, "the fabric of its %s", schema_form_type.choices[form->type]);
    if (ahead > 0) snprintf(words + used, sizeof words - (size_t)used, ", after %u more of this world's", ahead);
    put_string(out, "waiting_on", words);
}

bool soft_get_command(Call *call, const void *given) {
    const Realm *realm = call->realm;
    msgpack_packer *out = call->out;
    BodyId id = 0;
    if (!call_find_soft(call, &((const ParticleParams *)given)->body, &id)) return false;
    bool built = soft_fabric(realm->world, id) != NULL;
    if (built && !call_affords_particles(call, id, READING_TIME)) return false;
    BodyState state = body_state(realm->world, id);
    SoftMaterial material = soft_material(realm->world, id);
    msgpack_pack_map(out, HEAD_ENTRIES + 3 + (built ? READING_ENTRIES + COST_ENTRIES : 1));
    put_head(out, realm, id);
    if (!built) put_wait(out, &realm->backlog, id);
    put_position(out, "position", state.position);
    put_vec(out, "velocity", state.velocity);
    put_material(out, &material, &realm->catalog);
    if (!built) return true;
    put_readings(out, realm->world, id);
    put_cost(out, realm, id);
    return true;
}

static uint32_t pack_listed(msgpack_packer *out, const Realm *realm, uint32_t slot) {
    BodyState state;
    if (!world_body_in_slot(realm->world, slot, &state) || !body_is_soft(realm->world, state.id) ||
        !realm_has_body(realm, state.id))
        return 0;
    msgpack_pack_map(out, HEAD_ENTRIES + 1 + COST_ENTRIES);
    put_head(out, realm, state.id);
    put_string(out, "solver", schema_soft_solver.choices[soft_material(realm->world, state.id).solver]);
    put_cost(out, realm, state.id);
    return 1;
}

bool soft_list_command(Call *call, const void *given) {
    const World *world = call->realm->world;
    uint32_t end = world_soft_bodies(world, NULL, 0) > 0 ? world_body_slots(world) : 0;
    report_page(call, "soft_bodies", (uint32_t)((const ListParams *)given)->offset.integer, end, pack_listed);
    return true;
}
