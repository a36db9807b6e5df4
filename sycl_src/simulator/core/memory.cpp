#include "memory.hpp"

#include "fault.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <random>
#include <sys/mman.h>
#include <unistd.h>

namespace pyjm::simulator {
namespace {

constexpr std::size_t noise_bytes = 4 << 20;
// Around each allocation, so that an access which overshoots does not land in a neighbour.
constexpr std::size_t guard_bytes = 4096;

struct noise_file {
  int descriptor = memfd_create("pyjm-noise", MFD_CLOEXEC);
  std::vector<std::uint64_t> words = std::vector<std::uint64_t>(noise_bytes / 8);

  noise_file() {
    std::generate(words.begin(), words.end(), std::mt19937_64()); // NOLINT: repeatable on purpose
    if (write(descriptor, words.data(), noise_bytes) != noise_bytes) throw std::bad_alloc();
  }
};

struct registry {
  std::mutex mutex;
  std::map<std::uintptr_t, std::shared_ptr<const allocation>> by_address;
  std::shared_ptr<const allocations> snapshot;
};

// Never destroyed: the SYCL runtime frees memory from its own destructors.
const noise_file &noise() {
  static const auto *const file = new noise_file;
  return *file;
}

registry &known() {
  static auto *const all = new registry;
  return *all;
}

// Copy-on-write pages of one file, so that gigabytes of noise cost nothing until they are written.
void *map_noise(std::size_t bytes) {
  constexpr int flags = MAP_PRIVATE | MAP_NORESERVE;
  auto *block = static_cast<char *>(mmap(nullptr, bytes, PROT_NONE, flags | MAP_ANONYMOUS, -1, 0));
  if (block == MAP_FAILED) throw std::bad_alloc();
  for (std::size_t done = 0; done < bytes; done += noise_bytes) {
    if (mmap(block + done, std::min(noise_bytes, bytes - done), PROT_READ | PROT_WRITE,
             flags | MAP_FIXED, noise().descriptor, 0) == MAP_FAILED) {
      munmap(block, bytes);
      throw std::bad_alloc();
    }
  }
  return block;
}

std::string describe_access(std::uint64_t address, std::size_t bytes, access how) {
  return std::string(how == access::read ? "a read" : "a write") + " of " + std::to_string(bytes) +
         (bytes == 1 ? " byte at " : " bytes at ") + hexadecimal(address);
}

} // namespace

void fill_with_noise(void *place, std::size_t bytes, std::size_t seed) {
  constexpr std::size_t half = noise_bytes / 2;
  const char *source = reinterpret_cast<const char *>(noise().words.data()) + seed * 4099 % half;
  for (std::size_t done = 0; done < bytes; done += half)
    std::memcpy(static_cast<char *>(place) + done, source, std::min(half, bytes - done));
}

allocation::allocation(std::size_t bytes, std::size_t alignment, int kind)
    : size(bytes), kind(kind) {
  alignment = std::max<std::size_t>(alignment, 64);
  const std::size_t whole = bytes + alignment + 2 * guard_bytes;
  if (whole > noise_bytes / 4) {
    block_ = map_noise(whole);
    mapped_bytes_ = whole;
  } else {
    block_ = std::malloc(whole);
    if (block_ == nullptr) throw std::bad_alloc();
  }
  const std::uintptr_t lowest = reinterpret_cast<std::uintptr_t>(block_) + guard_bytes;
  data_ = reinterpret_cast<std::uint8_t *>((lowest + alignment - 1) / alignment * alignment);
  if (mapped_bytes_ == 0) fill_with_noise(data_, accessible_end(bytes, access::read), bytes);
}

allocation::~allocation() {
  if (mapped_bytes_ != 0) munmap(block_, mapped_bytes_);
  else std::free(block_);
}

std::shared_ptr<const allocation> allocate(std::size_t bytes, std::size_t alignment, int kind) {
  auto block = std::make_shared<const allocation>(bytes, alignment, kind);
  const std::lock_guard lock(known().mutex);
  known().by_address[block->begin()] = block;
  known().snapshot.reset();
  return block;
}

bool release(const void *start) {
  const std::lock_guard lock(known().mutex);
  known().snapshot.reset();
  return known().by_address.erase(reinterpret_cast<std::uintptr_t>(start)) != 0;
}

std::shared_ptr<const allocation> allocation_at(const void *address) {
  const auto place = reinterpret_cast<std::uintptr_t>(address);
  const std::lock_guard lock(known().mutex);
  const auto after = known().by_address.upper_bound(place);
  if (after == known().by_address.begin()) return nullptr;
  const auto &block = std::prev(after)->second;
  return place < block->end() ? block : nullptr;
}

std::shared_ptr<const allocations> live_allocations() {
  const std::lock_guard lock(known().mutex);
  if (!known().snapshot) {
    const auto all = std::make_shared<allocations>();
    for (const auto &entry : known().by_address) all->push_back(entry.second);
    known().snapshot = all;
  }
  return known().snapshot;
}

std::uint8_t *bounded_memory::at(std::uint64_t address, std::size_t bytes, access how,
                                 const char *name) const {
  const std::uint64_t end = accessible_end(size_, how);
  if (address >= end || bytes > (how == access::read ? bytes_.size() : end) - address)
    throw fault(describe_access(address, bytes, how) + " lies outside the " +
                std::to_string(size_) + " bytes of " + name);
  return &bytes_[address];
}

const allocation &global_memory::find(std::uint64_t address, std::size_t bytes, access how) const {
  // The first allocation that does not lie far below the address.
  const auto near = std::partition_point(all_.begin(), all_.end(), [&](const auto &block) {
    return block->end() + guard_bytes <= address;
  });
  const bool is_near = near != all_.end() && (*near)->begin() - guard_bytes <= address;
  if (is_near && holds(**near, address, bytes, how)) return **near;
  std::string message = describe_access(address, bytes, how) + " lies outside every allocation";
  if (is_near) {
    const auto offset = static_cast<std::int64_t>(address - (*near)->begin());
    message += ": it is at offset " + std::to_string(offset) + " of one that has " +
               std::to_string((*near)->size) + " bytes";
  }
  throw fault(message);
}

} // namespace pyjm::simulator
