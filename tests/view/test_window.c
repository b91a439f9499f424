#include "tests/view/desk.h"

#include <signal.h>

static Patch seen(Hue hue) {
    return pixels_find(desk_pixels(), hue);
}

static bool seen_at(Hue hue, double x, double y) {
    Patch patch = seen(hue);
    return patch.count > 100 && hypot(patch.x - x, patch.y - y) < 0.1;
}

static double state(const Daemon *daemon, const char *figure) {
    return number_at(CALL(daemon->peer, "world.state", "{}"), figure);
}

static bool is_paused(const Daemon *daemon) {
    return flag_at(CALL(daemon->peer, "world.state", "{}"), "paused");
}

static double debris_count(const Daemon *daemon) {
    Reply list = CALL(daemon->peer, "world.list", "{}");
    return count_at(list, "worlds") > 1 ? number_at(list, "worlds.1.bodies") : 0;
}

// By showing the help, and hiding it again.
static void await_new_picture(void) {
    desk_do("key h");
    AWAIT(seen(DARK).count > 15000);
    desk_do("key h");
    AWAIT(seen(DARK).count < 15000);
}

static void check_pause_and_step(const Daemon *daemon) {
    desk_do("key period period");
    AWAIT(state(daemon, "tick") == 2);
    desk_do("key space");
    AWAIT(!is_paused(daemon));
    desk_do("key space");
    AWAIT(is_paused(daemon));
}

static void check_drag(const Daemon *daemon) {
    desk_point(-3, 0);
    desk_do("mousedown 1");
    AWAIT(state(daemon, "drives") == 1);
    desk_point(3, 0);
    // The goal is set when the next picture is made.
    AWAIT(number_at(CALL(daemon->peer, "drive.list", "{}"), "drives.0.anchor_b.0") > 2.9);
    CALL(daemon->peer, "world.step", "{'ticks': 120}");
    desk_do("mouseup 1");
    AWAIT(state(daemon, "drives") == 0);
    AWAIT(seen_at(RED, 3, 0));
}

static void check_soft_drag(const Daemon *daemon) {
    CALL(daemon->peer, "soft.create",
         "{'name': 'cloth', 'form': {'type': 'grid', 'size': [1, 1], 'columns': 3, 'rows': 3}, "
         "'position': [-3, 0, 0], 'rotation': [1, 0, 0, 1], 'user_data': {'color': '#00ff00'}, 'damping': 20}");
    AWAIT(seen_at(GREEN, -3, 0));
    // Its mesh follows its particles: turned on edge, it cannot be seen.
    CALL(daemon->peer, "body.teleport", "{'body': 'cloth', 'rotation': [0, 0, 0, 1]}");
    AWAIT(!seen_at(GREEN, -3, 0));
    CALL(daemon->peer, "body.teleport", "{'body': 'cloth', 'rotation': [1, 0, 0, 1]}");
    desk_point(-3, 0);
    desk_do("mousedown 1");
    AWAIT(integer_at(CALL(daemon->peer, "soft.get", "{'body': 'cloth'}"), "pins") == 1);
    desk_point(-2, 0);
    AWAIT(number_at(CALL(daemon->peer, "soft.pins", "{'body': 'cloth'}"), "target.0.0") > -2.1);
    CALL(daemon->peer, "world.step", "{'ticks': 30}");
    desk_do("mouseup 1");
    AWAIT(integer_at(CALL(daemon->peer, "soft.get", "{'body': 'cloth'}"), "pins") == 0);
    EXPECT(number_at(CALL(daemon->peer, "body.get", "{'body': 'cloth'}"), "position.0") > -2.6);
    CALL(daemon->peer, "body.destroy", "{'body': 'cloth'}");
}

static void check_ragdoll(const Daemon *daemon) {
    CALL(daemon->peer, "ragdoll.create", "{'name': 'bob', 'position': [0, -1.3, 0]}");
    // It is known to the viewer once a later body is drawn.
    stage_add(daemon, "sign", "#00ff00", SLAB, ", 'type': 'static', 'position': [-4, 0, 0]");
    AWAIT(seen_at(GREEN, -4, 0));
    desk_point(0, 0);
    for (int enabled = 1; enabled >= 0; enabled--) {
        desk_do("key r");
        AWAIT(flag_at(CALL(daemon->peer, "ragdoll.get", "{'ragdoll': 'bob'}"), "enabled") == enabled);
    }
    CALL(daemon->peer, "ragdoll.destroy", "{'ragdoll': 'bob'}");
}

static void check_throw_and_debris(const Daemon *daemon) {
    desk_point(-4, 0);
    desk_do("key t");
    AWAIT(state(daemon, "bodies") == 3);
    CALL(daemon->peer, "world.step", "{'ticks': 5}");
    await_new_picture();
    CALL(daemon->peer, "world.step", "{'ticks': 25}");
    AWAIT(debris_count(daemon) > 0);
    desk_do("key c c c c");
    AWAIT(seen(MAGENTA).count > 0 && seen(RED).count == 0);
    CALL(daemon->peer, "body.destroy", "{'body': %llu}",
         integer_at(CALL(daemon->peer, "world.describe", "{}"), "bodies.2.id"));
    desk_do("key b c");
    AWAIT(count_at(CALL(daemon->peer, "world.list", "{}"), "worlds") == 1);
}

// A body without contact events.
static void check_debris_from_a_stop(const Daemon *daemon) {
    stage_add(daemon, "stone", "#0040ff", BALL, ", 'position': [-4, 0, 2], 'velocity': [0, 0, -6]");
    desk_do("key b");
    CALL(daemon->peer, "world.step", "{}");
    await_new_picture();
    EXPECT(debris_count(daemon) == 0);
    CALL(daemon->peer, "world.step", "{'ticks': 12}");
    AWAIT(debris_count(daemon) > 0);
}

TEST(keys_and_the_mouse_change_the_world) {
    Daemon daemon = stage_start();
    CALL(daemon.peer, "world.settings", "{'gravity': [0, 0, 0]}");
    stage_add(&daemon, "slab", "#ff0000", SLAB, ", 'position': [-3, 0, 0], 'rotation_locks': ['x', 'y', 'z']");
    Desk desk = desk_open();
    AWAIT(seen_at(RED, -3, 0));
    check_pause_and_step(&daemon);
    check_drag(&daemon);
    check_soft_drag(&daemon);
    check_ragdoll(&daemon);
    check_throw_and_debris(&daemon);
    check_debris_from_a_stop(&daemon);

    // It leaves nothing behind, even if it is told to end while it holds a body.
    desk_point(3, 0);
    desk_do("mousedown 1");
    AWAIT(state(&daemon, "drives") == 1);
    kill(desk.viewer, SIGTERM);
    desk_await_exit(&desk);
    EXPECT(state(&daemon, "drives") == 0 && state(&daemon, "queued_commands") == 0);
    AWAIT(count_at(CALL(daemon.peer, "world.list", "{}"), "worlds") == 1);
    daemon_stop(&daemon);
}
END_TEST

static void step(const Daemon *daemon, int ticks) {
    CALL(daemon->peer, "world.step", "{'ticks': %d}", ticks);
}

static double lease_tick(const Daemon *daemon) {
    Reply list = CALL(daemon->peer, "queue.list", "{}");
    return count_at(list, "commands") == 1 ? number_at(list, "commands.0.tick") : 0;
}

TEST(a_held_body_is_let_go_a_second_after_the_viewer_is_killed) {
    Daemon daemon = stage_start();
    stage_add(&daemon, "slab", "#ff0000", SLAB, "");
    Desk desk = desk_open();
    AWAIT(seen_at(RED, 0, 0));
    desk_point(0, 0);
    desk_do("mousedown 1");
    for (int tick = 0; tick < 80; tick += 40) {
        AWAIT(lease_tick(&daemon) == tick + 60);
        step(&daemon, 40);
    }
    AWAIT(lease_tick(&daemon) == 140);
    desk_kill(&desk);
    EXPECT(state(&daemon, "drives") == 1);
    step(&daemon, 60);
    EXPECT(state(&daemon, "drives") == 0);
    daemon_stop(&daemon);
}
END_TEST

static void check_edits_and_restore(const Daemon *daemon) {
    CALL(daemon->peer, "snapshot.take", "{'name': 'before'}");
    CALL(daemon->peer, "body.teleport", "{'body': 'slab', 'position': [2, 1, 0]}");
    AWAIT(seen_at(RED, 2, 1));
    CALL(daemon->peer, "body.set",
         "{'body': 'slab', 'user_data': {'color': '#00ff00'}, 'shape': "
         "{'type': 'box', 'half_extents': [0.5, 0.5, 0.01]}}");
    AWAIT(seen_at(GREEN, 2, 1) && fabs(patch_area(seen(GREEN)) - 1) < 0.1);
    CALL(daemon->peer, "body.destroy", "{'body': 'slab'}");
    AWAIT(seen(GREEN).count == 0);
    CALL(daemon->peer, "snapshot.restore", "{'name': 'before'}");
    AWAIT(seen_at(RED, 0, 0) && fabs(patch_area(seen(RED)) - 4) < 0.2);
}

static void check_words_and_overlays(void) {
    EXPECT(seen(DARK).count > 1000);
    desk_do("key Tab");
    AWAIT(seen(DARK).count == 0);
    desk_do("key h");
    AWAIT(seen(DARK).count > 10000);
    desk_do("key h 3");
    AWAIT(seen(DARK).count == 0 && seen(GREEN).count > 100);
    desk_do("key 3 c c");
    AWAIT(seen(GREEN).count == 0 && seen(RED).count < 100);
    desk_do("key c c c");
}

static void check_camera(void) {
    desk_do("click --repeat 2 --delay 1 5");
    AWAIT(fabs(patch_area(seen(RED)) - 4 * pow(0.88, 4)) < 0.15);
    // Orbiting by a radian leaves the slab cos 1 as wide.
    desk_do("mousemove 20 100 mousedown 1 mousemove 82 100 mouseup 1");
    AWAIT(fabs(patch_area(seen(RED)) - 4 * pow(0.88, 4) * cos(1)) < 0.15);
    desk_do("keydown d");
    AWAIT(seen(RED).x < -0.5 || seen(RED).count == 0);
    desk_do("keyup d key f");
    AWAIT(patch_area(seen(RED)) > 8);
}

static void check_claim(const Daemon *daemon) {
    desk_do("key Tab");
    CALL(daemon->peer, "authority.claim", "{}");
    AWAIT(desk_title_is("Atoll: main (view only)"));
    desk_do("key t period Tab");
    // What is left is the notice of the refusal, at the bottom.
    AWAIT(seen(DARK).count > 500 && seen(DARK).y < -2);
    EXPECT(state(daemon, "bodies") == 1 && state(daemon, "tick") == 0);
}

TEST(the_picture_follows_the_world_and_the_camera) {
    Daemon daemon = stage_start();
    stage_add(&daemon, "slab", "#ff0000", SLAB, "");
    Desk desk = desk_open();
    AWAIT(seen_at(RED, 0, 0));
    check_edits_and_restore(&daemon);
    check_words_and_overlays();
    check_camera();
    check_claim(&daemon);

    // A daemon that ends, and another that takes its place.
    daemon_stop(&daemon);
    AWAIT(desk_title_is("Atoll: main (waiting)") && seen(RED).count == 0);
    daemon = stage_start();
    stage_add(&daemon, "other", "#00ff00", SLAB, ", 'position': [500, 0, 0]");
    AWAIT(desk_title_is("Atoll: main") && patch_area(seen(GREEN)) > 8 && seen(RED).count == 0);
    desk_do("key Escape");
    desk_await_exit(&desk);
    daemon_stop(&daemon);
}
END_TEST
