// What a board feels: the contacts that the last step solved, and a probe under each wheel.
#pragma once

#include "daemon/rigs/skateboard/board.h"

typedef struct {
    // Unit, or zero for the board to choose: the deck's own +Y for the wheels and their probes, so that it can ride up
    // a wall, and against gravity for the deck and the trucks.
    Vec3 up;
    float max_ground_angle; // a contact whose normal is further than this from `up` is not ground
    float probe_length;     // m below each wheel, against `up`; 0 for no probes
} FeedbackSettings;

typedef struct {
    BodyId ground; // what it is down on, or else what its probe finds; 0 for nothing, and then the next four are 0
    Position point;
    Vec3 normal;
    float gap; // m from the wheel to there; 0 if it is down
    uint32_t surface;
    float load; // N along the normal: the last tick's mean
    float drag; // 1/s, that it has been given for the next tick
    uint32_t unused;
} WheelFeedback;

typedef struct {
    WheelFeedback wheels[BOARD_WHEELS];

    // The ground is that of the wheels which are down or, if none is, of the deck and the trucks. Without any, `ground`
    // is 0, and the next four are those of the last ground.
    BodyId ground;        // that bears the most
    Position point;       // the mean of the contacts
    Vec3 normal;          // the mean of theirs, out of the ground
    Vec3 ground_velocity; // of that body at that point
    uint32_t surface;     // where it bears the most
    float load;           // N, on all the parts that are on the ground

    uint32_t touching;    // a bit for each BoardPart that touches anything but the board and its rider
    uint32_t grounded;    // the same, for those whose contact is ground
    uint32_t wheels_down; // how many wheels are on the ground

    // The hardest of the last tick's contacts that were not ground, such as with a wall.
    float blow;       // N·s; or 0, and then so are the next two
    Vec3 blow_normal; // toward the board
    uint32_t blow_part;

    Vec3 velocity;     // of the centre of mass of its parts
    Vec3 acceleration; // of that, over the last tick; a free fall reads as gravity
    float speed;       // m/s along the deck's +Z, against the last ground

    float time_without_contact; // s since any part touched anything
    float time_off_wheels;      // s since a wheel was down
    uint32_t asleep;            // it has been read since it fell asleep, and is not again until this is cleared
} Feedback;

_Static_assert(sizeof(WheelFeedback) == 64 && sizeof(Feedback) == 392, "feedback has no padding to hash");

FeedbackSettings feedback_default_settings(void);

// For a board that has just been made, teleported or launched: it touches nothing, and has no acceleration.
void feedback_restart(const World *world, const Board *board, Feedback *feedback);

// Call it after each step. It changes nothing but `feedback`, so different boards may be read at once. It passes over
// the `ignored` bodies, such as a rider's, which may be in any order.
void feedback_read(const World *world, const Board *board, const FeedbackSettings *settings, const BodyId *ignored,
                   uint32_t ignored_count, Feedback *feedback);

// Call it between that and the next step. It gives each wheel its drag, and does not wake the board.
void feedback_set_drag(World *world, const Board *board, bool wipeout, Feedback *feedback);

static inline bool feedback_wheel_is_down(const Feedback *feedback, uint32_t wheel) {
    return feedback->grounded >> (FIRST_WHEEL + wheel) & 1;
}
