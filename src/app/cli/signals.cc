#include "app/cli/signals.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>

namespace replicurve {
namespace {

using SignalTime = std::chrono::steady_clock::time_point;

// `timeout` and a closing terminal each send their signal twice, within this time.
constexpr std::chrono::milliseconds kEcho(250);

std::atomic<int> deferred_signal = 0;
std::atomic<SignalTime> first_signal_time = SignalTime();

void Obey(int signal) {
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

void Defer(int signal) {
  const SignalTime now = std::chrono::steady_clock::now();
  SignalTime first;
  if (first_signal_time.compare_exchange_strong(first, now)) {
    deferred_signal = signal;
  } else if (now - first > kEcho) {
    Obey(signal);
  }
}

}  // namespace

void SurviveFailedWrites() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
  // Otherwise the next file to be opened would take a closed stream's number, and its text.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

void DeferStopSignals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = Defer;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

bool WasAskedToStop() { return deferred_signal != 0; }

void ObeyDeferredSignal() {
  if (WasAskedToStop()) Obey(deferred_signal);
}

}  // namespace replicurve
