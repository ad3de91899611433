#pragma once

// What the program does about signals, so that none of them costs a result.
namespace replicurve {

// Makes a write to a closed pipe or stream, or past `ulimit -f`, an error like any other.
void SurviveFailedWrites();

// From now on, the first SIGINT, SIGTERM or SIGHUP only asks the program to stop. A second ends it.
void DeferStopSignals();

[[nodiscard]] bool WasAskedToStop();

// Ends the program by the signal that was deferred, if any, so that a shell's loop stops too.
void ObeyDeferredSignal();

}  // namespace replicurve
