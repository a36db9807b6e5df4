// The GPU's global memory: host memory, in allocations that every access is checked against.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace pyjm::simulator {

// Bytes that are the same in every run, and that no program could mean.
void fill_with_noise(void *place, std::size_t bytes, std::size_t seed);

class allocation {
public:
  // Throws std::bad_alloc. `kind` is for whoever allocates; the simulator ignores it.
  allocation(std::size_t bytes, std::size_t alignment, int kind);
  ~allocation();
  allocation(const allocation &) = delete;
  allocation &operator=(const allocation &) = delete;

  std::uint8_t *data() const { return data_; }
  std::uintptr_t begin() const { return reinterpret_cast<std::uintptr_t>(data_); }
  std::uintptr_t end() const { return begin() + size; }

  const std::size_t size;
  const int kind;

private:
  void *block_ = nullptr;
  std::size_t mapped_bytes_ = 0; // 0 if the block is from malloc
  std::uint8_t *data_ = nullptr;
};

// In the order of their addresses. Whoever holds this keeps them alive, even once they are freed.
using allocations = std::vector<std::shared_ptr<const allocation>>;

std::shared_ptr<const allocation> allocate(std::size_t bytes, std::size_t alignment = 0,
                                           int kind = 0);
bool release(const void *start);
std::shared_ptr<const allocation> allocation_at(const void *address);
std::shared_ptr<const allocations> live_allocations();

// An allocation that is released with its owner.
class owned_memory {
public:
  explicit owned_memory(std::size_t bytes) : memory_(allocate(bytes)) {}
  ~owned_memory() {
    if (memory_) release(memory_->data());
  }
  owned_memory(owned_memory &&) = default;
  owned_memory &operator=(owned_memory &&) = delete;
  const allocation *operator->() const { return memory_.get(); }

private:
  std::shared_ptr<const allocation> memory_;
};

enum class access : bool { read, write };

// The compiler widens loads to whole cache lines, which is harmless, so a read may finish its line.
constexpr std::uint64_t accessible_end(std::uint64_t end, access how) {
  return how == access::read ? (end + 63) / 64 * 64 : end;
}

// Memory with addresses of its own, from 0: local memory, scratch, or a kernel's arguments.
class bounded_memory {
public:
  // A read that starts inside may run on for `overhang` bytes more than is usual, and gets noise.
  void assign_noise(std::size_t size, std::size_t seed, std::size_t overhang = 0) {
    size_ = size;
    bytes_.resize(accessible_end(size, access::read) + overhang);
    fill_with_noise(bytes_.data(), bytes_.size(), seed);
  }
  std::uint8_t *data() { return bytes_.data(); }
  // Throws a fault, with the memory's `name`, unless it holds all of the bytes.
  std::uint8_t *at(std::uint64_t address, std::size_t bytes, access how, const char *name) const;

private:
  mutable std::vector<std::uint8_t> bytes_;
  std::size_t size_ = 0;
};

// One host thread's view of memory during a launch.
class global_memory {
public:
  explicit global_memory(const allocations &all) : all_(all) {}

  // Throws a fault unless one allocation holds all of the bytes.
  std::uint8_t *at(std::uint64_t address, std::size_t bytes, access how) {
    if (last_ == nullptr || !holds(*last_, address, bytes, how)) last_ = &find(address, bytes, how);
    return reinterpret_cast<std::uint8_t *>(address);
  }

private:
  static bool holds(const allocation &block, std::uint64_t address, std::size_t bytes, access how) {
    return address >= block.begin() && address < block.end() &&
           bytes <= accessible_end(block.end(), how) - address;
  }
  const allocation &find(std::uint64_t address, std::size_t bytes, access how) const;

  const allocations &all_;
  const allocation *last_ = nullptr;
};

} // namespace pyjm::simulator
