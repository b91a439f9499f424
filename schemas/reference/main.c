// Prints docs/methods.md; or with --api, the result of the `api` method as MessagePack.
#include "schemas/explain.h"

#include <msgpack/fbuffer.h>
#include <string.h>

int main(int count, char **words) {
    if (count > 1 && strcmp(words[1], "--api") == 0)
        schema_pack_api(&(msgpack_packer){stdout, msgpack_fbuffer_write});
    else
        schema_print_reference(stdout);
    return fflush(stdout) != 0;
}
