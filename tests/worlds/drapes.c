#include "tests/worlds/drapes.h"

#include "daemon/physics/api/touch.h"

static BodyId add_drape(Lab *lab, FabricForm form, SoftMaterial material, Position position) {
    ShapeError error;
    Fabric *fabric = fabric_build(&form, NULL, &error);
    BodyDef def = lab_def(BODY_DYNAMIC, position);
    def.velocity = (Vec3){0.3F, -1, 0};
    BodyId id = soft_create(lab->world, &def, &material, fabric);
    fabric_release(fabric);
    return id;
}

// The first has more threads than a skein holds, and falls on a ball. The second is heavy enough to be taut.
static void add_cloths(Lab *lab) {
    SoftMaterial cloth = soft_default_material(FABRIC_SHEET);
    lab_dynamic(lab, shape_sphere(0.2F), (Position){0, 0.2, 0});
    add_drape(lab, (FabricForm){.type = FORM_GRID, .size = {1, 0, 0.4F}, .segments = {17, 0, 4}}, cloth,
              (Position){0, 0.5, 0});
    cloth.tethers = cloth.self_collision = true, cloth.tether_slack = 0.01F, cloth.bend = 1;
    FabricForm square = {.type = FORM_GRID, .size = {0.5F, 0, 0.5F}, .segments = {5, 0, 5}};
    BodyId hung = add_drape(lab, square, cloth, (Position){2, 0.4, 0});
    soft_pin(lab->world, hung, (uint32_t[]){0, 5}, 2, NULL, 0);
    LAB_SET_OPTION(lab, hung, gravity_scale, 20);

    Vec3 path[] = {{-0.4F, 0, 0}, {0.2F, 0, 0.1F}, {0.4F, 0.2F, 0}};
    FabricForm line = {.type = FORM_ROPE, .segments = {5}, .points = path, .point_count = COUNT_OF(path)};
    BodyId rope = add_drape(lab, line, soft_default_material(FABRIC_ROPE), (Position){0, 0.56, 0});
    soft_pin(lab->world, rope, (uint32_t[]){10}, 1, NULL, 0);
}

static void add_volumes(Lab *lab) {
    SoftMaterial skin = soft_default_material(FABRIC_SHEET), solid = soft_default_material(FABRIC_SOLID);
    skin.pressure = 100;
    add_drape(lab, (FabricForm){.type = FORM_SPHERE, .radius = 0.2F, .cell_size = 0.15F}, skin, (Position){4, 0.3, 0});
    FabricForm block = {.type = FORM_BOX, .filled = true, .size = {0.4F, 0.3F, 0.4F}, .segments = {2, 1, 2}};
    solid.solver = SOFT_CONSTRAINTS;
    add_drape(lab, block, solid, (Position){6, 0.2, 0});
    solid.solver = SOFT_FEM;
    add_drape(lab, block, solid, (Position){6.1, 0.55, 0});
}

// A rope that crosses itself as it lands, and a folded strip whose one half falls on the other.
static void add_tangles(Lab *lab) {
    SoftMaterial rope = soft_default_material(FABRIC_ROPE), cloth = soft_default_material(FABRIC_SHEET);
    rope.self_collision = cloth.self_collision = true;
    Vec3 loop[] = {{-0.3F, 0, 0}, {0.3F, 0, 0}, {0.05F, 0.1F, 0.3F}, {0.02F, 0.1F, -0.3F}};
    add_drape(lab, (FabricForm){.type = FORM_ROPE, .segments = {3}, .points = loop, .point_count = COUNT_OF(loop)},
              rope, (Position){8, 0.05, 0});
    Vec3 fold[] = {{0, 0, 0},           {0, 0, 0.3F},        {0.4F, 0, 0},        {0.4F, 0, 0.3F},
                   {0.4F, 0.1F, 0.02F}, {0.4F, 0.1F, 0.28F}, {0.1F, 0.1F, 0.05F}, {0.1F, 0.1F, 0.25F}};
    const uint32_t corners[] = {0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5, 4, 5, 6, 6, 5, 7};
    FabricForm strip = {.type = FORM_MESH, .points = fold, .point_count = COUNT_OF(fold)};
    strip.corners = corners, strip.triangle_count = COUNT_OF(corners) / 3;
    add_drape(lab, strip, cloth, (Position){10, 0.05, 0});
}

// A weight swings on a rope, and trails another by a one-way spring.
static void add_attachments(Lab *lab) {
    BodyId weight = lab_dynamic(lab, shape_sphere(0.1F), (Position){12.6, 1, 0});
    Vec3 path[] = {{0, 0, 0}, {0.5F, 0, 0}};
    FabricForm line = {.type = FORM_ROPE, .segments = {4}, .points = path, .point_count = COUNT_OF(path)};
    BodyId cord = add_drape(lab, line, soft_default_material(FABRIC_ROPE), (Position){12, 1, 0});
    soft_pin(lab->world, cord, (uint32_t[]){0}, 1, NULL, 0);
    soft_attach(lab->world, cord, (uint32_t[]){4}, 1, weight, NULL, &(AttachmentOptions){0});
    BodyId tail = add_drape(lab, line, soft_default_material(FABRIC_ROPE), (Position){12.7, 1, 0});
    soft_attach(lab->world, tail, (uint32_t[]){0}, 1, weight, NULL, &(AttachmentOptions){200, 1, .one_way = true});
}

void build_drapes(Trial *trial) {
    Lab *lab = &trial->lab;
    WorldSettings settings = *world_settings(lab->world);
    settings.wind = (Vec3){4, 1, 2};
    settings.soft_substeps = 4;
    world_configure(lab->world, &settings);
    lab_floor(lab);
    add_cloths(lab);
    add_volumes(lab);
    add_tangles(lab);
    add_attachments(lab);
}

static void restart_body(World *world, const BodyState *start) {
    body_teleport(world, start->id, start->position, start->rotation, false);
    const Fabric *fabric = body_is_soft(world, start->id) ? soft_fabric(world, start->id) : NULL;
    for (uint32_t i = 0; fabric && i < fabric->particle_count; i++) {
        Position place = position_add(start->position, vec_sub(fabric->positions[i], fabric->centroid));
        soft_set_particles(world, start->id, &i, 1, &place, &start->velocity);
    }
}

static void shove(World *world, BodyId id) {
    BodyState state = body_state(world, id);
    Position point = position_add(state.position, (Vec3){0.2F, 0.1F, 0});
    float mass = body_properties(world, id).mass;
    body_apply_impulse(world, id, (Vec3){0, 0, 0.1F * mass}, &point, (Vec3){0, 0.01F * mass, 0});
    body_hold_force(world, id, (Vec3){0, mass, 0}, &point, (Vec3){0.05F * mass, 0, 0}, 0.31);
    SoftPinReading pin;
    if (soft_read_pins(world, id, &pin, 1) > 0) soft_pin(world, id, &pin.particle, 1, &point, 0.4);
}

// They are costly, and so are put to sleep once they have shown all that they have.
void stir_drapes(Trial *trial, uint32_t phase) {
    World *world = trial->lab.world;
    for (const BodyState *start = trial->starts.items; start < array_end(&trial->starts); start++) {
        if (body_type(world, start->id) != BODY_DYNAMIC) continue;
        if (phase == 0) restart_body(world, start);
        if (phase == 5 && body_is_soft(world, start->id)) shove(world, start->id);
        if (phase == trial->sample->ticks + 6) body_set_asleep(world, start->id, true);
    }
}
