/* What the other ranks of a cluster do for rank 0. */
#include "linalg/modular/images.h"
#include "poly/factor/factor.h"
#include "poly/gcd/gcd.h"
#include "poly/groebner/groebner.h"
#include "script/ranks.h"

may_status_t may_cluster_serve(void)
{
    static may_service_fn_t *const services[MAY_SERVICES] = {
        [MAY_SERVICE_TERMS] = may_script_serve_terms,
        [MAY_SERVICE_GCD] = may_gcd_serve,
        [MAY_SERVICE_FACTORS] = may_factor_serve,
        [MAY_SERVICE_GROEBNER] = may_gb_serve,
        [MAY_SERVICE_MATRIX] = may_images_serve,
        [MAY_SERVICE_BANDS] = may_banded_serve,
        [MAY_SERVICE_COMMAND] = may_script_serve_command,
        [MAY_SERVICE_RULES] = may_script_serve_rules};
    return may_cluster_run_services(services);
}
