// libatoll: calls an Atoll daemon, and reads its worlds' frames and events from shared memory.
//
// One thread at a time may use a client and the readers attached through it; give each thread a client of its own.
// The library starts no threads, handles no signals and never raises SIGPIPE. Every `error` may be NULL, and is
// written only on failure. A timeout is in seconds, and a negative one never ends.
#ifndef ATOLL_H
#define ATOLL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ATOLL_FOREVER (-1.0)

typedef enum {
    ATOLL_OK = 0,
    ATOLL_REFUSED = 1,      // the daemon answered with an error
    ATOLL_TIMEOUT = 2,      // code "timeout"
    ATOLL_WORLD_GONE = 3,   // code "world_gone": the world was destroyed
    ATOLL_DISCONNECTED = 4, // code "disconnected": there is no daemon, or it has ended or was killed
    ATOLL_FAILED = 5,       // a fault on this side: code "invalid" (the arguments), "protocol", "io" or "limit"
} AtollStatus;

// The texts can quote what users wrote. Control characters in them are escaped, so they are safe to print.
typedef struct {
    AtollStatus status;
    char code[32];      // for ATOLL_REFUSED the daemon's own, such as "not_found"
    char message[1024]; // a sentence
    char field[256];    // the parameter at fault, or ""
} AtollError;

// The library's version, such as "0.1.0".
const char *atoll_version(void);

// Calls

typedef struct AtollClient AtollClient;

// A NULL path means $ATOLL_SOCKET, else $XDG_RUNTIME_DIR/atoll/atoll.sock, else /tmp/atoll-$UID/atoll.sock.
// Returns NULL on failure.
AtollClient *atoll_connect(const char *path, AtollError *error);

// Drops the client's connection, and makes a new one to the same path, trying until a daemon answers there or the
// timeout ends. With 0 it tries to connect once. The answer itself may take as long as a call. After a failure the
// client is disconnected, and may try again.
//
// Nothing of the old connection carries over, not even the notification that was last taken: repeat `hello` and any
// subscriptions. Readers that were attached before say ATOLL_DISCONNECTED from then on; detach them, and attach again.
AtollStatus atoll_reconnect(AtollClient *client, double timeout, AtollError *error);

// Detach its readers first. NULL is allowed.
void atoll_disconnect(AtollClient *client);

// How long a call may take; at first ATOLL_FOREVER. A call that has timed out may still take effect. Its late reply is
// dropped, and the client can go on being used.
void atoll_set_timeout(AtollClient *client, double timeout);

typedef struct {
    const char *data;
    size_t size;
} AtollBytes;

// Calls a method and waits for its reply. `params` is one MessagePack map, or NULL for none. `result`, unless NULL,
// receives one MessagePack value, which lasts until the next call on this client.
AtollStatus atoll_call(AtollClient *client, const char *method, const void *params, size_t params_size,
                       AtollBytes *result, AtollError *error);

// The same in JSON: atoll_call_json(client, "body.get", "{\"body\": \"crate\"}", &text, &error). A bin in the result
// becomes base64.
AtollStatus atoll_call_json(AtollClient *client, const char *method, const char *params, const char **result,
                            AtollError *error);

// Moves the client's messages from its socket to shared memory, where a call takes a microsecond or two. All else works
// as before. Each side then spins briefly before it sleeps, so this suits a client that calls in lockstep and has a
// core to itself. After a failure the client can still be used. atoll_reconnect goes back to the socket.
AtollStatus atoll_open_lane(AtollClient *client, AtollError *error);

// Pipelining, in which all that a client sends applies in order, calls too

// Sends a request, and does not wait for its reply. It waits only while the daemon has no room for the bytes; after a
// timeout the request still counts, and the rest of it goes out as the client is next used.
AtollStatus atoll_send(AtollClient *client, const char *method, const void *params, size_t params_size,
                       AtollError *error);
AtollStatus atoll_send_json(AtollClient *client, const char *method, const char *params, AtollError *error);

// Takes the reply to the oldest such request, as atoll_call would give it. Replies are kept until they are taken. After
// a timeout the same one is still awaited.
AtollStatus atoll_receive(AtollClient *client, AtollBytes *result, AtollError *error);
AtollStatus atoll_receive_json(AtollClient *client, const char **result, AtollError *error);

// As atoll_send, for a command that is never answered, even if it is refused.
AtollStatus atoll_notify(AtollClient *client, const char *method, const void *params, size_t params_size,
                         AtollError *error);
AtollStatus atoll_notify_json(AtollClient *client, const char *method, const char *params, AtollError *error);

// Notifications, such as those of events.subscribe

// Takes the next notification, and waits for one if there is none; with a timeout of 0 it only looks. `params` is one
// MessagePack map. Both last until the next notification is taken.
//
// Those that come during calls are kept, up to 64 MiB. Beyond that all that are kept are dropped, and the next of these
// calls fails, once, with the code "limit".
AtollStatus atoll_notification(AtollClient *client, double timeout, const char **method, AtollBytes *params,
                               AtollError *error);

// The same in JSON.
AtollStatus atoll_notification_json(AtollClient *client, double timeout, const char **method, const char **params,
                                    AtollError *error);

// Step hooks, which hook.set asks for

enum {
    ATOLL_HOOK_ENDED = 0, // there will be no more calls, and this one needs no answer
    ATOLL_HOOK_BEFORE = 1,
    ATOLL_HOOK_AFTER = 2,
};

typedef struct {
    uint32_t phase;
    uint64_t tick; // that the world is at
    uint64_t number;
    char world[256];
} AtollHookCall;

// Whether a notification, as atoll_notification gave it, is a hook's call. If so, it fills `call`.
bool atoll_hook_read(const char *method, AtollBytes params, AtollHookCall *call);

// Lets the world go on. If its deadline has passed, this is refused with the code "stale".
AtollStatus atoll_hook_done(AtollClient *client, const AtollHookCall *call, AtollError *error);

// Frames

typedef struct AtollReader AtollReader;

enum {
    ATOLL_ASLEEP = 1,
    ATOLL_TELEPORTED = 2, // since the tick before: do not blend from an earlier frame
    ATOLL_DISABLED = 4,
};

// A soft body's particles, in the order of soft.topology. Particle i is at origin + offsets[i].
typedef struct {
    uint64_t id;
    uint32_t row; // the body's, in the frame's arrays
    uint32_t count;
    double origin[3];
    const float (*offsets)[3];
} AtollParticles;

// A world at one tick. Row i of every array is the same body, but a body's row can differ from frame to frame.
// The library owns frames, and later releases may append fields.
typedef struct {
    uint64_t sequence; // counts the world's frames from 1; an edit can publish a frame without a tick
    uint64_t tick;
    double time;       // simulated seconds
    uint64_t epoch;    // an id means one body within an epoch
    uint64_t revision; // of the world's structure: when it changes, ask world.describe what did
    uint32_t count;    // bodies, static and sleeping ones too
    const uint64_t *id;
    const uint64_t *user_id;
    const double (*position)[3];
    const float (*rotation)[4]; // x, y, z, w
    const float (*velocity)[3];
    const float (*angular_velocity)[3];
    const uint32_t *flags;
    uint64_t parent_tick; // of a cosmetic world: the tick of its parent's that it goes with, and that tick's time
    double parent_time;
    uint32_t soft_count; // soft bodies that are built; 0 until atoll_want_particles
    const AtollParticles *soft;
} AtollFrame;

// Maps a world's ring (NULL for "main"). Returns NULL on failure.
AtollReader *atoll_attach(AtollClient *client, const char *world, AtollError *error);

// NULL is allowed.
void atoll_detach(AtollReader *reader);

// From now on, this reader's frames have their soft bodies' particles too, of the same tick as their poses.
AtollStatus atoll_want_particles(AtollReader *reader, AtollError *error);

// The next three follow the ring when it grows, and say when the world or the daemon has gone. Only then do they call
// the daemon, under the client's timeout. A frame lasts until the next atoll_frame or atoll_view on its reader.

// A copy of the newest frame, never torn. Its cost follows what has changed since the last copy.
AtollStatus atoll_frame(AtollReader *reader, const AtollFrame **frame, AtollError *error);

// The newest frame in place. The daemon overwrites it a few frames later: read what you need, then ask
// atoll_view_valid, and throw away what you read if it says no.
AtollStatus atoll_view(AtollReader *reader, const AtollFrame **frame, AtollError *error);

// Waits until there is a frame newer than the last that this reader gave out. With a timeout of 0 it only looks.
AtollStatus atoll_wait(AtollReader *reader, double timeout, AtollError *error);

// Whether the last frame that this reader gave out is still whole. A copy always is.
bool atoll_view_valid(const AtollReader *reader);

// The drawn pose: smooth motion at any frame rate

typedef struct AtollDrawn AtollDrawn;

// One serves one reader. Returns NULL if memory has run out.
AtollDrawn *atoll_drawn_create(AtollError *error);

// NULL is allowed.
void atoll_drawn_destroy(AtollDrawn *drawn);

// Call it for each picture, with the newest frame from atoll_frame and the seconds on any steady clock. `posed` is that
// frame with each `position`, `rotation` and particle as it should be drawn now: between the last two ticks, or briefly
// beyond them if the next is late. It lasts as long as `frame` does, or until the next of these calls.
AtollStatus atoll_drawn_pose(AtollDrawn *drawn, const AtollFrame *frame, double now, const AtollFrame **posed,
                             AtollError *error);

// The same for a cosmetic world, at the moment for which `parent` was last posed, so that a cape stays on its wearer. A
// world that is not keeping up with its parent goes by its own clock.
AtollStatus atoll_drawn_pose_with(AtollDrawn *drawn, const AtollFrame *frame, double now, const AtollDrawn *parent,
                                  const AtollFrame **posed, AtollError *error);

// Events

typedef struct AtollEvents AtollEvents;

// A later daemon may have more types. Skip those that you do not know.
enum {
    ATOLL_CONTACT_BEGIN = 0,
    ATOLL_CONTACT_END = 1,
    ATOLL_SENSOR_ENTER = 2,
    ATOLL_SENSOR_LEAVE = 3,
    ATOLL_SLEEP = 4,
    ATOLL_WAKE = 5,
    ATOLL_CREATED = 6,
    ATOLL_DESTROYED = 7,
    ATOLL_EXPIRED = 8,
    ATOLL_OUT_OF_BOUNDS = 9,
    ATOLL_NOT_FINITE = 10,
    ATOLL_JOINT_BREAK = 11,
    ATOLL_LANDED = 12, // these two have a character's body as `a`
    ATOLL_HIT = 13,
    ATOLL_WHEEL_OFF = 14,  // the wheel is `a`, and `force` is what broke it off
    ATOLL_RIDE_STATE = 15, // these four have a skateboard's deck as `a`
    ATOLL_RIDE_JUMP = 16,
    ATOLL_RIDE_LAND = 17,
    ATOLL_RIDER_THROWN = 18,
    ATOLL_SOFT_BUILT = 19, // these two have a soft body that was pending as `a`
    ATOLL_SOFT_REFUSED = 20,
};

// One of an event's bodies, as it was then.
typedef struct {
    uint64_t id, user_id;
    uint64_t rig, rig_user_id; // 0 without a rig
    uint64_t collider_user_id;
    uint32_t collider;
    bool in_parent;             // in a cosmetic world: it is the parent's body
    const char *name, *surface; // "" for none
} AtollEventBody;

// What its type does not use is zero. The library owns events, and later releases may append fields.
typedef struct {
    uint64_t number; // a world's events count from 1
    uint64_t lost;   // how many were overwritten before this reader came to them, just ahead of this one
    uint64_t tick, epoch;
    uint32_t type;
    const char *type_name;                       // such as "contact_begin"
    AtollEventBody a, b;                         // an event of one body has only `a`
    double point[3];                             // of a contact or a joint; or the one body's position
    float normal[3];                             // from a toward b
    float velocity_before[3], velocity_after[3]; // of b against a
    float depth, impulse, speed;
    uint64_t joint, joint_user_id;                         // of a break, whose `b` is zero for a joint to the world
    const char *joint_name;                                // "" for none
    float force[3], torque[3];                             // on b, or without one on a
    float height, health_damage, shock_damage, leg_damage; // of a landing
    const char *state, *state_before, *cause;              // of a skateboard's controller; "" for none
    float strength;                                        // of its jump
    bool off_wall;
    float tilt, yaw, air_time, spin; // of its landing
} AtollEvent;

#define ATOLL_FROM_NOW UINT64_MAX

// Maps a world's event ring (NULL for "main"). `since` is the number of the first event wanted, 0 for the oldest kept,
// or ATOLL_FROM_NOW. Returns NULL on failure.
AtollEvents *atoll_events_attach(AtollClient *client, const char *world, uint64_t since, AtollError *error);

// NULL is allowed.
void atoll_events_detach(AtollEvents *events);

// A copy of the next event, never torn, which lasts until the one after is taken. It waits for one if there is none;
// with a timeout of 0 it only looks. A world's last events can still be taken after it has gone.
AtollStatus atoll_events_next(AtollEvents *events, double timeout, const AtollEvent **event, AtollError *error);

#ifdef __cplusplus
}
#endif

#endif
