// No whole .ragdoll file is public, so much of this is choice. docs/ragdoll-files.md lists the choices.
#include "clients/import/skeleton.h"

#include "clients/import/frames.h"
#include "clients/import/inertia.h"
#include "schemas/params_ragdoll.h"

#include <stdio.h>

static const double DEGREE = M_PI / 180;

// m: the bound on every size and offset, and the radius of a geometry that gives none.
static const double MAX_SIZE = 100, USUAL_RADIUS = 0.05;

// The format has no friction, and without any a limp ragdoll swings for ever. A joint gets this share of the torque
// that would hold its limb out level, as the bundled human's roughly do.
static const double FRICTION_SHARE = 0.08, GRAVITY = 9.81;

typedef struct {
    Skeleton *skeleton;
    double scale;
    Notes *notes;
    Problem *problem;
} Reader;

static bool read_offset(const Reader *reader, Entry *block, Vec3 *offset) {
    double given[3] = {0}, most = MAX_SIZE / reader->scale;
    if (!entry_numbers(block, "Offset", 3, (Range){-most, most}, given, reader->problem)) return false;
    *offset = precise_round(precise_scale((Precise){given[0], given[1], given[2]}, reader->scale));
    return true;
}

// "{GUID}folder/flesh.gamemat" is the surface "flesh".
static uint32_t read_surface(const Reader *reader, Entry *geometry) {
    const Entry *path = entry_property(geometry, "SurfaceProperties");
    if (!path) return NONE;
    const char *name = path->value;
    for (const char *at = name; *at; at++)
        if (strchr("}/\\", *at)) name = at + 1;
    Text stem = {name, (uint32_t)strcspn(name, ".")};
    return stem.size > 0 ? names_find_or_add(&reader->skeleton->surfaces, stem) : NONE;
}

static bool read_geometry(const Reader *reader, Entry *geometry, bool is_capsule) {
    geometry->taken = true;
    Range sizes = {0, MAX_SIZE / reader->scale};
    double radius = USUAL_RADIUS / reader->scale, height = 0, angles[3] = {0};
    Flesh flesh = {.surface = read_surface(reader, geometry)};
    if (!read_offset(reader, geometry, &flesh.pose.position) ||
        !entry_numbers(geometry, "Radius", 1, sizes, &radius, reader->problem) ||
        !entry_numbers(geometry, "Orientation", 3, (Range){-1e6, 1e6}, angles, reader->problem) ||
        (is_capsule && !entry_numbers(geometry, "Height", 1, sizes, &height, reader->problem)))
        return false;
    if (!entry_property(geometry, "Radius"))
        notes_add(reader->notes, geometry->line, "a geometry has no Radius, and gets %g m", USUAL_RADIUS);
    flesh.pose.rotation = frame_from_angles((double[]){angles[0] * DEGREE, angles[1] * DEGREE, angles[2] * DEGREE});
    float size = (float)fmax(radius * reader->scale, LEAST_SIZE);
    flesh.shape = is_capsule ? shape_capsule(size, (float)(height * reader->scale / 2)) : shape_sphere(size);
    array_push(&reader->skeleton->flesh, flesh);
    return true;
}

// A bone with no geometry gets a ball at its offset.
static bool read_flesh(const Reader *reader, Entry *block, Bone *bone, const char *name) {
    Skeleton *skeleton = reader->skeleton;
    EACH_BLOCK(list, block, "Geometries") {
        for (Entry *geometry = list->first; geometry; geometry = geometry->next) {
            bool is_capsule = entry_is(geometry, "PhysicsCapsuleGeometry");
            if (geometry->value || !(is_capsule || entry_is(geometry, "PhysicsSphereGeometry"))) continue;
            if (bone->flesh_count++ == MAX_BONE_COLLIDERS)
                return entry_refuse(geometry, reader->problem, "a bone has at most %d geometries", MAX_BONE_COLLIDERS);
            if (!read_geometry(reader, geometry, is_capsule)) return false;
        }
    }
    if (bone->flesh_count > 0) return true;
    notes_add(reader->notes, block->line, "\"%s\" has no capsule or sphere, and gets a ball of radius %g m", name,
              USUAL_RADIUS);
    Vec3 at = bone->pivot;
    if (vec_is_zero(at) && bone->parent != NONE) at = skeleton->bones.items[bone->parent].centre;
    array_push(&skeleton->flesh, (Flesh){shape_sphere((float)USUAL_RADIUS), {at, QUAT_IDENTITY}, NONE});
    bone->flesh_count = 1;
    return true;
}

static bool read_mass(const Reader *reader, Entry *block, Bone *bone) {
    Inertia sum = {0};
    for (uint32_t i = 0; i < bone->flesh_count; i++) {
        const Flesh *flesh = &reader->skeleton->flesh.items[bone->first_flesh + i];
        sum = inertia_sum(sum, inertia_moved(inertia_of_shape(flesh->shape), flesh->pose));
    }
    bone->centre = precise_round(sum.centre);
    if (!entry_numbers(block, "Mass", 1, (Range){0, 1e6}, &bone->mass, reader->problem)) return false;
    bone->mass = fmin(fmax(bone->mass > 0 ? bone->mass : sum.mass, 1e-3), 1e6);
    return true;
}

// From the bone's surface; negative inside it.
static float distance_to(const Skeleton *skeleton, const Bone *bone, Vec3 point) {
    float least = INFINITY;
    for (uint32_t i = 0; i < bone->flesh_count; i++) {
        const Flesh *flesh = &skeleton->flesh.items[bone->first_flesh + i];
        Vec3 local = pose_unapply(flesh->pose, point);
        local.y -= float_clamp(local.y, -flesh->shape->half_height, flesh->shape->half_height);
        least = float_min(least, vec_length(local) - flesh->shape->radius);
    }
    return least;
}

// A limb hangs from the centre of its nearer cap. A ball, or a capsule that lies across its parent, hangs from the side
// that faces it.
static Vec3 infer_pivot(const Skeleton *skeleton, const Bone *bone) {
    const Bone *parent = &skeleton->bones.items[bone->parent];
    const Flesh *flesh = &skeleton->flesh.items[bone->first_flesh];
    Vec3 top = pose_apply(flesh->pose, (Vec3){0, flesh->shape->half_height, 0});
    Vec3 bottom = pose_apply(flesh->pose, (Vec3){0, -flesh->shape->half_height, 0});
    float lead = distance_to(skeleton, parent, bottom) - distance_to(skeleton, parent, top);
    if (fabsf(lead) > flesh->shape->half_height / 4) return lead > 0 ? top : bottom;
    Vec3 toward = vec_normalize(vec_sub(parent->centre, flesh->pose.position));
    return vec_add_scaled(flesh->pose.position, toward, flesh->shape->radius);
}

// +X runs along the bone, and +Z is the model's +X as nearly as it can be; or its +Y, for a bone that lies that way.
static void place_joint(const Reader *reader, const Entry *block, Bone *bone, const char *name) {
    const Skeleton *skeleton = reader->skeleton;
    const Bone *parent = &skeleton->bones.items[bone->parent];
    float stray = float_min(distance_to(skeleton, bone, bone->pivot), distance_to(skeleton, parent, bone->pivot));
    bool given = !vec_is_zero(bone->pivot), near = stray <= vec_length(vec_sub(bone->centre, parent->centre)) / 2;
    if (given && !near)
        notes_add(reader->notes, block->line,
                  "passed over the Offset of \"%s\", which is too far from it to be its joint", name);
    if (!given || !near) bone->pivot = infer_pivot(skeleton, bone);
    Vec3 along = vec_normalize(vec_sub(bone->centre, bone->pivot));
    if (vec_is_zero(along)) along = vec_normalize(vec_sub(bone->centre, parent->centre));
    if (vec_is_zero(along)) along = (Vec3){0, 1, 0};
    Vec3 across = fabsf(along.x) < 0.9F ? (Vec3){1, 0, 0} : (Vec3){0, 1, 0};
    bone->frame = frame_from_axes(along, vec_cross(across, along));
}

static bool read_limits(const Reader *reader, Entry *block, Bone *bone, const char *name) {
    const Entry *low = entry_property(block, "JointMinLimits"), *high = entry_property(block, "JointMaxLimits");
    if (!entry_numbers(block, "JointMinLimits", 3, (Range){-360, 360}, bone->low, reader->problem) ||
        !entry_numbers(block, "JointMaxLimits", 3, (Range){-360, 360}, bone->high, reader->problem))
        return false;
    bone->limited = low || high;
    for (int i = 0; i < 3; i++) {
        if (bone->low[i] > bone->high[i])
            return entry_refuse(low    ? low
                                : high ? high
                                       : block,
                                reader->problem, "the least angle about %c, %g, is above the greatest, %g", "XYZ"[i],
                                bone -> low[i], bone -> high[i]);
        bone->low[i] *= DEGREE;
        bone->high[i] *= DEGREE;
    }
    bool is_gimbal = (bone->low[0] != 0 || bone->high[0] != 0) && (bone->low[2] != 0 || bone->high[2] != 0);
    if (is_gimbal && gimbal_narrow(&bone->low[1], &bone->high[1]))
        notes_add(reader->notes, block->line,
                  "the limits of \"%s\" about Y, the middle of three turns, became %.0f and %.0f", name,
                  bone->low[1] / DEGREE, bone->high[1] / DEGREE);
    return true;
}

static bool read_joint(const Reader *reader, Entry *block, Bone *bone, const char *name) {
    place_joint(reader, block, bone, name);
    return read_limits(reader, block, bone, name) &&
           entry_numbers(block, "JointStiffness", 1, (Range){0, 1e9}, &bone->stiffness, reader->problem) &&
           entry_numbers(block, "JointDamper", 1, (Range){0, 1e9}, &bone->damping, reader->problem);
}

// The limit on bones bounds the recursion too.
static bool read_bone(const Reader *reader, Entry *block, uint32_t parent) {
    Skeleton *skeleton = reader->skeleton;
    uint32_t index = skeleton->bones.count;
    if (index == MAX_RAGDOLL_BONES)
        return entry_refuse(block, reader->problem, "it is over the limit of %d bones", MAX_RAGDOLL_BONES);
    char unnamed[32];
    snprintf(unnamed, sizeof unnamed, "bone_%u", index);
    const char *name = block->name && block->name[0] ? block->name : unnamed;
    if (names_find_or_add(&skeleton->names, text_of(name)) != index)
        return entry_refuse(block, reader->problem, "there is already a bone named \"%s\"", name);
    Bone bone = {.parent = parent, .first_flesh = skeleton->flesh.count, .stiffness = -1, .damping = -1};
    if (!read_offset(reader, block, &bone.pivot) || !read_flesh(reader, block, &bone, name) ||
        !read_mass(reader, block, &bone) || (parent != NONE && !read_joint(reader, block, &bone, name)))
        return false;
    array_push(&skeleton->bones, bone);
    skeleton->mass += bone.mass;
    EACH_BLOCK(child, block, "RagdollBone") {
        if (!read_bone(reader, child, index)) return false;
    }
    for (const Bone *carried = skeleton->bones.items + index; carried < skeleton->bones.items + skeleton->bones.count;
         carried++)
        skeleton->bones.items[index].friction +=
            FRICTION_SHARE * GRAVITY * carried->mass * vec_length(vec_sub(carried->centre, bone.pivot));
    return true;
}

bool skeleton_from_outline(Skeleton *skeleton, Outline *outline, const Options *options, Notes *notes,
                           Problem *problem) {
    *skeleton = (Skeleton){0};
    Entry *definition = entry_block(outline->top, "RagdollDef"), *root = entry_block(definition, "RagdollBone");
    if (!definition) return entry_refuse(outline->top, problem, "it has no RagdollDef");
    if (!root) return entry_refuse(definition, problem, "the RagdollDef has no RagdollBone");
    const Entry *second = entry_next_of_kind(root);
    if (second) return entry_refuse(second, problem, "a ragdoll has one root, and that is on line %zu", root->line);
    entry_property(definition, "Object"); // the model that is drawn
    return read_bone(&(Reader){skeleton, options->scale, notes, problem}, root, NONE);
}

void skeleton_free(Skeleton *skeleton) {
    for (uint32_t i = 0; i < skeleton->flesh.count; i++) shape_release(skeleton->flesh.items[i].shape);
    array_free(&skeleton->flesh);
    array_free(&skeleton->bones);
    names_free(&skeleton->names);
    names_free(&skeleton->surfaces);
}
