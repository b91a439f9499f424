// Pieces of URDF text, and a daemon to load them into.
#pragma once

#include "tests/import/shell.h"
#include "tests/support/daemon.h"

#define ROBOT(parts) "<robot name='r'>\n" parts "</robot>\n"
#define LINK(name, parts) "<link name='" name "'>" parts "</link>\n"
#define JOINT(name, type, parent, child, parts)                                                                        \
    "<joint name='" name "' type='" type "'><parent link='" parent "'/><child link='" child "'/>" parts "</joint>\n"
#define MASS(kg) MASS_AT(kg, "0 0 0")
#define MASS_AT(kg, xyz)                                                                                               \
    "<inertial><origin xyz='" xyz "'/><mass value='" kg "'/><inertia ixx='0.1' iyy='0.1' izz='0.1'/></inertial>"
#define COLLISION(shape) "<collision><geometry>" shape "</geometry></collision>"
#define AXIS(xyz) "<axis xyz='" xyz "'/>"
#define AT(xyz) "<origin xyz='" xyz "'/>"

// A paused daemon that the shell's atollctl reaches.
Daemon robots_start(void);

// Writes r.urdf, and loads it with atollctl. Returns what that printed.
const char *robots_load(const char *text, const char *flags);
