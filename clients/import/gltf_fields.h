// The fields of a glTF document, made ready for Assimp.
#pragma once

#include "clients/import/problem.h"

#include <jansson.h>

// Makes whole numbers integers, and removes the members that are null.
void gltf_respell_fields(json_t *document);

// Refuses, by its path, a field that bears on geometry and is not as glTF has it. Normalises the rotations.
bool gltf_check_fields(json_t *document, Problem *problem);
