// How many passes a material needs, and what each of them weighs.
//
// Take a vibration with z = h² ω², and a viscosity of θ substeps. With q = z p(z), a substep does
//
//   x' = x + h v - q (x + θ h v)
//
// which is stable for 0 < q < 4 / (1 + 2 θ). We take q = c (1 - T(w₀ - w₁ z / c) / T(w₀)), where T is Chebyshev's
// polynomial of degree n, w₁ = T(w₀) / T'(w₀) makes p(0) = 1, and c keeps q under its limit. With w₀ a little above 1,
// q also keeps well above 0, up to z = c (1 + w₀) / w₁.
#include "daemon/physics/soft/fem.h"

// w₀ is 1 and this over n². Then T(w₀) is about 1.6, and z may be over 0.91 n² times the greatest q.
#define OVERHANG 0.6
#define COVER 0.91F
// Of the limit of q.
#define SAFE_SHARE 0.9F
// In substeps. With less, whatever else slowed the particles could make the filter unstable.
#define LEAST_VISCOSITY 0.5F
// In seconds. Any further ahead, a part that only turns would seem to stretch.
#define MOST_VISCOSITY 0.02F
// A Poisson's ratio is lowered by such steps, to save passes, but no further than this.
#define POISSON_NOTCH 0.001F
#define FIRM_POISSON 0.3F

static float greatest_q(float viscosity, float substep) {
    return SAFE_SHARE * 4 / (1 + 2 * viscosity / substep);
}

// λ / μ
static float bulk_of(float poisson) {
    return 2 * poisson / (1 - 2 * poisson);
}

// The square of the passes that are needed.
static float demand(const Soft *soft, float young, float poisson, float viscosity, float substep) {
    const Fabric *fabric = soft->fabric;
    double mu = young / (2 + 2 * poisson), density = (double)soft->mass / fabric->measure;
    double fastest = mu * (fabric->elastic.shear_bound + bulk_of(poisson) * fabric->elastic.bulk_bound) / density;
    return (float)(fastest * substep * substep / (COVER * greatest_q(viscosity, substep)));
}

// It gives the loss factor to the slowest stretching: that of a bar as long as the body, which is held at one end.
static float viscosity_of(const Soft *soft) {
    const Fabric *fabric = soft->fabric;
    Vec3 size = vec_sub(fabric->bounds.high, fabric->bounds.low);
    double sound = sqrt((double)soft->material.young * fabric->measure / soft->mass);
    double frequency = PI * sound / (2 * float_max(size.x, float_max(size.y, size.z)));
    return float_min((float)(soft->material.loss_factor / frequency), MOST_VISCOSITY);
}

// What needs too many passes gives up first its viscosity, then its Poisson's ratio, and last its modulus.
FemLaw fem_law(const Soft *soft, float substep) {
    const float most = FEM_MOST_PASSES * FEM_MOST_PASSES, least = LEAST_VISCOSITY * substep;
    float young = soft->material.young, poisson = soft->material.poisson;
    float viscosity = float_max(viscosity_of(soft), least);
    while (viscosity > least && demand(soft, young, poisson, viscosity, substep) > most)
        viscosity = float_max(viscosity * 0.9F, least);
    while (poisson > FIRM_POISSON && demand(soft, young, poisson, viscosity, substep) > most)
        poisson = float_max(poisson - POISSON_NOTCH, FIRM_POISSON);
    young = float_min(young, most / demand(soft, 1, poisson, viscosity, substep));

    float mu = young / (2 + 2 * poisson);
    float passes = float_min(sqrtf(demand(soft, young, poisson, viscosity, substep)) + 1, FEM_MOST_PASSES);
    // A share s of a support comes s / (1 - s) substeps late, which undoes as much viscosity. That may be half of what
    // the body has above the least.
    float lateness = (viscosity - least) / (2 * substep);
    return (FemLaw){
        {young, poisson, (uint32_t)passes}, mu, mu * bulk_of(poisson), viscosity, lateness / (1 + lateness)};
}

void fem_design_filter(FemFilter *filter, const FemLaw *law, float substep) {
    uint32_t n = law->borne.passes;
    double w0 = 1 + OVERHANG / (n * n), values[FEM_MOST_PASSES + 1] = {1, w0}, slopes[FEM_MOST_PASSES + 1] = {0, 1};
    for (uint32_t j = 2; j <= n; j++) {
        values[j] = 2 * w0 * values[j - 1] - values[j - 2];
        slopes[j] = 2 * values[j - 1] + 2 * w0 * slopes[j - 1] - slopes[j - 2];
    }
    double w1 = values[n] / slopes[n];
    filter->passes[0] = (FemPass){0, (float)(w1 / w0), (float)(w1 / w0)};
    for (uint32_t j = 2; j <= n; j++)
        filter->passes[j - 1] =
            (FemPass){(float)(values[j - 2] / values[j]), (float)(2 * w1 * values[j - 1] / values[j]),
                      (float)(w1 * slopes[j] / values[j])};
    filter->reach = (float)(substep * (1 + 1 / values[n]) / greatest_q(law->viscosity, substep));
}
