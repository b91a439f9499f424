#include "clients/view/steer/intent.h"
#include "tests/support/test.h"

#include <math.h>

static GLFWgamepadstate pad_at_rest(void) {
    return (GLFWgamepadstate){.axes = {[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER] = -1, [GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] = -1}};
}

static Intent tilted(int axis, float value) {
    GLFWgamepadstate pad = pad_at_rest();
    pad.axes[axis] = value;
    return intent_of_pad(&pad, (Intent){0});
}

TEST(a_pads_axes_have_dead_zones_and_reach_their_ends) {
    Intent worn = tilted(GLFW_GAMEPAD_AXIS_LEFT_X, 0.1F);
    EXPECT(worn.right == 0 && worn.ahead == 0 && worn.pedal == 0 && worn.held == 0);
    EXPECT(tilted(GLFW_GAMEPAD_AXIS_LEFT_X, 0.16F).right < 0.02F && tilted(GLFW_GAMEPAD_AXIS_LEFT_X, 1).right == 1);
    EXPECT(tilted(GLFW_GAMEPAD_AXIS_LEFT_Y, -1).ahead == 1 && tilted(GLFW_GAMEPAD_AXIS_LEFT_Y, -1).pedal == 0);
    EXPECT(tilted(GLFW_GAMEPAD_AXIS_RIGHT_X, -1).look_right == -1 &&
           tilted(GLFW_GAMEPAD_AXIS_RIGHT_Y, -1).look_up == 1);
    EXPECT(tilted(GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER, 1).pedal == 1 &&
           tilted(GLFW_GAMEPAD_AXIS_LEFT_TRIGGER, 1).pedal == -1);
    EXPECT(tilted(GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER, -0.9F).pedal == 0);

    // A stick keeps its direction, and is no longer in a corner than at a side.
    GLFWgamepadstate pad = pad_at_rest();
    pad.axes[GLFW_GAMEPAD_AXIS_LEFT_X] = 1;
    pad.axes[GLFW_GAMEPAD_AXIS_LEFT_Y] = 0.75F;
    Intent corner = intent_of_pad(&pad, (Intent){0});
    EXPECT(fabs(corner.right - 0.8) < 1e-6 && fabs(corner.ahead + 0.6) < 1e-6);
    EXPECT(intent_merge(corner, (Intent){.right = 1}).right == 1);
}
END_TEST

TEST(a_button_is_pressed_once_however_long_it_is_held) {
    GLFWgamepadstate pad = pad_at_rest();
    pad.buttons[GLFW_GAMEPAD_BUTTON_A] = GLFW_PRESS;
    Intent first = intent_of_pad(&pad, (Intent){0});
    EXPECT(first.pressed == 1U << BUTTON_ACT && first.held == first.pressed);
    pad.buttons[GLFW_GAMEPAD_BUTTON_Y] = GLFW_PRESS;
    Intent second = intent_of_pad(&pad, first);
    EXPECT(second.pressed == 1U << BUTTON_BOARD && intent_holds(second, BUTTON_ACT));

    // A key that is tapped between two pictures still counts.
    Intent keys = {0};
    EXPECT(intent_note_key(&keys, GLFW_KEY_R, GLFW_PRESS) && intent_note_key(&keys, GLFW_KEY_R, GLFW_RELEASE));
    Intent both = intent_merge(keys, intent_of_pad(&pad, second));
    EXPECT(both.pressed == 1U << BUTTON_RECOVER && both.held == second.held);
}
END_TEST
