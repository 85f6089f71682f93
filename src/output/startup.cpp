#include "freshet/output/startup.hpp"

#include <csignal>
#include <cstdlib>

#include "freshet/input/hdf5.hpp"

namespace freshet {

void prepare_output() {
  std::signal(SIGXFSZ, SIG_IGN);
  // Lets people look at a running flood. The results folder has a lock of its own.
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", 0);
  // Started after MPI, HDF5 would try to close failed files when MPI ends.
  hdf5::start();
}

}  // namespace freshet
