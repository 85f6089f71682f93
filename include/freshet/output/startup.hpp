// What a program that writes results does first.
#pragma once

namespace freshet {

/// Call before MPI starts. A failed write then ends in an error message, not in a signal or a crash at exit.
void prepare_output();

}  // namespace freshet
