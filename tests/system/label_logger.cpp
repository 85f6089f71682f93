// A Kokkos Tools library that prints every label that it is shown, as "tool KIND LABEL".
#include <cstdint>
#include <cstdio>

namespace {

struct SpaceHandle {
  char name[64];
};

void print(const char* kind, const char* label) { std::printf("tool %s %s\n", kind, label); }

}  // namespace

extern "C" {
void kokkosp_begin_parallel_for(const char* label, std::uint32_t, std::uint64_t*) { print("kernel", label); }
void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t, std::uint64_t*) { print("kernel", label); }
void kokkosp_begin_parallel_scan(const char* label, std::uint32_t, std::uint64_t*) { print("kernel", label); }
void kokkosp_push_profile_region(const char* label) { print("region", label); }
void kokkosp_pop_profile_region() { print("end", "region"); }
void kokkosp_allocate_data(SpaceHandle, const char* label, const void*, std::uint64_t) { print("allocation", label); }
}
