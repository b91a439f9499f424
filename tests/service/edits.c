#include "tests/service/edits.h"

#include "daemon/base/array.h"
#include "tests/service/fixtures.h"

// Each # stands for a digit from 0 to 2.
static const char *const edits[][2] = {
    {"body.create", "{'name': 'b#', 'position': [#, 2, 0], 'shape': " CUBE ", 'surface': 's#'}"},
    {"body.create",
     "{'name': 'b#', 'type': 'kinematic', 'colliders': [{'shape': " TRIANGLE ", 'surfaces': ['s#', 's#']}]}"},
    {"body.create", "{'name': 'b#', 'position': [0, #, 0], 'shape': " BALL ", 'lifetime': 0.#}"},
    {"body.destroy", "{'body': 'b#'}"},
    {"body.set", "{'body': 'b#', 'type': 'dynamic', 'layer': 'l#', 'unset': ['mass', 'inertia']}"},
    {"body.set", "{'body': 'b#', 'type': 'static', 'surface': 's#'}"},
    {"body.set", "{'body': 'b#', 'type': 'kinematic', 'shape': " TRIANGLE ", 'velocity': [0, #, 0]}"},
    {"body.set", "{'body': 'b#', 'enabled': false, 'ghost': true, 'mass': #}"},
    {"body.set", "{'body': 'b#', 'enabled': true, 'ghost': false, 'inertia': [[#, 0, 0], [0, 1, 0], [0, 0, 1]]}"},
    {"body.set", "{'body': 'b#', 'asleep': true, 'lifetime': 0.#5, 'expiry': 'freeze'}"},
    {"body.follow", "{'body': 'b#', 'leader': 'b#', 'offset': [#, 0, 0]}"},
    {"body.follow", "{'body': 'b#', 'look_at': 'b#'}"},
    {"body.force", "{'body': 'b#', 'force': [#, 0, 0], 'seconds': 1}"},
    {"body.drop_through", "{'body': 'b#'}"},
    {"collider.create", "{'body': 'b#', 'shape': {'type': 'sphere', 'radius': 0.#}, 'contact_tag': 't#'}"},
    {"collider.create", "{'body': 'b#', 'shape': " TRIANGLE ", 'surfaces': ['s#'], 'one_way': [0, #, 0]}"},
    {"collider.set", "{'body': 'b#', 'collider': #, 'shape': " TETRAHEDRON ", 'sensor': true}"},
    {"collider.set", "{'body': 'b#', 'collider': #, 'surface_velocity': [#, 0, 0]}"},
    {"collider.set", "{'body': 'b#', 'collider': #, 'surface': 's#', 'sensor': false, 'filter': #}"},
    {"collider.destroy", "{'body': 'b#', 'collider': #}"},
    {"surface.create", "{'name': 's#', 'friction': #, 'tags': ['x#']}"},
    {"surface.set", "{'surface': 's#', 'liquid': true, 'properties': {'p#': 1}}"},
    {"surface.destroy", "{'surface': 's#'}"},
    {"surface.destroy", "{'surface': 's#', 'replacement': 's#'}"},
    {"contact_tag.set", "{'a': 't#', 'b': 'default', 'rule': 'sensor'}"},
    {"pair.set", "{'a': 'b#', 'b': 'b#', 'collide': false}"},
    {"world.step", "{'ticks': #}"},
};

static const char *const further_edits[][2] = {
    {"body.set", "{'body': 'b#', 'name': 'b#'}"},
    {"body.set", "{'body': 'b#', 'user_data': {'k#': [#, 'text']}, 'user_id': #, 'contact_events': true}"},
    {"body.move_to", "{'body': 'b#', 'position': [#, 1, #], 'seconds': 1}"},
    {"body.create", "{'position': [#, 1, #], 'shape': 'n#', 'lifetime': 0.#5, 'contact_events': true}"},
    {"world.load", "{'scene': {'shapes': {'n#': {'type': 'sphere', 'radius': 0.#5}}}}"},
    {"joint.create", "{'name': 'j#', 'type': 'hinge', 'a': 'crate', 'b': 'b#', 'break_force': 1#000}"},
    {"joint.set", "{'joint': 'j#', 'motor': {'target': #}}"},
    {"joint.destroy", "{'joint': 'j#'}"},
    {"drive.create", "{'name': 'd#', 'a': 'b#', 'linear': {'spring': 1000, 'damping': 200}}"},
    {"ragdoll.define",
     "{'name': 'k#', 'definition': {'bones': [{'name': 'r', 'colliders': [{'shape': " TETRAHEDRON "}]}]}}"},
    {"ragdoll.undefine", "{'name': 'k#'}"},
    {"ragdoll.create", "{'name': 'r#', 'position': [#, 1, -3], 'definition': 'k#'}"},
    {"ragdoll.create", "{'name': 'r#', 'position': [#, 0, 3]}"},
    {"ragdoll.set", "{'ragdoll': 'r#', 'mode': 'powered'}"},
    {"ragdoll.toggle", "{'ragdoll': 'r#', 'enabled': true}"},
    {"ragdoll.destroy", "{'ragdoll': 'r#'}"},
    {"character.create", "{'name': 'c#', 'position': [#, 1, 1], 'velocity': [0, 0, -#]}"},
    {"character.move", "{'character': 'c#', 'velocity': [-#, 0, #], 'jump': #, 'crouch': true}"},
    {"character.seat", "{'character': 'c#', 'body': 'b#'}"},
    {"character.collapse", "{'character': 'c#'}"},
    {"character.teleport", "{'character': 'c#', 'position': [#, #, 0]}"},
    {"vehicle.create", "{'name': 'v#', 'position': [-#.5, 0, -4], 'throttle': 0.#}"},
    {"vehicle.drive", "{'vehicle': 'v#', 'throttle': 0.#5, 'steering': -0.#, 'handbrake': 0.#}"},
    {"vehicle.detach_wheel", "{'vehicle': 'v#', 'wheel': #}"},
    {"vehicle.teleport", "{'vehicle': 'v#', 'position': [#, 1, -#]}"},
    {"character.seat", "{'character': 'c#', 'body': 'v#.chassis'}"},
    {"skateboard.create", "{'name': 'sk#', 'position': [#, 0, -2], 'velocity': [0, 0, #], 'rider': true}"},
    {"skateboard.create", "{'name': 'sk#', 'position': [-#, 0.#, 2], 'owner': 'o#', 'push': 1}"},
    {"skateboard.input", "{'skateboard': 'sk#', 'owner': 'o#', 'turn': 0.#5, 'push': 0.#, 'jump_sequence': #}"},
    {"skateboard.set", "{'skateboard': 'sk#', 'definition': {'wheel': {'radius': 0.03#, 'surface': 's#'}}}"},
    {"skateboard.mount", "{'skateboard': 'sk#', 'ragdoll': 'r#'}"},
    {"skateboard.reset", "{'skateboard': 'sk#', 'velocity': [0, #, #]}"},
    {"skateboard.dismount", "{'skateboard': 'sk#', 'mode': 'powered'}"},
    {"skateboard.detach_controller", "{'skateboard': 'sk#'}"},
    {"ragdoll.teleport", "{'ragdoll': 'sk#.rider', 'position': [#, 1, -2]}"},
    {"body.destroy", "{'body': 'sk#.deck'}"},
    {"soft.create",
     "{'name': 'b#', 'position': [#, 1.5, 0], 'form': {'type': 'grid', 'size': [1, 1], 'cell_size': 0.4}}"},
    {"soft.create",
     "{'name': 'f#', 'form': {'type': 'rope', 'points': [0, 2, 0, #, 1, 0], 'segments': 5}, 'surface': 's#'}"},
    {"soft.create",
     "{'name': 'f#', 'position': [0, 1.#, #], 'form': {'type': 'sphere', 'radius': 0.2, 'cell_size': 1}}"},
    {"soft.set", "{'body': 'f#', 'wind': [#, 0, 0], 'self_collision': true, 'surface': 's#'}"},
    {"soft.set", "{'body': 'f#', 'solver': 'fem'}"},
    {"soft.pin", "{'body': 'f#', 'particles': [#]}"},
    {"soft.unpin", "{'body': 'f#', 'near': [#, 1, 0], 'radius': 0.#}"},
    {"soft.move_pins", "{'body': 'f#', 'positions': [#, 2, 0], 'seconds': 0.#}"},
    {"soft.force", "{'body': 'f#', 'force': [0, #, 0], 'particles': [#], 'seconds': 0.#}"},
    {"body.teleport", "{'body': 'f#', 'position': [#, 2, 0], 'rotation': [#, 0, 0, 1]}"},
    {"soft.attach", "{'body': 'f#', 'to': 'b#', 'particles': [#]}"},
    {"soft.attach", "{'body': 'f#', 'to': 'r#.head', 'near': [0, #, 0], 'stiffness': 1#0, 'one_way': true}"},
    {"soft.detach", "{'body': 'f#', 'particles': [#]}"},
    {"soft.destroy", "{'body': 'f#'}"},
    {"layer.set", "{'a': 'l#', 'b': 'default', 'collide': false}"},
    {"surface.set", "{'surface': 'default', 'friction': 0.#}"},
    {"world.settings", "{'substeps': 1#, 'tick_rate': 6#}"},
    {"world.step", "{'ticks': 1#}"},
};

static Edit fill_in(const char *const pattern[2], Random *random) {
    Edit edit = {.method = pattern[0]};
    snprintf(edit.params, sizeof edit.params, "%s", pattern[1]);
    for (char *digit = edit.params; (digit = strchr(digit, '#'));) *digit = (char)('0' + random_below(random, 3));
    return edit;
}

Edit random_edit(Random *random) {
    return fill_in(edits[random_below(random, COUNT_OF(edits))], random);
}

Edit random_edit_of_anything(Random *random) {
    if (random_below(random, 2)) return random_edit(random);
    return fill_in(further_edits[random_below(random, COUNT_OF(further_edits))], random);
}
