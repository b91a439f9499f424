// A generic joint slides along a's frame, and then turns about X, the new Y and the newest Z. With every joint at zero
// those are the axes of one frame, so a run fits if it has that order and its axes are square to each other.
#include "clients/import/chain.h"

#include "clients/import/frames.h"

const char *const AXIS_NAMES[ALL_AXES] = {"turn_x", "turn_y", "turn_z", "slide_x", "slide_y", "slide_z"};

// rad: files write a right angle as 1.57.
static const float ANGLE_TOLERANCE = 2e-3F;

typedef struct {
    const Link *link;
    Vec3 direction;
} Motion;

typedef struct {
    Motion turns[TURN_AXES], slides[TURN_AXES];
    uint32_t turn_count, slide_count;
} Motions;

static bool are_parallel(Vec3 a, Vec3 b) {
    return vec_length(vec_cross(a, b)) <= ANGLE_TOLERANCE;
}

static bool add_motion(Motion *list, uint32_t *count, Motion motion) {
    for (uint32_t i = 0; i < *count; i++)
        if (fabsf(vec_dot(list[i].direction, motion.direction)) > ANGLE_TOLERANCE) return false;
    if (*count == TURN_AXES) return false;
    list[(*count)++] = motion;
    return true;
}

static bool add_turn(Motions *motions, Motion turn) {
    return add_motion(motions->turns, &motions->turn_count, turn);
}

// It may follow only a turn that leaves its direction alone.
static bool add_slide(Motions *motions, Motion slide) {
    for (uint32_t i = 0; i < motions->turn_count; i++)
        if (!are_parallel(motions->turns[i].direction, slide.direction)) return false;
    return add_motion(motions->slides, &motions->slide_count, slide);
}

// With a `sense` of -1 it is the parent's motion as the child sees it.
static bool add_pair(Motions *motions, const Link *link, float sense) {
    Motion motion = {link, quat_rotate(link->rotation, vec_scale(link->pair.axis, sense))};
    if (link->pair.type == PAIR_TURN) return add_turn(motions, motion);
    if (link->pair.type == PAIR_SLIDE) return add_slide(motions, motion);
    if (link->pair.type != PAIR_PLANAR || sense < 0) return false;
    Mat3 plane = mat_from_quat(quat_multiply(link->rotation, frame_from_axes(link->pair.axis, (Vec3){0, 0, 0})));
    return add_slide(motions, (Motion){link, plane.y}) && add_slide(motions, (Motion){link, plane.z}) &&
           add_turn(motions, motion);
}

// The turns take X and Y first, and the slides what is left.
static Quat choose_frame(const Motions *motions) {
    Vec3 axes[2] = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t i = 0, found = 0; i < motions->turn_count + motions->slide_count && found < 2; i++) {
        const Motion *motion = i < motions->turn_count ? &motions->turns[i] : &motions->slides[i - motions->turn_count];
        if (found == 0 || !are_parallel(axes[0], motion->direction)) axes[found++] = motion->direction;
    }
    return frame_from_axes(axes[0], axes[1]);
}

static bool assign_axis(ChainAxis axes[TURN_AXES], Quat frame, Motion motion) {
    Mat3 basis = mat_from_quat(frame);
    Vec3 directions[] = {basis.x, basis.y, basis.z};
    for (int i = 0; i < TURN_AXES; i++) {
        if (!are_parallel(directions[i], motion.direction)) continue;
        axes[i] = (ChainAxis){motion.link, vec_dot(directions[i], motion.direction) < 0};
        return true;
    }
    return false;
}

static Vec3 square_part(Vec3 offset, Vec3 unit) {
    return vec_add_scaled(offset, unit, -vec_dot(offset, unit));
}

// The point that is nearest to the turns' axes, by least squares. They are square to each other, so each coordinate
// along one of them is the mean over the others, and any other coordinate is the mean over all.
static void choose_pivot(Chain *chain, const Motions *motions) {
    uint32_t count = motions->turn_count;
    if (count > 0) chain->pivot = motions->turns[0].link->position;
    if (count < 2) return;
    Vec3 sum = {0, 0, 0};
    for (const Motion *turn = motions->turns; turn < motions->turns + count; turn++)
        sum = vec_add(sum, square_part(position_sub(turn->link->position, chain->pivot), turn->direction));
    Vec3 shares = {1 / (float)(count - 1), 1 / (float)(count - 1), 0.5F};
    chain->pivot =
        position_add(chain->pivot, quat_rotate(chain->frame, vec_multiply(quat_unrotate(chain->frame, sum), shares)));
    for (const Motion *turn = motions->turns; turn < motions->turns + count; turn++)
        chain->miss = float_max(
            chain->miss, vec_length(square_part(position_sub(turn->link->position, chain->pivot), turn->direction)));
}

static bool fit_one_way(Chain *chain, const Link *const *links, uint32_t count, bool swapped) {
    Motions motions = {0};
    for (uint32_t i = 0; i < count; i++)
        if (!add_pair(&motions, links[swapped ? count - 1 - i : i], swapped ? -1 : 1)) return false;
    *chain = (Chain){.pivot = links[0]->position, .frame = choose_frame(&motions), .swapped = swapped};
    for (uint32_t i = 0; i < motions.turn_count; i++)
        if (!assign_axis(chain->axes, chain->frame, motions.turns[i])) return false;
    for (uint32_t i = 0; i < motions.slide_count; i++)
        if (!assign_axis(chain->axes + TURN_AXES, chain->frame, motions.slides[i])) return false;
    choose_pivot(chain, &motions);
    return true;
}

bool chain_fit(Chain *chain, const Link *const *links, uint32_t count) {
    const Link *first = links[0];
    PairType type = first->pair.type;
    if (count > 1 || type == PAIR_TURN || type == PAIR_SLIDE || type == PAIR_PLANAR)
        return fit_one_way(chain, links, count, false) || fit_one_way(chain, links, count, true);
    *chain = (Chain){.pivot = first->position, .frame = first->rotation};
    for (int i = 0; type == PAIR_BALL && i < TURN_AXES; i++) chain->axes[i].link = first;
    return true;
}
