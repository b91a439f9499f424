// Characters, as `get`, `list` and `world.describe` give them.
#include "daemon/service/commands/reports.h"
#include "daemon/service/realm/public_id.h"
#include "daemon/service/rigs/character/type.h"
#include "daemon/service/rigs/ragdoll/type.h"

CharacterReading read_character(const Realm *realm, const Rig *rig) {
    const World *world = realm->world;
    const Character *character = character_of(rig);
    const CharacterTouch *floor = character_floor(world, character);
    BodyState body = body_state(world, character->body);
    CharacterReading reading = {.id = rig->id,
                                .body = body.id,
                                .floor = floor ? public_id(realm, floor->body) : 0,
                                .platform = body.disabled ? 0 : public_id(realm, character->state.platform),
                                .seat = public_id(realm, character->state.seat),
                                .position = body.position,
                                .rotation = body.rotation,
                                .velocity = body.velocity,
                                .floor_normal = floor ? floor->normal : (Vec3){0, 0, 0},
                                .yaw = character_yaw(world, character),
                                .exists = true,
                                .grounded = floor != NULL,
                                .falling = character_is_falling(world, character),
                                .crouched = character->state.crouched,
                                .collapsed = character_rig(rig)->collapsed};
    const Rig *doll = reading.collapsed ? ragdoll_of_character(realm, rig) : NULL;
    if (doll) {
        reading.position = ragdoll_place(world, ragdoll_of(doll)).position;
        reading.velocity = ragdoll_velocity(world, ragdoll_of(doll));
    }
    return reading;
}

static void put_damage(msgpack_packer *out, const DamageCurve *curves) {
    put_map(out, "damage", DAMAGE_KINDS);
    for (int kind = 0; kind < DAMAGE_KINDS; kind++) {
        put_map(out, schema_damage_curves.fields[kind].name.data, 3);
        put_float(out, "low", curves[kind].low);
        put_float(out, "high", curves[kind].high);
        put_float(out, "power", curves[kind].power);
    }
}

void report_character(msgpack_packer *out, const Realm *realm, const Rig *rig) {
    const CharacterRig *own = character_rig(rig);
    const CharacterSettings *settings = &own->character.settings;
    put_integer(out, "body", own->character.body);
    put_float(out, "radius", settings->radius);
    put_float(out, "height", settings->height);
    put_float(out, "crouch_height", settings->crouch_height);
    put_float(out, "step_height", settings->step_height);
    put_float(out, "max_slope", settings->max_slope);
    put_float_if(out, "acceleration", isfinite(settings->acceleration), settings->acceleration);
    put_float_if(out, "air_acceleration", settings->air_acceleration != SAME_IN_AIR, settings->air_acceleration);
    put_float(out, "push_force", settings->push_force);
    put_float(out, "braking", settings->braking);
    put_flag(out, "gravity", settings->gravity);
    put_float(out, "gravity_scale", settings->gravity_scale);
    put_float(out, "max_fall_speed", settings->max_fall_speed);
    put_flag(out, "solid", settings->solid);
    put_flag(out, "stick_to_floor", settings->stick_to_floor);
    put_damage(out, settings->damage);
    put_float(out, "hit_mass", settings->hit_mass);
    put_float(out, "hit_speed", settings->hit_speed);
    put_id(out, "ragdoll", ragdoll_of_character(realm, rig) ? own->ragdoll : 0);
    put_flag(out, "launch_on_hit", own->launch_on_hit);
    put_floats(out, "launch", (float[]){own->launch_mass, own->launch_lift}, 2);
}

void report_character_reading(msgpack_packer *out, const Realm *realm, const Rig *rig) {
    const Character *character = character_of(rig);
    const CharacterTouch *floor = character_floor(realm->world, character);
    CharacterReading reading = read_character(realm, rig);
    report_rig(out, realm, rig->id, 19);
    put_position(out, "position", reading.position);
    put_quat(out, "rotation", reading.rotation);
    put_float(out, "yaw", reading.yaw);
    put_vec(out, "velocity", reading.velocity);
    put_vec(out, "input_velocity", character->input.velocity);
    put_flag(out, "grounded", reading.grounded);
    put_flag(out, "falling", reading.falling);
    put_flag(out, "crouched", reading.crouched);
    put_id(out, "floor", reading.floor);
    put_text(out, "floor_name",
             directory_name(&realm->names[OBJECT_BODY], floor ? realm_body(realm, floor->body)->name : NONE));
    put_integer_if(out, "floor_collider", floor, floor ? floor->collider : 0);
    put_text(out, "floor_surface", directory_name(&realm->catalog.surfaces, floor ? floor->surface : NONE));
    put_vec_if(out, "floor_normal", floor, reading.floor_normal);
    put_flag(out, "floor_in_parent", floor && is_in_parent(realm, floor->body));
    put_id(out, "platform", reading.platform);
    put_id(out, "seat", reading.seat);
    put_flag(out, "collapsed", reading.collapsed);
    put_float(out, "mass", body_properties(realm->world, character->body).mass);
    put_flag(out, "asleep", body_state(realm->world, character->body).asleep);
}
