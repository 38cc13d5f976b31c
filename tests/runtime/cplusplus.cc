/* may.h from C++: its linkage, its inline functions and its macros. shared.sh builds it. */
#include <may.h>

#include <cstdlib>

int main()
{
    may_mark_t mark;
    may_mark(mark);
    const may_t x = may_set_str("x");
    may_t square = nullptr;
    may_t doubled = x;
    MAY_SPAWN_BLOCK(block, mark);
    MAY_SPAWN(
        block, (x), { square = may_mul(x, x); }, (square));
    may_spawn(
        block,
        [](void *data) {
            may_t *value = static_cast<may_t *>(data);
            *value = may_add(*value, *value);
        },
        static_cast<void *>(&doubled));
    const bool right =
        MAY_SPAWN_SYNC(block) == MAY_OK && doubled != nullptr && may_diff(square, x) == doubled;
    may_kernel_end();
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
