// Spans are edges and triangles. One gets a plane of its own where a solid comes nearest its inside, which happens only
// where the solid bulges between its particles: at a corner, a ridge, or all over a small body.
#include "daemon/geometry/hull.h"
#include "daemon/geometry/nearest.h"
#include "daemon/physics/soft/touch.h"

enum { MOST_ADVANCES = 3 };

// A point with less weight than this on one of a span's particles is left to the others.
#define LEAST_WEIGHT_INSIDE 0.01F

// A mesh's triangle holds only what is not behind it.
#define BEHIND_COSINE (-0.1F)

// Of a particle's margin. A span's plane costs far more to find, and one that is missed is made good in the next tick.
#define SPAN_MARGIN_SHARE 0.25F

typedef struct {
    const uint32_t *particles;
    uint32_t count;
    Vec3 from[3], to[3]; // their ways as the solid sees them, at its last pose
    float travel;        // the longest of those
} Spanning;

// A plane that touches the solid, and the point of the span that it is for.
typedef struct {
    Vec3 normal, point;
    float weights[3];
    float start, end; // that point's heights over it
} Brush;

static Vec3 blend(const Vec3 points[3], const float weights[3], uint32_t count) {
    Vec3 sum = vec_scale(points[0], weights[0]);
    for (uint32_t i = 1; i < count; i++) sum = vec_add_scaled(sum, points[i], weights[i]);
    return sum;
}

static void weigh(const Vec3 points[3], uint32_t count, Vec3 place, float weights[3]) {
    Vec3 ab = vec_sub(points[1], points[0]), offset = vec_sub(place, points[0]);
    if (count == 2) {
        weights[1] = share_nearest(offset, ab), weights[0] = 1 - weights[1], weights[2] = 0;
        return;
    }
    Approach approach = approach_point_triangle((Vec3[]){place, points[0], points[1], points[2]});
    for (int i = 0; i < 3; i++) weights[i] = -approach.weights[i + 1];
}

static Cloud cloud_of_solid(const Solid *solid) {
    return solid->triangle ? cloud_of_points(solid->triangle->corners, 3, 0) : cloud_of_shape(solid->shape);
}

// With the span's particles at `points`. False if it cuts the solid's core there.
static bool brush_at(const Solid *solid, const Spanning *span, const Vec3 points[3], Brush *brush) {
    Vec3 local[3];
    for (uint32_t i = 0; i < span->count; i++) local[i] = pose_unapply(solid->pose, points[i]);
    Cloud own = cloud_of_points(local, span->count, 0), other = cloud_of_solid(solid);
    Nearest nearest = gjk_nearest(&own, POSE_IDENTITY, &other, vec_negate(local[0]));
    if (nearest.cores_overlap) return false;
    weigh(local, span->count, nearest.on_a, brush->weights);
    brush->normal = quat_rotate(solid->pose.rotation, vec_negate(nearest.normal));
    brush->point = vec_add_scaled(pose_apply(solid->pose, nearest.on_b), brush->normal, other.radius);
    brush->start = vec_dot(brush->normal, vec_sub(blend(span->from, brush->weights, span->count), brush->point));
    brush->end = vec_dot(brush->normal, vec_sub(blend(span->to, brush->weights, span->count), brush->point));
    return true;
}

// The way off a solid that cuts a span, or zero. The particles' own ways say nothing of one that fits between them.
static Vec3 way_off(const Finder *finder, const Solid *solid, const Spanning *span) {
    if (solid->shape && fits_between(solid->shape, finder->contacts->soft)) {
        Vec3 centroid = pose_apply(solid->pose, solid->shape->centroid);
        float weights[3];
        weigh(span->from, span->count, centroid, weights);
        return vec_normalize(vec_sub(blend(span->from, weights, span->count), centroid));
    }
    Vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < span->count; i++)
        sum = vec_add(sum, finder->scratch->sightings.items[span->particles[i]].normal);
    return vec_length_squared(sum) < 0.1F ? (Vec3){0, 0, 0} : vec_normalize(sum);
}

// A span that starts cut by the solid is looked at from just outside.
static bool brush_from_outside(const Finder *finder, const Solid *solid, const Spanning *span, Brush *brush) {
    Vec3 out = way_off(finder, solid, span), points[3];
    if (vec_is_zero(out)) return false;
    for (float shift = finder->contacts->soft->material.radius; shift < finder->contacts->soft->fabric->longest_edge;) {
        for (uint32_t i = 0; i < span->count; i++) points[i] = vec_add_scaled(span->from[i], out, shift);
        if (brush_at(solid, span, points, brush)) return true;
        shift *= 2;
    }
    return false;
}

static bool is_inside(const Brush *brush, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (brush->weights[i] < LEAST_WEIGHT_INSIDE) return false;
    return true;
}

// A span that lands flat on a face and overhangs it is as near at a particle as at the rim, and it is the rim that it
// will fold over. Drawing that particle back finds the rim.
static void prefer_rim(const Solid *solid, const Spanning *span, Vec3 points[3], float clearance, Brush *brush) {
    for (uint32_t i = 0; i < span->count; i++)
        points[i] = vec_add_scaled(points[i], brush->normal, brush->weights[i] * clearance);
    Brush rim;
    if (brush_at(solid, span, points, &rim) && rim.start > clearance / 2) *brush = rim;
}

// Advances the span to each plane in turn, as the kernels do a particle.
static bool foresee(const Finder *finder, const Solid *solid, const Spanning *span, float clearance, Brush *brush) {
    if (!brush_at(solid, span, span->from, brush))
        return brush_from_outside(finder, solid, span, brush) && is_inside(brush, span->count);
    if (span->travel < clearance) return is_inside(brush, span->count);
    Vec3 points[3] = {span->from[0], span->from[1], span->from[2]};
    float share = 0;
    for (int i = 0; i < MOST_ADVANCES && brush->start > clearance; i++) {
        float next_share = brush->end < clearance ? (brush->start - clearance) / (brush->start - brush->end) : 1;
        if ((next_share - share) * span->travel < clearance) break;
        Vec3 next_points[3] = {0};
        for (uint32_t k = 0; k < span->count; k++)
            next_points[k] = vec_add_scaled(span->from[k], vec_sub(span->to[k], span->from[k]), next_share);
        Brush next;
        if (!brush_at(solid, span, next_points, &next) || next.start < clearance / 2) break;
        *brush = next, share = next_share;
        memcpy(points, next_points, sizeof points);
    }
    if (!is_inside(brush, span->count) && brush->end < clearance) prefer_rim(solid, span, points, clearance, brush);
    return is_inside(brush, span->count);
}

static Spanning spanning(const Contacts *contacts, Motion way, const uint32_t *particles, uint32_t count) {
    Spanning span = {.particles = particles, .count = count};
    for (uint32_t i = 0; i < count; i++) {
        const Particle *particle = &contacts->soft->particles.items[particles[i]];
        Vec3 arm = vec_sub(particle->position, last_target(contacts)->centre);
        span.from[i] = vec_add(particle->position, motion_at(way, arm));
        span.to[i] = vec_add(particle_ahead(particle, contacts->seconds), contacts->fall);
        span.travel = float_max(span.travel, vec_length_squared(vec_sub(span.to[i], span.from[i])));
    }
    span.travel = sqrtf(span.travel);
    return span;
}

static void add_row(const Finder *finder, const Spanning *span, const Brush *brush, uint32_t material) {
    Contacts *contacts = finder->contacts;
    Target *target = last_target(contacts);
    float clearance = SPAN_CLEARANCE * contacts->soft->material.radius;
    if (float_min(brush->start, brush->end) > clearance + target->margin) return;
    if (!vec_is_zero(target->one_way) && (vec_dot(brush->normal, target->one_way) < ONE_WAY_COSINE || brush->start < 0))
        return;
    PlaneRow row = {.count = span->count,
                    .target = contacts->targets.count - 1,
                    .surface = collider_surface(finder->world, collider_at(finder->world, target->collider), material),
                    .normal = brush->normal,
                    .arm = vec_sub(brush->point, target->centre)};
    Vec3 way = motion_at(target->way, row.arm);
    float height = 0;
    row.rise = vec_dot(row.normal, way);
    row.level = vec_dot(row.normal, brush->point) + clearance - row.rise;
    row.approach = row.rise / contacts->seconds;
    for (uint32_t i = 0; i < span->count; i++) {
        const Particle *particle = &contacts->soft->particles.items[span->particles[i]];
        row.particles[i] = span->particles[i], row.weights[i] = brush->weights[i];
        height += row.weights[i] * vec_dot(row.normal, particle->position);
        row.approach -= row.weights[i] * vec_dot(row.normal, particle->velocity);
    }
    float sunk = float_min(height - row.level, 0);
    row.level += sunk;
    row.rise += float_min(-sunk, EASING_SPEED * contacts->seconds);
    row.velocity = vec_add_scaled(target->belt, way, 1 / contacts->seconds);
    mix_frictions(finder, row.surface, &row.friction, &row.static_friction);
    array_push(&contacts->rows, row);
    target->near = true;
}

static bool is_sharp(const Triangle *triangle) {
    return triangle->bends[0] > SHARP_BEND || triangle->bends[1] > SHARP_BEND || triangle->bends[2] > SHARP_BEND;
}

// The span takes the nearest plane that the sharp triangles around it offer.
static void meet_ridges(const Finder *finder, const Spanning *span, Bounds ridges, float clearance) {
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < span->count; i++)
        bounds =
            bounds_union(bounds, (Bounds){vec_min(span->from[i], span->to[i]), vec_max(span->from[i], span->to[i])});
    bounds = bounds_grow(bounds, 2 * finder->contacts->soft->material.radius);
    if (!bounds_overlap(bounds, ridges)) return;
    mesh_gather(finder, bounds);
    Brush best = {.start = FAR_OFF}, brush;
    uint32_t material = 0;
    for (uint32_t i = 0; i < finder->scratch->triangles.count; i++) {
        const Triangle *triangle = &finder->scratch->triangles.items[i];
        if (!is_sharp(triangle) ||
            !foresee(finder, &(Solid){.pose = POSE_IDENTITY, .triangle = triangle}, span, clearance, &brush))
            continue;
        if (vec_dot(brush.normal, triangle->plane.normal) > BEHIND_COSINE && brush.start < best.start)
            best = brush, material = triangle->material;
    }
    if (best.start < FAR_OFF) add_row(finder, span, &best, material);
}

// A hull can come nearest a triangle's inside only at a corner.
static bool is_near_corner(const Solid *solid, const Spanning *span, float within) {
    const Hull *hull = solid->shape->hull;
    if (!hull) return true;
    Vec3 middle = vec_scale(vec_add(vec_add(span->from[0], span->from[1]), span->from[2]), 1.0F / 3);
    float squared = 0;
    for (int i = 0; i < 3; i++) squared = float_max(squared, vec_length_squared(vec_sub(span->from[i], middle)));
    float reach = sqrtf(squared) + span->travel + within;
    middle = pose_unapply(solid->pose, middle);
    for (uint32_t i = 0; i < hull->vertex_count; i++)
        if (vec_length_squared(vec_sub(hull->vertices[i], middle)) < reach * reach) return true;
    return false;
}

static void meet_span(const Finder *finder, const Solid *solid, Bounds ridges, const uint32_t *particles,
                      uint32_t count) {
    const Contacts *contacts = finder->contacts;
    float clearance = SPAN_CLEARANCE * contacts->soft->material.radius;
    for (uint32_t i = 0; i < count; i++)
        if (particle_is_held_fast(contacts->soft, particles[i])) return;
    Spanning span = spanning(contacts, solid ? solid->way : last_target(contacts)->way, particles, count);
    Brush brush;
    if (!solid) {
        meet_ridges(finder, &span, ridges, clearance);
    } else if ((count == 2 || is_near_corner(solid, &span, 4 * clearance)) &&
               foresee(finder, solid, &span, clearance, &brush)) {
        add_row(finder, &span, &brush, 0);
    }
}

// The height over a convex solid is a convex function along an edge. So it dips under the chord between its ends by at
// most a quarter of the difference of its slopes there.
static bool may_dip(const Finder *finder, const uint32_t ends[2], float allowed, float within) {
    const Sighting *a = &finder->scratch->sightings.items[ends[0]], *b = &finder->scratch->sightings.items[ends[1]];
    float least = float_min(a->least, b->least), most = float_max(a->least, b->least);
    if (most == FAR_OFF) return true; // nothing is known of a particle that no triangle is near
    const Particle *particles = finder->contacts->soft->particles.items;
    Vec3 run = vec_sub(particles[ends[1]].position, particles[ends[0]].position);
    float dip = vec_dot(vec_sub(b->normal, a->normal), run) / 4;
    return dip > allowed && least - dip < within && most > 0;
}

void spans_meet(const Finder *finder, const Solid *solid, Bounds ridges) {
    const Soft *soft = finder->contacts->soft;
    const Fabric *fabric = soft->fabric;
    float radius = soft->material.radius, within = radius + SPAN_MARGIN_SHARE * last_target(finder->contacts)->margin;
    // Over a gentle curve it dips only half as far as it could over a ridge.
    float allowed =
        (1 - SPAN_CLEARANCE) * radius * (solid && solid->shape->radius > fabric->longest_edge ? 2.0F : 1.0F);
    uint8_t *bulges = scratch_marks(finder);
    bool any = false;
    for (const FabricEdge *edge = fabric->edges; edge < fabric->edges + fabric->edge_count; edge++) {
        if (!may_dip(finder, edge->particles, allowed, within)) continue;
        bulges[edge->particles[0]] = bulges[edge->particles[1]] = 1;
        any = true;
        meet_span(finder, solid, ridges, edge->particles, 2);
    }
    for (uint32_t i = 0; any && i < fabric->triangle_count; i++) {
        const uint32_t *corners = fabric->triangles[i].particles;
        if (bulges[corners[0]] + bulges[corners[1]] + bulges[corners[2]] >= 2)
            meet_span(finder, solid, ridges, corners, 3);
    }
}
