#include "schemas/schema.h"
#include "tests/service/fixtures.h"

// Sound params for every method that changes something, in the yard.
static const char *const writes[][2] = {
    {"daemon.stop", "{}"},
    {"world.create", "{'name': 'w'}"},
    {"world.destroy", "{}"},
    {"world.load", "{'scene': {'bodies': [{'shape': " TETRAHEDRON "}]}}"},
    {"world.pause", "{}"},
    {"world.resume", "{}"},
    {"world.step", "{}"},
    {"world.settings", "{'sleep': false}"},
    {"world.apply", "{'delta': ''}"},
    {"snapshot.take", "{'name': 'a'}"},
    {"snapshot.restore", "{'name': 'a'}"},
    {"snapshot.drop", "{'name': 'a'}"},
    {"snapshot.import", "{'name': 's'}"},
    {"clones.create", "{'name': 'c', 'count': 1}"},
    {"clones.step", "{'name': 'c'}"},
    {"clones.reset", "{'name': 'c'}"},
    {"clones.call", "{'name': 'c', 'clone': 0, 'method': 'world.hash'}"},
    {"clones.copy", "{'name': 'c', 'clone': 0, 'to': 'w'}"},
    {"clones.show", "{'name': 'c', 'clone': 0, 'to': 'w'}"},
    {"clones.destroy", "{'name': 'c'}"},
    {"authority.claim", "{}"},
    {"authority.release", "{}"},
    {"authority.grant", "{'to': 1}"},
    {"authority.revoke", "{'from': 1}"},
    {"input.stop", "{}"},
    {"hook.set", "{'before': true}"},
    {"queue.cancel", "{'queued': 1}"},
    {"body.create", "{}"},
    {"body.set", "{'body': 'crate', 'mass': 1}"},
    {"body.destroy", "{'body': 'crate'}"},
    {"body.impulse", "{'body': 'crate', 'impulse': [0, 1, 0]}"},
    {"body.force", "{'body': 'crate', 'force': [0, 1, 0]}"},
    {"body.teleport", "{'body': 'crate', 'position': [0, 9, 0]}"},
    {"body.move_to", "{'body': 'crate', 'seconds': 1}"},
    {"body.add_velocity", "{'body': 'crate', 'velocity': [0, 1, 0]}"},
    {"body.follow", "{'body': 'crate', 'leader': 'ground'}"},
    {"body.unfollow", "{'body': 'crate'}"},
    {"body.clear_forces", "{'body': 'crate'}"},
    {"body.drop_through", "{'body': 'crate'}"},
    {"collider.create", "{'body': 'crate', 'shape': " BALL "}"},
    {"collider.set", "{'body': 'crate', 'enabled': false}"},
    {"collider.destroy", "{'body': 'crate'}"},
    {"surface.create", "{'name': 'ice'}"},
    {"surface.set", "{'surface': 'default', 'friction': 0}"},
    {"surface.destroy", "{'surface': 'ice'}"},
    {"contact_tag.set", "{'a': 'x', 'b': 'y', 'rule': 'ignore'}"},
    {"layer.set", "{'a': 'x', 'b': 'y', 'collide': false}"},
    {"pair.set", "{'a': 'crate', 'b': 'ground', 'collide': false}"},
    {"joint.create", "{'type': 'ball', 'a': 'crate', 'b': 'ground'}"},
    {"joint.destroy", "{'joint': 1}"},
    {"joint.set", "{'joint': 1, 'friction': 1}"},
    {"joint.set_motors", "{'joints': []}"},
    {"drive.set_frames", "{'drives': []}"},
    {"drive.create", "{'a': 'crate'}"},
    {"drive.set", "{'drive': 1, 'user_id': 1}"},
    {"drive.destroy", "{'drive': 1}"},
    {"vehicle.create", "{'name': 'v'}"},
    {"vehicle.set_inputs", "{'vehicles': []}"},
    {"vehicle.drive", "{'vehicle': 'v'}"},
    {"vehicle.set", "{'vehicle': 'v'}"},
    {"vehicle.teleport", "{'vehicle': 'v'}"},
    {"vehicle.detach_wheel", "{'vehicle': 'v', 'wheel': 0}"},
    {"vehicle.attach_wheel", "{'vehicle': 'v', 'wheel': 0}"},
    {"vehicle.destroy", "{'vehicle': 'v'}"},
    {"skateboard.input", "{'skateboard': 's'}"},
    {"skateboard.set", "{'skateboard': 's'}"},
    {"skateboard.reset", "{'skateboard': 's'}"},
    {"skateboard.teleport", "{'skateboard': 's'}"},
    {"skateboard.attach_controller", "{'skateboard': 's'}"},
    {"skateboard.detach_controller", "{'skateboard': 's'}"},
    {"skateboard.mount", "{'skateboard': 's'}"},
    {"skateboard.dismount", "{'skateboard': 's'}"},
    {"skateboard.destroy", "{'skateboard': 's'}"},
    {"skateboard.create", "{'name': 's'}"},
    {"skateboard.set_inputs", "{'skateboards': []}"},
    {"soft.create", "{'form': {'type': 'sphere', 'radius': 1}}"},
    {"soft.set", "{'body': 's'}"},
    {"soft.destroy", "{'body': 's'}"},
    {"soft.pin", "{'body': 's'}"},
    {"soft.unpin", "{'body': 's'}"},
    {"soft.attach", "{'body': 's', 'to': 'crate'}"},
    {"soft.detach", "{'body': 's'}"},
    {"soft.move_pins", "{'body': 's', 'positions': []}"},
    {"soft.impulse", "{'body': 's', 'impulse': [0, 0, 0]}"},
    {"soft.force", "{'body': 's', 'force': [0, 0, 0]}"},
    {"soft.set_particles", "{'body': 's'}"},
    {"ragdoll.release", "{'ragdoll': 'r'}"},
    {"ragdoll.create", "{'name': 'r', 'position': [0, 0, 0]}"},
    {"ragdoll.toggle", "{'ragdoll': 'r', 'enabled': true}"},
    {"ragdoll.spawn", "{'name': 'r', 'from_body': 'crate'}"},
    {"ragdoll.set", "{'ragdoll': 'r', 'mode': 'powered'}"},
    {"ragdoll.pose", "{'ragdoll': 'r'}"},
    {"ragdoll.set_poses", "{'poses': []}"},
    {"ragdoll.impulse", "{'ragdoll': 'r'}"},
    {"ragdoll.teleport", "{'ragdoll': 'r'}"},
    {"ragdoll.get_up", "{'ragdoll': 'r'}"},
    {"ragdoll.define", "{'name': 'd', 'definition': {'bones': [{'name': 'b'}]}}"},
    {"ragdoll.undefine", "{'name': 'd'}"},
    {"ragdoll.destroy", "{'ragdoll': 'r'}"},
    {"character.create", "{'name': 'c', 'position': [0, 0, 0]}"},
    {"character.seat", "{'character': 'c', 'body': 'crate'}"},
    {"character.set_moves", "{'characters': []}"},
    {"character.move", "{'character': 'c'}"},
    {"character.set", "{'character': 'c'}"},
    {"character.teleport", "{'character': 'c'}"},
    {"character.unseat", "{'character': 'c'}"},
    {"character.collapse", "{'character': 'c'}"},
    {"character.get_up", "{'character': 'c'}"},
    {"character.destroy", "{'character': 'c'}"},
    {"character.set_state", "{'character': 'r', 'state': ''}"},
    {"character.replay", "{'character': 'r', 'inputs': []}"},
    {"character.predict", "{'export': ''}"},
    {"vehicle.set_state", "{'vehicle': 'r', 'state': ''}"},
    {"vehicle.replay", "{'vehicle': 'r', 'inputs': []}"},
    {"vehicle.predict", "{'export': ''}"},
};

TEST_ROUNDS(a_lesser_role_changes_nothing_authoritative, 2) {
    Daemon daemon = start_yard();
    Peer *peer = peer_connect(&daemon, _i ? "observer" : "cosmetic");
    ReplyText before = text_at(CALL(peer, "world.hash", "{}"), "hash");
    size_t writing_methods = 0;
    for (uint32_t i = 0; i < schema_method_count(); i++) writing_methods += schema_method(i)->access != ACCESS_READ;
    EXPECT(writing_methods == sizeof writes / sizeof *writes);
    for (size_t i = 0; i < writing_methods; i++) {
        REFUSED(peer, "denied", NULL, writes[i][0], "%s", writes[i][1]);
        EXPECT(value_at(CALL(peer, "batch", "{'calls': [['%s', %s]]}", writes[i][0], writes[i][1]), "0.error"));
    }
    char *bodies = repeat_json("{'name': 'a body with a long name, number #'}", 4000);
    REFUSED(peer, "denied", "", "world.load", "{'scene': {'bodies': [%s]}}", bodies);
    free(bodies);

    EXPECT(text_at_is(CALL(peer, "world.hash", "{}"), "hash", before.string));
    EXPECT(number_at(CALL(peer, "world.settings", "{}"), "tick_rate") == 60);
    EXPECT(text_at_is(ray_down(peer, "main", 0), "name", "crate"));
    peer_close(peer);
    daemon_stop(&daemon);
}

TEST(a_role_only_goes_down) {
    Daemon daemon = start_yard();
    EXPECT(text_at_is(CALL(daemon.peer, "hello", "{'role': 'cosmetic'}"), "role", "cosmetic"));
    REFUSED(daemon.peer, "denied", "role", "hello", "{'role': 'authority'}");
    CALL(daemon.peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(daemon.peer, "hello", "{'role': 'observer'}");
    REFUSED(daemon.peer, "denied", "role", "hello", "{'role': 'cosmetic'}");
    REFUSED(daemon.peer, "denied", "", "body.create", "{'world': 'fx'}");
    daemon_stop(&daemon);
}

TEST(a_cosmetic_connection_changes_only_its_own_worlds) {
    Daemon daemon = start_yard();
    Peer *maker = peer_connect(&daemon, "cosmetic"), *other = peer_connect(&daemon, "cosmetic");
    CALL(maker, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(maker, "body.create", "{'world': 'fx'}");
    REFUSED(other, "denied", "", "body.create", "{'world': 'fx'}");
    REFUSED(other, "denied", "", "world.destroy", "{'world': 'fx'}");
    CALL(daemon.peer, "body.create", "{'world': 'fx'}");
    peer_close(maker);
    EXPECT(state_integer(other, "fx", "bodies") == 2);
    peer_close(other);
    daemon_stop(&daemon);
}
