// Additions to a realm, checked in full before any of them is made. So a command that is refused leaves nothing behind.
//
//     Draft draft = draft_begin(realm, builds, refusal);
//     bool sound = draft_body(&draft, params);
//     if (sound) draft_commit(&draft);
//     draft_free(&draft);
#pragma once

#include "daemon/rigs/vehicle/vehicle.h"
#include "daemon/service/draft/builds.h"
#include "daemon/service/realm/realm.h"
#include "daemon/service/rigs/character/state.h"
#include "daemon/service/rigs/skateboard/tuning.h"
#include "daemon/service/values.h"
#include "schemas/params_soft.h"

typedef struct DraftSoft DraftSoft;

typedef struct {
    BodyDef def; // without its pointers
    BodyOptions options;
    MassOverrides overrides;
    uint32_t first_collider;
    Text name;
    const msgpack_object *user_data;
    bool is_bone;    // its rig creates it, and its `def` may have only its pose
    DraftSoft *soft; // NULL for a rigid body
    BodyId id;       // once committed
} DraftBody;

typedef struct {
    RagdollParams params;
    Blueprint *blueprint; // lent; NULL until it is drafted, to take the params' `definition`
    RagdollMode mode;
    Placement place;
    // It starts with this motion, about its root unless it has another centre.
    Vec3 velocity, angular_velocity;
    bool has_centre;
    Position centre;
    // Or it takes after the rig of this id, in this realm.
    uint64_t original;
    const Realm *source;
    uint32_t layer, first_body;
    PartName *made_name; // what `params` is named by, if no client gave that. The draft frees it.
    uint64_t id;         // once committed
} DraftRagdoll;

typedef struct {
    VehicleParams params;
    VehicleSpec spec;
    BodyId chassis;
    uint32_t new_chassis;              // the index of one of the draft's own bodies, or NONE
    uint32_t first_wheel, wheel_count; // among the draft's wheels
    uint32_t first_body;               // of those
    uint64_t id;                       // once committed
} DraftVehicle;

typedef struct {
    CharacterDef def;
    CharacterRig rig; // without its body and its state
    Text name;
    uint32_t body, new_ragdoll; // indices among the draft's own; the second may be NONE
    uint64_t id;                // once committed
} DraftCharacter;

typedef struct {
    SkateboardParams params;
    BoardDef def; // without its surfaces, whose indices are not yet known
    SurfaceChoice surfaces[BOARD_SURFACES];
    Placement deck;
    uint32_t layer, first_body;
    uint64_t rider;     // one of the realm's ragdolls, or 0
    uint32_t new_rider; // the index of one of the draft's own, or NONE
    uint32_t bones[RIDER_ROLES];
    uint64_t id; // once committed
} DraftSkateboard;

typedef struct {
    JointDef def;
    uint32_t new_a, new_b; // indices of the draft's own bodies, or NONE
    Text name;
    JointId id; // once committed
} DraftJoint;

typedef struct {
    Text name;
    Surface surface;
    Directory tags, properties;
    uint32_t index; // once committed
} DraftSurface;

typedef struct {
    uint32_t *surfaces;
    uint32_t count;
} DraftMaterials;

// For two layers, or two contact tags.
typedef struct {
    uint32_t a, b;
    uint32_t rule; // whether the layers collide, or a TagRule
} DraftRule;

typedef struct {
    BodyId a, b;
    uint32_t new_a, new_b; // as in a joint
    bool collide;
} DraftPair;

// Its bodies may be the draft's own, in a form that only draft_follows.c knows.
typedef struct {
    uint64_t body;
    FollowDef def;
} DraftFollow;

typedef struct {
    Realm *realm;
    const Builds *builds;
    Refusal *refusal;
    Value given_settings;
    WorldSettings settings;
    Pace pace;
    Directory layers, contact_tags; // new ones; the values are the indices that they will have
    // New and changed ones. Until the commit, colliders know the nth of them as WORLD_MAX_SURFACES + n.
    Directory surfaces;
    Array(DraftSurface) surface_values;
    uint32_t new_surfaces;
    Directory shape_names;
    Array(Shape *) named_shapes;
    Array(Shape *) primitives; // the draft has a reference to each
    Map primitive_of_size;
    uint64_t dropped_triangles;                     // of the meshes given, for having no area
    Directory body_names, joint_names, drive_names; // the values are indices among their own kind
    Array(ColliderDef) colliders;
    Array(DraftBody) bodies;
    Array(DraftJoint) joints;
    uint32_t drives;                 // among those
    Array(DraftMaterials) materials; // what the colliders' `material_surfaces` point to
    Array(DraftRule) layer_rules, tag_rules;
    uint32_t new_tag_rules;
    Array(DraftPair) pairs;
    Array(DraftFollow) follows;
    Map follow_of_body;
    IndexArray follow_order;              // leaders first
    Array(Blueprint *) blueprints;        // the draft has a reference to each
    Directory blueprint_names, rig_names; // the values are indices in `blueprints` and `ragdolls`
    Array(DraftRagdoll) ragdolls;
    Array(DraftCharacter) characters;
    uint32_t new_blueprints, bone_joints;
    Array(DraftVehicle) vehicles;
    Array(WheelSpec) wheels;
    Map taken_chassis;
    Shape *car_shapes[CAR_COLLIDERS]; // among the primitives, once they are needed
    Array(DraftSkateboard) skateboards;
    uint32_t board_colliders;
    Map taken_ragdolls;
    uint32_t soft_bodies, pending_softs;
    uint64_t soft_bytes;
    struct FabricCache *fabrics; // if the realm has none, so that equal forms still share a fabric
} Draft;

Draft draft_begin(Realm *realm, const Builds *builds, Refusal *refusal);
// It cannot fail.
void draft_commit(Draft *draft);
void draft_free(Draft *draft);

// These return false, or NULL, with the refusal filled.

bool draft_scene(Draft *draft, const msgpack_object *scene);
bool draft_body(Draft *draft, const BodyParams *params);
bool draft_joint(Draft *draft, const JointParams *params);
bool draft_drive(Draft *draft, const JointParams *params);
bool draft_follow(Draft *draft, const FollowParams *params);
// Call it after the last follow. It refuses a cycle, and sets `culprit` to the index of a follow that is in it.
bool draft_order_follows(Draft *draft, uint32_t *culprit);
bool draft_ragdoll_definition(Draft *draft, Text name, const msgpack_object *definition);
DraftRagdoll draft_ragdoll_of(const RagdollParams *params);
bool draft_ragdoll(Draft *draft, DraftRagdoll ragdoll);
bool draft_vehicle(Draft *draft, const VehicleParams *params);
bool draft_character(Draft *draft, const CharacterParams *params);
bool draft_skateboard(Draft *draft, const SkateboardParams *params);
bool draft_soft_body(Draft *draft, const SoftParams *params);
// Fills a grip but for its selection and its seat. If its holder is one of the draft's own, it sets `index` instead.
struct Grip;
bool draft_read_holder(Draft *draft, const ParticleParams *params, struct Grip *grip, uint32_t *index);
// The ragdoll, RIG.PART, for a character or a skateboard that has none. It is then the draft's last.
bool draft_human(Draft *draft, Text rig, const char *part, Position position, Text layer, uint64_t user_id);
bool draft_layer_rule(Draft *draft, const CollideParams *params);
bool draft_tag_rule(Draft *draft, const TagRuleParams *params);
bool draft_pair_rule(Draft *draft, const CollideParams *params);
// Adds a surface, or changes the fields that are given. `name` must outlast the draft.
bool draft_define_surface(Draft *draft, Text name, const SurfaceParams *params);

// Refuses a name that the realm has, or that is in `claimed`; else adds it there. A rig's joint has the index NONE.
bool draft_claim_name(Draft *draft, ObjectKind kind, Directory *claimed, Text name, uint32_t index);
// The same for NAME.PART, of a rig's next body or one of its joints or drives.
bool draft_claim_part(Draft *draft, Text rig, ObjectKind kind, Text part);
// Sets `id` for a body of the realm, or `index` for one of the draft.
bool draft_find_body(Draft *draft, Reference body, const char *field, BodyId *id, uint32_t *index);
// The same, but it refuses a soft body, as realm_check_rigid does.
bool draft_find_rigid_body(Draft *draft, Reference body, const char *field, const char *why, BodyId *id,
                           uint32_t *index);

// A layer or a contact tag comes into being when it is first named.
bool draft_layer(Draft *draft, Text name, const char *field, uint32_t *index);
bool draft_contact_tag(Draft *draft, Text name, const char *field, uint32_t *index);
bool draft_surface(Draft *draft, Text name, const char *field, uint32_t *index);
// `shape` is a name or a map. The result is lent.
Shape *draft_shape(Draft *draft, const msgpack_object *shape);

// Appends a collider that is `base` but for the fields that are given.
bool draft_collider(Draft *draft, const ColliderParams *params, ColliderDef base);
// Appends the colliders that `colliders` or `shape` gives, if either does. The one that `shape` gives takes from `lone`
// whatever the params leave out.
bool draft_colliders(Draft *draft, const BodyParams *params, ColliderDef lone);
// The collider's fields that are written on the body itself.
ColliderParams direct_collider(const BodyParams *params);
// The name of the first of those that is given, or NULL.
const char *direct_field(const BodyParams *params);

// Refuses colliders that a body of this type cannot carry, and sets `culprit` to the one at fault, or NONE.
bool check_colliders(BodyType type, const ColliderDef *colliders, uint32_t count, bool mass_given, uint32_t *culprit,
                     Refusal *refusal);
// Refuses a velocity, or sleep, that such a body cannot have.
bool check_motion(BodyType type, bool enabled, bool never_sleep, const BodyParams *params, Refusal *refusal);
// Whether the params give or unset any of BodyOptions.
bool options_given(const BodyParams *params);
// These two change what the params give, and unset what they unset.
void change_options(BodyOptions *options, const BodyParams *params);
bool change_overrides(MassOverrides *overrides, const BodyParams *params, Refusal *refusal);

bool check_bone_strengths(const Blueprint *blueprint, const RagdollParams *params, Refusal *refusal);
// Takes the strengths and the settings that are given, once that check has passed.
void change_ragdoll_tuning(Rig *rig, const RagdollParams *params);

// Takes the settings that are given, but for `mass` and `ragdoll`. It may take some and then refuse.
bool change_character(CharacterRig *rig, const CharacterParams *params, Refusal *refusal);
// Sets `id` for a ragdoll of the realm, which must be spare, or `index` for one of the draft.
bool draft_find_spare_ragdoll(Draft *draft, Reference ragdoll, uint64_t *id, uint32_t *index);
// Refuses a ragdoll that a skateboard has, or a character other than `own`.
bool check_ragdoll_is_spare(const Realm *realm, const Rig *ragdoll, const Rig *own, Refusal *refusal);

// The rigs' parts of draft_commit.
void draft_commit_ragdolls(Draft *draft);
void draft_commit_vehicles(Draft *draft);
void draft_commit_body(Draft *draft, DraftBody *body);
// The surfaces' part of draft_commit. It gives the draft's colliders their lasting indices.
void draft_commit_surfaces(Draft *draft);
// Afterwards: the lasting index for one that draft_surface gave.
uint32_t draft_lasting_surface(const Draft *draft, uint32_t index);
void draft_commit_characters(Draft *draft);
void draft_commit_skateboards(Draft *draft);
void draft_commit_follows(Draft *draft);
BodyId draft_commit_soft(Draft *draft, const DraftBody *body, const BodyDef *def);
void draft_free_soft(DraftSoft *soft);

static inline bool unsets(const BodyParams *params, UnsetChoice field) {
    return value_choices(&params->unset, &schema_unset) >> field & 1;
}
