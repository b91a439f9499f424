// Between the schema's material and the engine's.
#pragma once

#include "daemon/physics/api/soft.h"
#include "daemon/service/realm/catalog.h"
#include "schemas/params_soft.h"

// What a new body starts from: its kind's, with the solver whose moduli are among its params.
SoftMaterial material_default(FabricKind kind, const SoftParams *params);
// Takes what is given, but for the surface. It may take some and then refuse.
bool material_change(SoftMaterial *material, FabricKind kind, const SoftParams *params, Refusal *refusal);
// Refuses one that does not suit the fabric.
bool material_check(const SoftMaterial *material, const Fabric *fabric, Refusal *refusal);

void put_material(msgpack_packer *out, const SoftMaterial *material, const Catalog *catalog);
