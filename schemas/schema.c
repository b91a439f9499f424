#include "schemas/params_clones.h"
#include "schemas/params_diagnosis.h"
#include "schemas/params_skateboard.h"
#include "schemas/params_soft.h"
#include "schemas/tables.h"

const SchemaType type_boolean = {.kind = KIND_BOOLEAN};
const SchemaType type_count = {.kind = KIND_INTEGER};
const SchemaType type_name = {.kind = KIND_NAME};
const SchemaType type_text = {.kind = KIND_TEXT};
const SchemaType type_reference = {.kind = KIND_REFERENCE};
const SchemaType type_position = {.kind = KIND_VECTOR, .low = -1e7, .high = 1e7, .unit = "m"};
const SchemaType type_rotation = {.kind = KIND_ROTATION};
const SchemaType type_user_data = {.kind = KIND_USER_DATA};
const SchemaType type_nothing = {.kind = KIND_RECORD};

const SchemaField schema_world_field = {LITERAL("world"), &type_name, "The world to act on.",
                                        DEFAULT(.text = LITERAL("main"))};

const SchemaField *const schema_extra_fields[] = {&schema_world_field, &schema_at_tick_field,
                                                  &schema_if_revision_field};

const SchemaType *const schema_named_types[] = {
    &schema_scene,
    &schema_settings,
    &schema_surface,
    &schema_shape,
    &schema_body,
    &schema_collider,
    &schema_joint,
    &schema_joint_axes,
    &schema_joint_axis,
    &schema_spring,
    &schema_motor,
    &schema_drive,
    &schema_drive_half,
    &schema_follow,
    &schema_ragdoll,
    &schema_ragdoll_definition,
    &schema_bone,
    &schema_bone_joint,
    &schema_ragdoll_pose,
    &schema_vehicle,
    &schema_wheel,
    &schema_every_wheel,
    &schema_wheel_changes,
    &schema_anti_roll_bar,
    &schema_engine,
    &schema_gearbox,
    &schema_character,
    &schema_damage_curves,
    &schema_damage_curve,
    &schema_skateboard,
    &schema_board_definition,
    &schema_deck,
    &schema_truck,
    &schema_board_wheel,
    &schema_feedback_settings,
    &schema_steering_settings,
    &schema_controller_settings,
    &schema_soft_body,
    &schema_form,
    &schema_selection,
    &schema_attachment,
    &schema_action,
    &schema_observation,
    &schema_layer_rule,
    &schema_contact_tag_rule,
    &schema_pair_rule,
    &schema_surface_report,
    &schema_body_report,
    &schema_body_detail,
    &schema_collider_report,
    &schema_follow_report,
    &schema_joint_report,
    &schema_drive_report,
    &schema_rig_report,
    &schema_hit,
    NULL,
};

static const SchemaMethod *const groups[] = {daemon_methods,        world_methods,     snapshot_methods,
                                             snapshot_file_methods, recording_methods, replica_methods,
                                             shape_methods,         body_methods,      follow_methods,
                                             collider_methods,      surface_methods,   relation_methods,
                                             joint_methods,         event_methods,     query_methods,
                                             rig_methods,           vehicle_methods,   character_methods,
                                             skateboard_methods,    soft_methods,      prediction_methods,
                                             authority_methods,     clones_methods,    diagnosis_methods,
                                             debug_methods,         profile_methods,   NULL};

uint32_t schema_method_count(void) {
    uint32_t count = 0;
    while (schema_method(count)) count++;
    return count;
}

const SchemaMethod *schema_method(uint32_t index) {
    for (const SchemaMethod *const *group = groups; *group; group++)
        for (const SchemaMethod *method = *group; method->name.data; method++)
            if (index-- == 0) return method;
    return NULL;
}

const SchemaMethod *schema_find_method(Text name, Refusal *refusal) {
    for (const SchemaMethod *const *group = groups; *group; group++)
        for (const SchemaMethod *method = *group; method->name.data; method++)
            if (text_equal(method->name, name)) return method;
    Nearest nearest = nearest_begin(name);
    for (uint32_t i = 0; schema_method(i); i++) nearest_offer(&nearest, schema_method(i)->name);
    refuse(refusal, REFUSED_UNKNOWN_METHOD, NULL, "there is no method \"%s\"%s", name_escape(name).string,
           nearest.best.data ? nearest_suggestion(&nearest).string : "; `api` lists them");
    return NULL;
}

const char *role_name(Role role) {
    return role == ROLE_OBSERVER ? "observer" : role == ROLE_COSMETIC ? "cosmetic" : "authority";
}

const char *access_name(Access access) {
    return access == ACCESS_READ ? "read" : access == ACCESS_WRITE ? "write" : "authority";
}
