// Turns the long lists of numbers in a scene's shapes into bin. Decoded, each number of a list would take 24 bytes.
#pragma once

#include <msgpack.h>

// `scene` is one MessagePack value that has passed framing_scan. What it means does not change, nor why it would be
// refused: a list with any fault stays a list.
void scene_pack_arrays(msgpack_sbuffer *scene);
