/* may.h from C++: its linkage, its inline functions, its macros and its templates. shared.sh builds
 * it. */
#include <may.h>

#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

static bool spawns(may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    const std::string name = "y";
    may_t square = nullptr;
    may_t named = nullptr;
    may_t doubled = x;
    MAY_SPAWN_BLOCK(block, mark);
    MAY_SPAWN(
        block, (x), { square = may_mul(x, x); }, (square));
    MAY_SPAWN(
        block, (name), { named = may_set_str(name.c_str()); }, (named));
    may_spawn(
        block,
        [](void *data) {
            may_t *value = static_cast<may_t *>(data);
            *value = may_add(*value, *value);
        },
        static_cast<void *>(&doubled));
    return MAY_SPAWN_SYNC(block) == MAY_OK && doubled != nullptr &&
           may_diff(square, x) == doubled && named == may_set_str("y");
}

/* Whether a short task is stolen is up to the system, so this goes on until one has been. */
static bool is_parallel()
{
    may_mark_t mark;
    may_mark(mark);
    const uint64_t before = may_kernel_stats().steals;
    for (int round = 0; round < 1000000 && may_kernel_stats().steals == before; round++) {
        MAY_SPAWN_BLOCK(block, mark);
        for (long k = 0; k < 8; k++) {
            MAY_SPAWN(
                block, (k), { may_factorial(may_set_si(500 + k)); }, ());
        }
        MAY_SPAWN_SYNC(block);
        may_release(mark);
    }
    return may_kernel_stats().steals > before;
}

static bool loops(may_t x)
{
    std::vector<may_t> powers(10);
    return may_for(powers.size(),
                   [&](size_t k) { powers[k] = may_pow_si(x, static_cast<long>(k)); }) == MAY_OK &&
           may_mul_all(powers.size(), powers.data()) == may_pow_si(x, 45) &&
           may_for(3, [](size_t) { throw std::runtime_error("thrown"); }) == MAY_ERROR_ARGUMENT &&
           std::strstr(may_error_message(), "thrown") != nullptr;
}

int main()
{
    may_kernel_worker(3, 0);
    const may_t x = may_set_str("x");
    const bool right = spawns(x) && is_parallel() && loops(x);
    may_kernel_end();
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
