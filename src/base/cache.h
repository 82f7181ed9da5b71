// Values by name, within a bound on their size. The least recently used go first.
#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

namespace motifind {

/// Safe to use from many threads.
template <class Value, class Name = std::string>
class Cache {
 public:
  using Shared = std::shared_ptr<const Value>;

  explicit Cache(std::size_t capacity) : capacity_(capacity) {}

  /// Null if absent.
  Shared find(const Name& name) {
    const std::lock_guard lock(mutex_);
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) return nullptr;
    items_.splice(items_.begin(), items_, found->second);
    return found->second->value;
  }

  /// A name must always stand for the same value.
  Shared keep(const Name& name, Value value, std::size_t bytes) {
    Shared shared = std::make_shared<const Value>(std::move(value));
    const std::lock_guard lock(mutex_);
    if (const auto [place, is_new] = by_name_.try_emplace(name); is_new) {
      place->second = items_.insert(items_.begin(), {name, shared, bytes + kBookkeeping});
      bytes_ += bytes + kBookkeeping;
    } else {
      items_.splice(items_.begin(), items_, place->second);
    }
    for (; bytes_ > capacity_ && items_.size() > 1; items_.pop_back()) {
      bytes_ -= items_.back().bytes;
      by_name_.erase(items_.back().name);
    }
    return shared;
  }

  std::size_t bytes() const {
    const std::lock_guard lock(mutex_);
    return bytes_;
  }

 private:
  static constexpr std::size_t kBookkeeping = 320;

  struct Item {
    Name name;
    Shared value;
    std::size_t bytes;
  };

  const std::size_t capacity_;
  mutable std::mutex mutex_;
  std::list<Item> items_;
  std::unordered_map<Name, typename std::list<Item>::iterator> by_name_;
  std::size_t bytes_ = 0;
};

}  // namespace motifind
