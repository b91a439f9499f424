// What the service's tests share.
#pragma once

#include "tests/support/daemon.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BALL "{'type': 'sphere', 'radius': 0.5}"
#define CUBE "{'type': 'box', 'half_extents': [0.5, 0.5, 0.5]}"
#define TRIANGLE "{'type': 'mesh', 'vertices': [[-9, 0, -9], [0, 0, 9], [9, 0, -9]], 'triangles': [[0, 1, 2]]}"
#define TETRAHEDRON "{'type': 'hull', 'points': [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}"

// A paused daemon with "ground", whose top is at y = 0, and a 10 kg unit "crate" standing on it at the origin.
Daemon start_yard(void);

// One number of what `body.get` gives, such as "position.1".
double body_number(Peer *peer, const char *world, const char *body, const char *path);
unsigned long long state_integer(Peer *peer, const char *world, const char *key);

// Fails the test unless the `world.state` of "main" is as it was, but for its count of refusals.
void expect_same_state(Peer *peer, Reply before);

// A ray straight down from y = 50.
Reply ray_down(Peer *peer, const char *world, double x);

// Polls until one of the counts in `world.state` is at least `least`.
void await_state(Peer *peer, const char *world, const char *key, double least);

// JSON for `count` items with commas between, each with its index in place of any #. Free it.
char *repeat_json(const char *item, uint32_t count);

// MessagePack for JSON in which ' stands for ". Destroy it.
msgpack_sbuffer pack_json(const char *json);

// A bare socket, for pipelining and for messages that libatoll would not send.
typedef struct {
    int socket;
    msgpack_unpacker unpacker;
    msgpack_unpacked last;
} Pipe;

void pipe_open(Pipe *pipe, const Daemon *daemon);
// Sends JSON, in which ' stands for ", as MessagePack.
void pipe_send(Pipe *pipe, const char *json);
// The next whole response, which lasts until the one after.
Reply pipe_receive(Pipe *pipe);
void pipe_close(Pipe *pipe);
