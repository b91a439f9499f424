#include "tests/rigs/ride.h"

#include "daemon/rigs/bulk.h"
#include "daemon/rigs/ragdoll/human.h"

// s without contact, after which a rider takes itself to be in the air.
#define OFF_THE_GROUND 0.1F

#define BOX_MASS 74.0F
#define BOX_HALF ((Vec3){0.1F, 0.04F, 0.22F})

BoardDef light_board(BoardDef def) {
    def.deck.mass = 1.3F;
    def.deck.width = 0.2F;
    def.deck.thickness = 0.011F;
    def.deck.length = 0.5F;
    def.truck.mass = 0.35F;
    def.truck.wheelbase = 0.44F;
    def.wheel.mass = 0.075F;
    def.wheel.radius = 0.027F;
    return def;
}

BoardDef long_board(BoardDef def) {
    def.deck.mass = 2.5F;
    def.deck.length = 1.05F;
    def.deck.kick_length = 0;
    def.truck.mass = 0.5F;
    def.truck.wheelbase = 0.78F;
    def.truck.drop = 0.07F;
    def.truck.pivot_angle = 50 * PI / 180;
    def.truck.max_twist = 25 * PI / 180;
    def.wheel.mass = 0.17F;
    def.wheel.radius = 0.036F;
    def.wheel.offset = 0.115F;
    return def;
}

Ride ride_open(float tick_rate) {
    Ride ride = {.lab = lab_open(),
                 .site = SITE_AT_ORIGIN,
                 .sensing = feedback_default_settings(),
                 .spec = steering_default_spec(),
                 .input = steering_default_input()};
    ride.world = ride.lab.world;
    WorldSettings settings = *world_settings(ride.world);
    settings.tick_rate = tick_rate;
    world_configure(ride.world, &settings);
    ride.def = lab_board_def(&ride.lab);
    return ride;
}

static void fix_box(Ride *ride, Placement deck, Vec3 velocity) {
    Pose seat = {{0, ride->def.deck.thickness / 2 + BOX_HALF.y, 0}, QUAT_IDENTITY};
    BodyDef def = lab_def(BODY_DYNAMIC, placement_compose(deck, seat).position);
    def.rotation = deck.rotation;
    def.velocity = velocity;
    def.mass = BOX_MASS;
    BodyId box = lab_add(&ride->lab, def, shape_box(BOX_HALF));
    JointDef weld = joint_default_def(JOINT_FIXED, ride->board.bodies[PART_DECK], box);
    weld.frame_a = seat;
    joint_create(ride->world, &weld);
    for (uint32_t i = 0; i < BOARD_WHEELS; i++)
        pair_set_collide(ride->world, box, ride->board.bodies[FIRST_WHEEL + i], false);
    array_push(&ride->load, box);
}

void ride_mount(Ride *ride, const BoneDef *bones, uint32_t count, const uint32_t roles[RIDER_ROLES]) {
    ride->ragdoll = ragdoll_create(ride->world, &(RagdollDef){bones, count, .place = ride->site});
    for (uint32_t i = 0; i < count; i++) array_push(&ride->load, ride->ragdoll.bones.items[i].body);
    ride->rider = rider_make(roles);
    ck_assert(rider_mount(ride->world, &ride->board, &ride->ragdoll, &ride->posture, &ride->rider));
}

static void mount_human(Ride *ride) {
    Human human;
    uint32_t roles[RIDER_ROLES];
    human_init(&human);
    human_roles(roles);
    ride_mount(ride, human.bones, HUMAN_BONES, roles);
    human_free(&human);
}

void ride_start(Ride *ride, Load load, Pose ground, float speed) {
    Placement deck = board_standing(&ride->def, placement_compose(ride->site, ground));
    Vec3 velocity = quat_rotate(deck.rotation, (Vec3){0, 0, speed});
    ride->board = board_create(ride->world, &ride->def, deck, 0, 0);
    board_launch(ride->world, &ride->board, velocity, (Vec3){0, 0, 0});
    if (load == LOAD_BOX) fix_box(ride, deck, velocity);
    if (load == LOAD_RIDER) mount_human(ride);
    feedback_restart(ride->world, &ride->board, &ride->feedback);
}

void ride_close(Ride *ride) {
    ragdoll_free(&ride->ragdoll);
    array_free(&ride->load);
    lab_free(&ride->lab);
}

void ride_tick(Ride *ride) {
    steering_plan(ride->world, &ride->board, &ride->feedback, &ride->spec, &ride->input, &ride->steering);
    steering_act(ride->world, &ride->board, &ride->steering);
    ride->posture.up = ride->feedback.normal;
    ride->posture.ground_velocity = ride->feedback.ground_velocity;
    ride->posture.airborne = ride->feedback.time_without_contact > OFF_THE_GROUND;
    rider_act(ride->world, &ride->board, &ride->ragdoll, &ride->posture, &ride->rider);
    lab_run(&ride->lab, 1);
    feedback_read(ride->world, &ride->board, &ride->sensing, ride->load.items, ride->load.count, &ride->feedback);
    feedback_set_drag(ride->world, &ride->board, false, &ride->feedback);
}

uint32_t ride_ticks(const Ride *ride, double seconds) {
    return (uint32_t)lround(seconds * world_settings(ride->world)->tick_rate);
}

void ride_run(Ride *ride, double seconds) {
    for (uint32_t i = ride_ticks(ride, seconds); i > 0; i--) ride_tick(ride);
}

Pose ride_pose(const Ride *ride, BoardPart part) {
    BodyState state = body_state(ride->world, ride->board.bodies[part]);
    return placement_within(ride->site, (Placement){state.position, state.rotation});
}

static BodyId body_of(const Ride *ride, uint32_t index) {
    return index < BOARD_PARTS ? ride->board.bodies[index] : ride->load.items[index - BOARD_PARTS];
}

double ride_mass(const Ride *ride) {
    double mass = 0;
    for (uint32_t i = 0; i < BOARD_PARTS + ride->load.count; i++)
        mass += body_properties(ride->world, body_of(ride, i)).mass;
    return mass;
}

double ride_head(const Ride *ride) {
    double energy = 0;
    for (uint32_t i = 0; i < BOARD_PARTS + ride->load.count; i++) {
        BodyId body = body_of(ride, i);
        double height = body_centre_of_mass(ride->world, body).y - ride->site.position.y;
        energy += body_kinetic_energy(ride->world, body) + body_properties(ride->world, body).mass * GRAVITY * height;
    }
    return energy / (ride_mass(ride) * GRAVITY);
}

Position ride_rider_centre(const Ride *ride) {
    Bulk parts[RAGDOLL_MAX_BONES];
    for (uint32_t i = 0; i < ride->load.count; i++) {
        BodyState state = body_state(ride->world, ride->load.items[i]);
        parts[i] = bulk_of_body(ride->world, state.id, (Placement){state.position, state.rotation}, state.velocity,
                                state.angular_velocity);
    }
    return bulk_join(parts, ride->load.count).centre;
}
