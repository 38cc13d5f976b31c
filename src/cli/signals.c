/* Signals through a signalfd. */
#include "cli/signals.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

static int source = -1;

bool signals_start(void)
{
    static const int numbers[] = {SIGINT, SIGTSTP, SIGTERM, SIGHUP, SIGQUIT, SIGWINCH};
    sigset_t taken;
    sigemptyset(&taken);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&taken, numbers[i]);
        }
    }
    source = signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK);
    return source >= 0 && pthread_sigmask(SIG_BLOCK, &taken, NULL) == 0;
}

int signals_wait(int descriptor, int milliseconds)
{
    struct pollfd watched[] = {{source, POLLIN, 0}, {descriptor, POLLIN, 0}};
    struct signalfd_siginfo arrived;
    if (poll(watched, 2, milliseconds) > 0 && watched[0].revents != 0 &&
        read(source, &arrived, sizeof arrived) == sizeof arrived) {
        return (int)arrived.ssi_signo;
    }
    return watched[1].revents != 0 ? WAIT_READY : WAIT_OVER;
}

void signals_obey(int number)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    pthread_sigmask(SIG_UNBLOCK, &one, NULL);
    raise(number);
    pthread_sigmask(SIG_BLOCK, &one, NULL);
}
