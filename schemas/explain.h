// The schema, told to programs and to people.
#pragma once

#include "schemas/schema.h"

#include <stdio.h>

// The result of the `api` method.
void schema_pack_api(msgpack_packer *out);

// docs/methods.md.
void schema_print_reference(FILE *file);

// One method's summary, params and result, as plain text for a terminal.
void schema_print_help(FILE *file, const SchemaMethod *method);
