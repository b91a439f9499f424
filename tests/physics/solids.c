#include "tests/physics/solids.h"

#include "daemon/base/memory.h"
#include "tests/support/random.h"

SoftMaterial block_material(const SolidBlock *block) {
    SoftMaterial material = soft_default_material(FABRIC_SOLID);
    material.density = SOLID_DENSITY;
    material.young = block->young;
    material.poisson = block->poisson;
    return material;
}

BodyId block_add(Lab *lab, const SolidBlock *block, BodyDef def) {
    const uint32_t *cubes = block->cubes;
    FabricForm form = {.type = FORM_BOX,
                       .filled = true,
                       .size = vec_scale((Vec3){(float)cubes[0], (float)cubes[1], (float)cubes[2]}, block->side),
                       .segments = {cubes[0], cubes[1], cubes[2]}};
    ShapeError error;
    Fabric *fabric = fabric_build(&form, NULL, &error);
    SoftMaterial material = block_material(block);
    BodyId body = soft_create(lab->world, &def, &material, fabric);
    fabric_release(fabric);
    return body;
}

uint32_t block_particle(const SolidBlock *block, uint32_t x, uint32_t y, uint32_t z) {
    return x + (block->cubes[0] + 1) * (y + (block->cubes[1] + 1) * z);
}

BodyId block_hang(Lab *lab, const SolidBlock *block, Position position) {
    BodyId body = block_add(lab, block, lab_def(BODY_DYNAMIC, position));
    for (uint32_t z = 0; z <= block->cubes[2]; z++)
        for (uint32_t x = 0; x <= block->cubes[0]; x++)
            soft_pin(lab->world, body, (uint32_t[]){block_particle(block, x, block->cubes[1], z)}, 1, NULL, 0);
    return body;
}

void block_free_top(Lab *lab, BodyId body, const SolidBlock *block) {
    const Vec3 *rest = soft_fabric(lab->world, body)->positions;
    double bow = block->poisson * SOLID_DENSITY * GRAVITY / block->young,
           narrowing = bow * block->side * block->cubes[1];
    for (uint32_t z = 0; z <= block->cubes[2]; z++) {
        for (uint32_t x = 0; x <= block->cubes[0]; x++) {
            uint32_t index = block_particle(block, x, block->cubes[1], z);
            Position place = soft_particle_position(lab->world, body, index);
            double across = rest[index].x, along = rest[index].z;
            place = (Position){place.x - narrowing * across, place.y + bow * (across * across + along * along) / 2,
                               place.z - narrowing * along};
            soft_set_particles(lab->world, body, &index, 1, &place, NULL);
        }
    }
}

Position block_level(const Lab *lab, BodyId body, const SolidBlock *block, uint32_t level) {
    Position sum = {0, 0, 0};
    double count = (block->cubes[0] + 1) * (block->cubes[2] + 1);
    for (uint32_t z = 0; z <= block->cubes[2]; z++) {
        for (uint32_t x = 0; x <= block->cubes[0]; x++) {
            Position place = soft_particle_position(lab->world, body, block_particle(block, x, level, z));
            sum = (Position){sum.x + place.x, sum.y + place.y, sum.z + place.z};
        }
    }
    return (Position){sum.x / count, sum.y / count, sum.z / count};
}

double block_stretch(const Lab *lab, BodyId body, const SolidBlock *block) {
    Bounds rest = soft_fabric(lab->world, body)->bounds;
    return block_level(lab, body, block, block->cubes[1]).y - block_level(lab, body, block, 0).y -
           ((double)rest.high.y - rest.low.y);
}

void block_squash(Lab *lab, BodyId body, Squash squash, uint64_t seed) {
    const Fabric *fabric = soft_fabric(lab->world, body);
    Position *places = memory_allocate(fabric->particle_count, sizeof *places);
    Random random = {seed};
    for (uint32_t i = 0; i < fabric->particle_count; i++) {
        Vec3 rest = fabric->positions[i], low = fabric->bounds.low, high = fabric->bounds.high;
        if (squash == FLATTENED) places[i] = (Position){rest.x, 0, rest.z};
        if (squash == INSIDE_OUT) places[i] = (Position){rest.x, -rest.y, rest.z};
        if (squash != SCRAMBLED) continue;
        places[i].x = random_between(&random, low.x, high.x);
        places[i].y = random_between(&random, low.y, high.y);
        places[i].z = random_between(&random, low.z, high.z);
    }
    soft_set_particles(lab->world, body, NULL, fabric->particle_count, places, NULL);
    free(places);
}

uint32_t run_until_asleep(Lab *lab, BodyId body, uint32_t most) {
    for (uint32_t tick = 1; tick <= most; tick++) {
        lab_run(lab, 1);
        if (lab_state(lab, body).asleep) return tick;
    }
    return 0;
}
