/* Follows the motion that the code of doc/examples/pendulum.may gives, by Runge and Kutta's method.
 * In Cartesian coordinates, the energy must stay and each rod must pull along itself. */
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    RODS = 3,
    STATE = 2 * RODS, /* the angles, and then their rates */
    STEPS = 50000
};

static const double step = 1e-4;
static const double masses[RODS] = {1.3, 0.7, 0.4};
static const double lengths[RODS] = {0.9, 1.1, 0.6};
static const double gravity = 9.81;

void accelerate(double *out, const double *in);

static void derive(double *rates, const double *state)
{
    double in[STATE + 2 * RODS + 1];
    memcpy(in, state, STATE * sizeof *in);
    memcpy(in + STATE, masses, sizeof masses);
    memcpy(in + STATE + RODS, lengths, sizeof lengths);
    in[STATE + 2 * RODS] = gravity;
    memcpy(rates, state + RODS, RODS * sizeof *rates);
    accelerate(rates + RODS, in);
}

static void advance(double *state)
{
    static const double reach[] = {0, 0.5, 0.5, 1};
    static const double weight[] = {1, 2, 2, 1};
    double rates[STATE] = {0};
    double change[STATE] = {0};
    for (int stage = 0; stage < 4; stage++) {
        double point[STATE];
        for (int i = 0; i < STATE; i++) {
            point[i] = state[i] + reach[stage] * step * rates[i];
        }
        derive(rates, point);
        for (int i = 0; i < STATE; i++) {
            change[i] += weight[stage] * step / 6 * rates[i];
        }
    }
    for (int i = 0; i < STATE; i++) {
        state[i] += change[i];
    }
}

typedef struct {
    double energy;
    double shear; /* the forces across the rods, added up */
} balance_t;

static balance_t balance_of(const double *state)
{
    double rates[STATE];
    derive(rates, state);
    double angle[3] = {0}; /* from the vertical, and its two derivatives */
    double height = 0;
    double velocity[2] = {0};
    double acceleration[2] = {0, gravity};
    double directions[RODS];
    double shears[RODS] = {0};
    balance_t balance = {0, 0};
    for (int i = 0; i < RODS; i++) {
        directions[i] = angle[0] += state[i];
        angle[1] += rates[i];
        angle[2] += rates[RODS + i];
        const double x = lengths[i] * sin(angle[0]);
        const double y = -lengths[i] * cos(angle[0]);
        height += y;
        velocity[0] -= y * angle[1];
        velocity[1] += x * angle[1];
        acceleration[0] -= y * angle[2] + x * angle[1] * angle[1];
        acceleration[1] += x * angle[2] - y * angle[1] * angle[1];
        balance.energy += masses[i] * ((velocity[0] * velocity[0] + velocity[1] * velocity[1]) / 2 +
                                       gravity * height);
        for (int j = 0; j <= i; j++) {
            shears[j] += masses[i] * (acceleration[0] * cos(directions[j]) +
                                      acceleration[1] * sin(directions[j]));
        }
    }
    for (int i = 0; i < RODS; i++) {
        balance.shear += fabs(shears[i]);
    }
    return balance;
}

int main(void)
{
    double state[STATE] = {2.0, -0.7, 1.1, 0.3, -1.0, 0.5};
    const double energy = balance_of(state).energy;
    for (int i = 0; i < STEPS; i++) {
        advance(state);
        const balance_t balance = balance_of(state);
        if (!(fabs(balance.energy - energy) < 1e-7 && balance.shear < 1e-8)) {
            printf("at step %d, the energy is off by %g, and a force of %g is across the rods\n", i,
                   balance.energy - energy, balance.shear);
            return 1;
        }
    }
    return 0;
}
