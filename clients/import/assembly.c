#include "clients/import/assembly.h"

#include "clients/import/frames.h"
#include "daemon/base/memory.h"

#include <stdio.h>

// Turns whose axes pass each other are still one joint, if none moves by more than this share of the robot's reach.
// The other choice is a light body between them, which adds to the robot's mass and to its cost.
static const double MOST_MISS = 0.02;

// m: a miss that only rounding makes.
static const float NO_MISS = 1e-4F;

// A massless link that has to be a body gets this share of the inertia that it carries.
static const double STAND_IN_SHARE = 0.01;

enum { MAX_COLLIDERS = 1 << 18 };

// kg: a scene's bounds.
static const double LEAST_MASS = 1e-6, GREATEST_MASS = 1e12;

typedef struct {
    Assembly *assembly;
    Robot *robot;
    const Options *options;
    Notes *notes;
    Problem *problem;
} Builder;

static Part *part_at(const Builder *builder, uint32_t index) {
    return &builder->assembly->parts.items[index];
}

static Link *link_at(const Builder *builder, uint32_t index) {
    return &builder->robot->links.items[index];
}

static bool moves_freely(const Builder *builder, uint32_t part) {
    return part > 0 || strcmp(builder->assembly->root_type, "dynamic") == 0;
}

// A massless link joins its parent, and one with mass takes over a massless parent that would otherwise hang loose.
static bool joins_parent(const Builder *builder, const Link *link, uint32_t parent) {
    if (link->pair.type != PAIR_FIXED) return false;
    if (link->inertia.mass == 0 || builder->options->merge_fixed) return true;
    return !part_at(builder, parent)->has_mass && moves_freely(builder, parent);
}

static void gather_parts(const Builder *builder) {
    Assembly *assembly = builder->assembly;
    uint32_t *part_of = memory_allocate(builder->robot->links.count, sizeof *part_of);
    for (uint32_t i = 0; i < builder->robot->links.count; i++) {
        const Link *link = link_at(builder, i);
        uint32_t parent = i == 0 ? NONE : part_of[link->parent];
        part_of[i] = i > 0 && joins_parent(builder, link, parent) ? parent : assembly->parts.count;
        if (part_of[i] != parent) array_push(&assembly->parts, (Part){.link = i, .top = i, .parent = parent});
        Part *part = part_at(builder, part_of[i]);
        array_push(&part->links, i);
        if (!part->has_mass && link->inertia.mass > 0 && moves_freely(builder, part_of[i])) part->link = i;
        part->has_mass |= link->inertia.mass > 0;
        part->has_solids |= link->solid_count > 0;
    }
    free(part_of);
}

static void tell_merged(const Builder *builder, const Part *part) {
    char list[256] = "";
    size_t length = 0;
    for (uint32_t i = 0; i < part->links.count && length < sizeof list; i++) {
        const Link *link = link_at(builder, part->links.items[i]);
        if (link->inertia.mass > 0 && part->links.items[i] != part->link)
            length += (size_t)snprintf(list + length, sizeof list - length, "%s%s", length ? ", " : "", link->name);
    }
    const Link *own = link_at(builder, part->link);
    if (length > 0)
        notes_add(builder->notes, own->line, "\"%s\" takes in the mass of what is fixed to it: %s%s", own->name, list,
                  length < sizeof list ? "" : "...");
}

static void leave_out_empty_ends(const Builder *builder) {
    for (uint32_t i = builder->assembly->parts.count; i-- > 0;) {
        Part *part = part_at(builder, i);
        part->is_body = i == 0 || part->has_mass || part->has_solids || part->children > 0;
        if (i > 0) part_at(builder, part->parent)->children += part->is_body;
        const Link *link = link_at(builder, part->top);
        if (!part->is_body)
            notes_add(builder->notes, link->pair.line, "passed over the joint \"%s\", which moves no mass and no shape",
                      link->pair.name);
    }
}

static double measure_reach(const Robot *robot) {
    Bounds bounds = BOUNDS_EMPTY;
    for (const Link *link = robot->links.items; link < robot->links.items + robot->links.count; link++) {
        if (link->inertia.mass == 0) continue;
        Vec3 origin = precise_round(link->position);
        Vec3 centre = vec_add(origin, quat_rotate(link->rotation, precise_round(link->inertia.centre)));
        bounds = bounds_union(bounds, (Bounds){vec_min(origin, centre), vec_max(origin, centre)});
    }
    return bounds.low.x <= bounds.high.x ? vec_length(vec_sub(bounds.high, bounds.low)) : 0;
}

static bool is_only_a_connector(const Part *part) {
    return part->parent != NONE && !part->has_mass && !part->has_solids && part->children == 1;
}

static void tell_axes(const Builder *builder, const Part *part) {
    char list[ALL_AXES * 96] = "";
    for (int i = 0, length = 0; i < ALL_AXES; i++) {
        const ChainAxis *axis = &part->chain.axes[i];
        if (axis->link)
            length += snprintf(list + length, sizeof list - (size_t)length, "%s%s is %s%.64s", length ? ", " : "",
                               AXIS_NAMES[i], axis->opposite ? "minus " : "", axis->link->pair.name);
    }
    notes_add(builder->notes, part->first->pair.line, "\"%.64s\" stands for %u joints: %s", part->first->pair.name,
              part->pair_count, list);
}

static void fit_middle_turn(const Builder *builder, const Chain *chain) {
    if (!chain->axes[2].link || !chain->axes[1].link) return;
    Pair *pair = &link_at(builder, (uint32_t)(chain->axes[1].link - builder->robot->links.items))->pair;
    if (!pair->limited || !gimbal_narrow(&pair->low, &pair->high)) return;
    notes_add(builder->notes, pair->line, "\"%s\" is the middle of three turns, so its limits became %g and %g",
              pair->name, pair->low, pair->high);
}

// The joint takes in the longest run of massless parts above this one that fits.
static void join_part(const Builder *builder, Part *part, double reach) {
    const Link *links[ALL_AXES];
    const Part *highest = part;
    for (uint32_t count = 1; count <= ALL_AXES; count++, highest = part_at(builder, highest->parent)) {
        const Link **run = &links[ALL_AXES - count];
        *run = link_at(builder, highest->top);
        Chain chain;
        if (chain_fit(&chain, run, count) && chain.miss <= fmax(NO_MISS, MOST_MISS * reach)) {
            part->chain = chain;
            part->base = highest->parent;
            part->pair_count = count;
            part->first = *run;
        }
        if (!is_only_a_connector(part_at(builder, highest->parent))) break;
    }
    for (uint32_t i = part->parent; i != part->base; i = part_at(builder, i)->parent)
        part_at(builder, i)->is_body = false;
    if (part->pair_count > 1) tell_axes(builder, part);
    fit_middle_turn(builder, &part->chain);
    if (part->chain.miss > NO_MISS)
        notes_add(builder->notes, part->first->pair.line,
                  "the axes of \"%s\" do not meet, and were moved by up to %.3g m to make one joint; give "
                  "the link \"%s\" a mass to keep them apart",
                  part->first->pair.name, part->chain.miss, part->first->name);
}

static bool read_meshes(const Builder *builder, const Link *link, bool moves, uint32_t *colliders) {
    Robot *robot = builder->robot;
    Form form = !moves ? AS_MESH : builder->options->form == AS_HULLS ? AS_HULLS : AS_HULL;
    for (uint32_t i = 0; i < link->solid_count; i++) {
        Solid *solid = &robot->solids.items[link->first_solid + i];
        uint32_t hulls = 0;
        if (solid->source) {
            const char *filename = entry_property(solid->source, "filename")->value;
            Problem cause;
            solid->mesh = robot_meshes_read(
                &robot->meshes, (MeshRequest){builder->options->source, filename, solid->scale, form}, &cause);
            if (solid->mesh == NONE)
                return entry_refuse(solid->source, builder->problem, "%.255s: %s", filename, cause.text);
            hulls = robot->meshes.list.items[solid->mesh].hulls.count;
        }
        *colliders += hulls > 0 ? hulls : 1;
    }
    return true;
}

static Inertia weigh_solids(const Robot *robot, const Link *link) {
    Inertia sum = {0};
    for (uint32_t i = 0; i < link->solid_count; i++) {
        const Solid *solid = &robot->solids.items[link->first_solid + i];
        if (solid->shape) sum = inertia_sum(sum, inertia_moved(inertia_of_shape(solid->shape), solid->pose));
        const Hulls *hulls = solid->shape ? &(Hulls){0} : &robot->meshes.list.items[solid->mesh].hulls;
        for (uint32_t k = 0; k < hulls->count; k++)
            sum = inertia_sum(sum, inertia_moved(inertia_of_shape(hulls->items[k].shape), solid->pose));
    }
    return sum;
}

static Inertia weigh_link(const Builder *builder, const Link *link) {
    Inertia given = link->inertia;
    if (given.mass == 0 || inertia_make_sound(&given)) return given;
    Inertia solids = weigh_solids(builder->robot, link);
    Inertia made = solids.mass > 0 ? inertia_with_mass(solids, given.mass) : inertia_of_ball(given.mass);
    made.centre = given.centre;
    notes_add(builder->notes, link->line, "\"%s\" has no inertia that a body could have, so it has that of %s",
              link->name, solids.mass > 0 ? "its shapes" : "a ball of water");
    return made;
}

// As a ball at the part's origin that is as hard to turn as its load is, on average, about there.
static Inertia stand_in_for(Inertia load) {
    double moment = (load.moments[0][0] + load.moments[1][1] + load.moments[2][2]) / 3 +
                    load.mass * precise_dot(load.centre, load.centre) * 2 / 3;
    Inertia ball = {.mass = load.mass, .moments = {{moment, 0, 0}, {0, moment, 0}, {0, 0, moment}}};
    return inertia_with_mass(ball, STAND_IN_SHARE * load.mass);
}

// `load` is the sum of the nearest parts below it that are not stand-ins, and becomes what it passes on to its base.
static bool weigh_part(const Builder *builder, uint32_t index, Inertia *load) {
    Part *part = part_at(builder, index);
    const Link *own = link_at(builder, part->link);
    bool moves = moves_freely(builder, index);
    for (uint32_t i = 0; i < part->links.count; i++) {
        const Link *link = link_at(builder, part->links.items[i]);
        if (!read_meshes(builder, link, moves, &part->collider_count)) return false;
        if (part->collider_count > MAX_BODY_COLLIDERS)
            return problem_set(builder->problem, "line %zu: \"%s\" would have over %d colliders", link->line, own->name,
                               MAX_BODY_COLLIDERS);
        Inertia inertia = part->has_mass || !moves ? weigh_link(builder, link) : weigh_solids(builder->robot, link);
        part->inertia = inertia_sum(part->inertia, inertia_moved(inertia, link_pose_in(own, link)));
    }
    if (!part->has_mass && !moves) return true;
    if (part->has_mass || part->has_solids) {
        *load = part->inertia;
    } else {
        part->inertia = stand_in_for(*load);
    }
    if (part->inertia.mass < LEAST_MASS) part->inertia = inertia_of_ball(LEAST_MASS);
    if (!part->has_mass)
        notes_add(builder->notes, own->line, "\"%s\" has no mass, %s %.3g kg", own->name,
                  part->has_solids ? "so it weighs what its shapes would in water:"
                  : part->children == 1 && index > 0
                      ? "and the joints on either side of it cannot be one, so it is a body of"
                      : "but has to be a body, so it weighs",
                  part->inertia.mass);
    return (part->inertia.mass <= GREATEST_MASS && inertia_make_sound(&part->inertia)) ||
           problem_set(builder->problem, "line %zu: the mass or inertia of \"%s\" is beyond a body's range", own->line,
                       own->name);
}

static bool weigh_parts(const Builder *builder) {
    Inertia *loads = memory_allocate(builder->assembly->parts.count, sizeof *loads);
    bool done = true;
    uint32_t colliders = 0;
    for (uint32_t i = builder->assembly->parts.count; done && i-- > 0;) {
        const Part *part = part_at(builder, i);
        if (!part->is_body) continue;
        done = weigh_part(builder, i, &loads[i]);
        colliders += part->collider_count;
        if (done && colliders > MAX_COLLIDERS)
            done = problem_set(builder->problem, "it is over the limit of %d colliders", MAX_COLLIDERS);
        builder->assembly->body_count++;
        builder->assembly->joint_count += part_has_joint(part);
        builder->assembly->mass += part->inertia.mass;
        if (i == 0) break;
        Pose pose = link_pose_in(link_at(builder, part_at(builder, part->base)->link), link_at(builder, part->link));
        loads[part->base] = inertia_sum(loads[part->base], inertia_moved(loads[i], pose));
    }
    free(loads);
    return done;
}

bool assembly_from_robot(Assembly *assembly, Robot *robot, const Options *options, Notes *notes, Problem *problem) {
    const char *usual_type = robot->links.items[0].inertia.mass > 0 ? "dynamic" : "static";
    *assembly = (Assembly){.root_type = options->type ? options->type : usual_type};
    Builder builder = {assembly, robot, options, notes, problem};
    gather_parts(&builder);
    for (uint32_t i = 0; i < assembly->parts.count; i++) tell_merged(&builder, part_at(&builder, i));
    leave_out_empty_ends(&builder);
    double reach = measure_reach(robot);
    for (uint32_t i = assembly->parts.count; i-- > 1;)
        if (part_at(&builder, i)->is_body) join_part(&builder, part_at(&builder, i), reach);
    return weigh_parts(&builder);
}

void assembly_free(Assembly *assembly) {
    for (uint32_t i = 0; i < assembly->parts.count; i++) array_free(&assembly->parts.items[i].links);
    array_free(&assembly->parts);
}
