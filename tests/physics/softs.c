#include "tests/physics/softs.h"

#include "daemon/physics/api/touch.h"

static Fabric *built(FabricForm form) {
    ShapeError error;
    Fabric *fabric = fabric_build(&form, NULL, &error);
    EXPECT(fabric != NULL);
    return fabric;
}

Fabric *rope_fabric(float length, uint32_t segments) {
    Vec3 ends[] = {{-length / 2, 0, 0}, {length / 2, 0, 0}};
    return built((FabricForm){.type = FORM_ROPE, .segments = {segments}, .points = ends, .point_count = 2});
}

Fabric *grid_fabric(float side, uint32_t segments) {
    return built((FabricForm){.type = FORM_GRID, .size = {side, 0, side}, .segments = {segments, 0, segments}});
}

Fabric *box_fabric(Vec3 size, uint32_t x, uint32_t y, uint32_t z) {
    return built((FabricForm){.type = FORM_BOX, .filled = true, .size = size, .segments = {x, y, z}});
}

Fabric *ball_fabric(float radius, float cell_size, bool filled) {
    return built((FabricForm){.type = FORM_SPHERE, .filled = filled, .radius = radius, .cell_size = cell_size});
}

SoftMaterial airless(FabricKind kind) {
    SoftMaterial material = soft_default_material(kind);
    material.drag = material.lift = 0;
    return material;
}

SoftMaterial solid_under(SoftSolver solver) {
    SoftMaterial material = airless(FABRIC_SOLID);
    material.solver = solver;
    return material;
}

BodyId add_soft(World *world, Fabric *fabric, SoftMaterial material, Position position) {
    BodyDef def = body_default_def();
    def.position = position;
    BodyId id = soft_create(world, &def, &material, fabric);
    fabric_release(fabric);
    return id;
}

void pin_particle(World *world, BodyId id, uint32_t particle) {
    soft_pin(world, id, &particle, 1, NULL, 0);
}

Vec3 particle_at(const Lab *lab, BodyId id, uint32_t particle) {
    return position_sub(soft_particle_position(lab->world, id, particle), (Position){0, 0, 0});
}

double weight_of(const Lab *lab, BodyId id) {
    return body_properties(lab->world, id).mass * GRAVITY;
}

Vec3 contact_force(const Lab *lab, BodyId id) {
    SoftContact contacts[8];
    uint32_t count = soft_read_contacts(lab->world, id, contacts, COUNT_OF(contacts));
    EXPECT(count <= COUNT_OF(contacts));
    Vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) sum = vec_add(sum, contacts[i].force);
    return sum;
}

bool all_sleep_within(Lab *lab, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks && world_counts(lab->world).awake > 0; i++) lab_run(lab, 1);
    return world_counts(lab->world).awake == 0;
}
