#include "tests/view/desk.h"

static Reply ann(const Daemon *daemon) {
    return CALL(daemon->peer, "character.get", "{'character': 'ann'}");
}

static double car(const Daemon *daemon, const char *field) {
    return number_at(CALL(daemon->peer, "vehicle.get", "{'vehicle': 'car'}"), field);
}

static bool walks(const Daemon *daemon, double x, double z) {
    Reply state = ann(daemon);
    return hypot(number_at(state, "input_velocity.0") - x, number_at(state, "input_velocity.2") - z) < 1e-3;
}

static bool is_parked(const Daemon *daemon) {
    return car(daemon, "throttle") == 0 && car(daemon, "steering") == 0 && car(daemon, "brake") == 1;
}

static double queued(const Daemon *daemon) {
    return number_at(CALL(daemon->peer, "world.state", "{}"), "queued_commands");
}

static void step(const Daemon *daemon, int ticks) {
    CALL(daemon->peer, "world.step", "{'ticks': %d}", ticks);
}

// Ann stands in the middle of the picture and faces away from the camera, with the car on her right.
static Daemon stage_street(void) {
    Daemon daemon = stage_start();
    stage_add(&daemon, "ground", "#ffffff", "{'type': 'box', 'half_extents': [50, 1, 50]}",
              ", 'type': 'static', 'position': [0, -2, 0]");
    CALL(daemon.peer, "vehicle.create",
         "{'name': 'car', 'position': [2.2, -1, 0], 'chassis': {'user_data': {'color': '#ff0000'}}}");
    CALL(daemon.peer, "character.create", "{'name': 'ann', 'position': [0, -1, 0], 'yaw': %.7f}", M_PI);
    step(&daemon, 1);
    return daemon;
}

static Desk take_ann(void) {
    Desk desk = desk_open();
    AWAIT(pixels_find(desk_pixels(), RED).count > 100);
    desk_do("key Return");
    AWAIT(desk_title_is("Atoll: main (steering ann)"));
    return desk;
}

static void check_walking(const Daemon *daemon) {
    desk_do("keydown w");
    AWAIT(walks(daemon, 0, -2.5));
    desk_do("keydown d keydown Shift_L");
    AWAIT(walks(daemon, 6 * M_SQRT1_2, -6 * M_SQRT1_2));
    EXPECT(fabs(number_at(ann(daemon), "yaw") - 0.75 * M_PI) < 1e-3);
    // The keys are heard in order, so the jump has been given once she has stopped.
    desk_do("keyup Shift_L keyup d key space keyup w");
    AWAIT(walks(daemon, 0, 0));
    step(daemon, 1);
    EXPECT(number_at(ann(daemon), "velocity.1") > 4);
    step(daemon, 60);

    desk_do("key r");
    AWAIT(flag_at(ann(daemon), "collapsed"));
    step(daemon, 300);
    desk_do("key r");
    AWAIT(!flag_at(ann(daemon), "collapsed"));
    CALL(daemon->peer, "character.teleport", "{'character': 'ann', 'position': [0, -1, 0]}");
}

static void check_driving(const Daemon *daemon) {
    desk_do("key e");
    AWAIT(desk_title_is("Atoll: main (steering car)"));
    EXPECT(number_at(ann(daemon), "seat") == car(daemon, "chassis"));
    desk_do("keydown s keydown a keydown space");
    AWAIT(car(daemon, "throttle") == -1 && car(daemon, "steering") == 1 && car(daemon, "handbrake") == 1);
    desk_do("keyup s keyup a keyup space");

    CALL(daemon->peer, "vehicle.teleport", "{'vehicle': 'car', 'position': [9, 1, 0], 'rotation': [0, 0, 1, 0]}");
    desk_do("key r");
    AWAIT(fabs(car(daemon, "rotation.3")) > 0.99);
    step(daemon, 90);
    desk_do("key e");
    AWAIT(desk_title_is("Atoll: main (steering ann)") && is_parked(daemon));
    EXPECT(fabs(number_at(ann(daemon), "position.0") - car(daemon, "position.0")) > 1);
}

TEST(a_character_walks_and_drives_until_the_viewer_is_killed) {
    Daemon daemon = stage_street();
    Desk desk = take_ann();
    check_walking(&daemon);
    check_driving(&daemon);

    desk_do("key e keydown w");
    AWAIT(car(&daemon, "throttle") == 1);
    desk_kill(&desk);
    step(&daemon, 60);
    EXPECT(is_parked(&daemon) && queued(&daemon) == 0);
    daemon_stop(&daemon);
}
END_TEST

static void check_letting_go(const Daemon *daemon) {
    desk_do("keydown w");
    AWAIT(walks(daemon, 0, -2.5) && queued(daemon) == 1);
    desk_do("search --maxdepth 0 --name '' windowfocus");
    AWAIT(walks(daemon, 0, 0) && queued(daemon) == 0);
    desk_do("keyup w search --name Atoll windowfocus --sync keydown s");
    AWAIT(walks(daemon, 0, 2.5));
    desk_do("key Return");
    AWAIT(desk_title_is("Atoll: main") && walks(daemon, 0, 0) && queued(daemon) == 0);
    desk_do("keyup s");
}

TEST(steering_needs_focus_and_authority_or_a_grant) {
    Daemon daemon = stage_street();
    CALL(daemon.peer, "authority.claim", "{}");
    Desk desk = desk_open_as("Atoll: main (following ann)", "--steer ann");
    desk_do("keydown d");
    CALL(daemon.peer, "authority.grant", "{'to': 'atoll-view', 'rigs': ['ann']}");
    AWAIT(desk_title_is("Atoll: main (steering ann)") && walks(&daemon, 2.5, 0));
    CALL(daemon.peer, "authority.revoke", "{'from': 'atoll-view'}");
    AWAIT(desk_title_is("Atoll: main (following ann)") && walks(&daemon, 0, 0));
    desk_do("keyup d");

    CALL(daemon.peer, "authority.release", "{}");
    check_letting_go(&daemon);
    desk_do("key Escape");
    desk_await_exit(&desk);
    daemon_stop(&daemon);
}
END_TEST

static Reply board(const Daemon *daemon) {
    return CALL(daemon->peer, "skateboard.get", "{'skateboard': 'board'}");
}

// Its rider stands in the middle of the picture.
static Daemon stage_skater(void) {
    Daemon daemon = stage_start();
    stage_add(&daemon, "ground", "#ffffff", "{'type': 'box', 'half_extents': [50, 1, 50]}",
              ", 'type': 'static', 'position': [0, -2, 0]");
    CALL(daemon.peer, "skateboard.create", "{'name': 'board', 'position': [0, -1, 0], 'rider': true}");
    CALL(daemon.peer, "body.set", "{'body': 'board.rider.pelvis', 'user_data': {'color': '#ff0000'}}");
    step(&daemon, 1);
    return daemon;
}

static bool asks(const Daemon *daemon, const char *input, double value) {
    return number_at(board(daemon), input) == value;
}

static void check_riding(const Daemon *daemon) {
    desk_do("keydown w keydown a");
    AWAIT(asks(daemon, "input.push", 1) && asks(daemon, "input.turn", 1));
    EXPECT(asks(daemon, "input.hard_turn", 0) && asks(daemon, "input.spin", 0));
    desk_do("keyup w keyup a keydown d keydown Shift_L keydown q keydown s");
    AWAIT(asks(daemon, "input.brake", 1) && asks(daemon, "input.slide", -1));
    EXPECT(asks(daemon, "input.hard_turn", -1) && asks(daemon, "input.spin", -1) && asks(daemon, "input.push", 0));
    desk_do("keyup Shift_L keyup d keyup q keydown e");
    AWAIT(asks(daemon, "input.manual", -1) && asks(daemon, "input.brake", 0));
    desk_do("keyup s keyup e");
}

// The charge goes by simulated time, so a tap on a paused world has none.
static void check_jumping(const Daemon *daemon) {
    desk_do("keydown space");
    AWAIT(number_at(board(daemon), "input.crouch") > 0);
    step(daemon, 15);
    EXPECT(asks(daemon, "input.jump_sequence", 0));
    desk_do("keyup space");
    AWAIT(asks(daemon, "input.jump_sequence", 1));
    EXPECT(asks(daemon, "input.jump_strength", 0.5));
    desk_do("key space");
    AWAIT(asks(daemon, "input.jump_sequence", 2));
    EXPECT(asks(daemon, "input.jump_strength", 0));
}

TEST(a_skateboard_is_taken_by_its_rider_and_ridden) {
    Daemon daemon = stage_skater();
    Desk desk = desk_open();
    AWAIT(pixels_find(desk_pixels(), RED).count > 0);
    desk_do("key Return");
    AWAIT(desk_title_is("Atoll: main (steering board)"));
    check_riding(&daemon);
    check_jumping(&daemon);

    CALL(daemon.peer, "skateboard.teleport",
         "{'skateboard': 'board', 'position': [0, 2, 0], 'rotation': [0, 0, 1, 0]}");
    desk_do("key r keydown x");
    AWAIT(asks(&daemon, "input.pump", 1));
    EXPECT(fabs(number_at(board(&daemon), "rotation.2")) < 0.01);
    desk_kill(&desk);
    step(&daemon, 60);
    EXPECT(asks(&daemon, "input.pump", 0) && queued(&daemon) == 0);
    daemon_stop(&daemon);
}
END_TEST
