#include "daemon/service/command.h"

const Command collider_commands[] = {
    {0},
};
