// A skateboard's parts: a deck, two trucks on tilted hinges, and four ball wheels on hinges of their own.
//
// They are ordinary bodies, joints and drives, and these functions pass over any that were destroyed or changed singly.
// The board's frame is the deck's: its origin is the deck's middle, +Z is toward the nose, +Y up and +X to the left.
#pragma once

#include "daemon/physics/physics.h"
#include "daemon/rigs/placement.h"

typedef enum {
    PART_DECK,
    PART_FRONT_TRUCK,
    PART_REAR_TRUCK,
    PART_FRONT_LEFT_WHEEL,
    PART_FRONT_RIGHT_WHEEL,
    PART_REAR_LEFT_WHEEL,
    PART_REAR_RIGHT_WHEEL,
    BOARD_PARTS
} BoardPart;

// Truck t is part FIRST_TRUCK + t, and wheel w is part FIRST_WHEEL + w, on truck w / 2.
enum { BOARD_TRUCKS = 2, BOARD_WHEELS = 4, FIRST_TRUCK = PART_FRONT_TRUCK, FIRST_WHEEL = PART_FRONT_LEFT_WHEEL };
enum { BOARD_JOINTS = BOARD_PARTS - 1 };

// The deck's colliders.
enum { DECK_MIDDLE, DECK_NOSE, DECK_TAIL, DECK_COLLIDERS };

// Two surfaces average their friction and add their resistances. So on the default surface, which stands for concrete,
// urethane grips with 0.9 and rolls with 0.012, an aluminium truck grinds with 0.35, and a deck slides with 0.4.
#define WHEEL_SURFACE ((Surface){.friction = 1.2F, .rolling_resistance = 0.012F})
#define TRUCK_SURFACE ((Surface){.friction = 0.1F})
#define DECK_SURFACE ((Surface){.friction = 0.2F})

typedef struct {
    float width, thickness, length; // of its flat middle
    float kick_length, kick_angle;  // of the nose and of the tail, which are raised; a length of 0 leaves them out
    float mass;
    uint32_t surface;
} DeckDef;

typedef struct {
    float radius, half_length; // of its hanger: a capsule along the axle
    float wheelbase;           // between the two axles
    float drop;                // from the deck's middle down to the axles
    float pivot_angle;         // of the axis that it twists about, from the deck's length; mirrored front to back
    float max_twist;           // about that axis, either way
    float strength;            // N·m: the most that its drive gives
    float max_speed;           // rad/s: the fastest that its drive corrects
    float mass;
    uint32_t surface;
} TruckDef;

typedef struct {
    float radius;
    float offset;                 // from the truck's middle to the wheel's
    float air_drag, wipeout_drag; // 1/s, of its spin; on the ground it has none
    float mass;
    uint32_t surface;
} BoardWheelDef;

typedef struct {
    DeckDef deck;
    TruckDef truck;
    BoardWheelDef wheel;
    float steady_strength; // N·m about each axis: the most that the drive which steadies the deck gives
} BoardDef;

typedef struct {
    BodyId bodies[BOARD_PARTS];
    JointId joints[BOARD_JOINTS]; // joint i holds part i + 1, as its b, to the deck or to its truck
    JointId truck_drives[BOARD_TRUCKS];
    JointId steady_drive; // from the world to the deck
    BoardDef def;
} Board;

_Static_assert(sizeof(Board) == 16 * sizeof(BodyId) + sizeof(BoardDef), "a board has no padding to hash");

// Definitions

// Its surfaces are all 0: give it ones like WHEEL_SURFACE, TRUCK_SURFACE and DECK_SURFACE.
BoardDef board_default_def(void);
// Why no board can be made of this, or NULL if one can. `field` gets the one at fault, such as "wheel.radius".
const char *board_fault(const BoardDef *def, const char **field);
float board_mass(const BoardDef *def);
// From level ground up to the deck's origin.
float board_height(const BoardDef *def);
// The deck's place, for a board that stands on the ground with this point midway between its wheels.
Placement board_standing(const BoardDef *def, Placement ground);
// In the board's frame, with straight trucks.
Vec3 board_part_position(const BoardDef *def, BoardPart part);

// A positive tilt lowers the deck's +X edge. It takes a positive twist of both trucks, and curves the path toward +X.
float board_tilt_of_twist(const BoardDef *def, float twist);
float board_twist_of_tilt(const BoardDef *def, float tilt);
// 1/m, of the path of the board's middle while no wheel slips.
float board_curvature_of_tilt(const BoardDef *def, float tilt);
// It is never more than the trucks allow.
float board_tilt_of_curvature(const BoardDef *def, float curvature);

// Its life

// The definition has no fault. The board is at rest, with its deck here.
Board board_create(World *world, const BoardDef *def, Placement deck, uint32_t layer, uint64_t user_id);
// Gives the parts that are left another definition, which has no fault. If its sizes differ, they are put in place
// about the deck as by board_teleport, keeping their velocity.
void board_redefine(World *world, Board *board, const BoardDef *def);
// Whether this part exists, and is dynamic and enabled.
bool board_has_part(const World *world, const Board *board, BoardPart part);
// Whether none of its parts is dynamic and awake.
bool board_is_asleep(const World *world, const Board *board);
bool board_owns(const Board *board, BodyId body);

// Puts the deck here, and the rest in place about it with straight trucks. Velocities that are kept turn with it.
void board_teleport(World *world, const Board *board, Placement deck, bool keep_velocity);
// Moves it as one body whose deck has these velocities, with its wheels rolling. It is for making and resetting it.
void board_launch(World *world, const Board *board, Vec3 velocity, Vec3 angular_velocity);

// Its drives. These wake it only if they change something.

// Turns the frame of a truck's drive.
void board_aim_truck(World *world, const Board *board, uint32_t truck, float twist);
// What a truck's twist really is, or 0 without its joint.
float board_twist(const World *world, const Board *board, uint32_t truck);

// The steadying drive gives stiffness * (the turn to `rotation`) + damping * (`spin` - the deck's), about each axis of
// `rotation`. With neither stiffness nor damping it is a hard drive, which corrects at up to `max_speed`.
typedef struct {
    Quat rotation;
    Vec3 spin;                // rad/s, in the axes of `rotation`
    Vec3 shares;              // 0 to 1, of steady_strength about each of those axes; 0 leaves one free
    float stiffness, damping; // N·m/rad and N·m·s/rad
    float max_speed;          // rad/s, or 0 for the engine's default
} DeckAim;

// It holds until it is changed. NULL turns it off, as it is at first.
void board_steady(World *world, const Board *board, const DeckAim *aim);
