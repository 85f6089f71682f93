// A vector whose copies share their items until one of them is changed.
#pragma once

#include <memory>
#include <vector>

namespace freshet {

template <class Item>
class SharedVector {
 public:
  using Items = std::vector<Item>;
  using value_type = Item;

  // NOLINTBEGIN(google-explicit-constructor): it stands in for a std::vector
  SharedVector(Items items = {}) : items_(std::make_shared<Items>(std::move(items))) {}
  SharedVector(std::initializer_list<Item> items) : SharedVector(Items(items)) {}
  operator const Items&() const { return *items_; }
  operator Items&() { return own(); }
  // NOLINTEND(google-explicit-constructor)
  // Declared, so that a move copies, and leaves no null behind.
  SharedVector(const SharedVector&) = default;
  SharedVector& operator=(const SharedVector&) = default;
  ~SharedVector() = default;

  [[nodiscard]] const Items& items() const { return *items_; }
  [[nodiscard]] std::size_t size() const { return items_->size(); }
  [[nodiscard]] bool empty() const { return items_->empty(); }
  /// The same in all copies that still share.
  [[nodiscard]] const Item* data() const { return items_->data(); }
  [[nodiscard]] auto begin() const { return items_->cbegin(); }
  [[nodiscard]] auto end() const { return items_->cend(); }
  [[nodiscard]] const Item& front() const { return items_->front(); }
  [[nodiscard]] const Item& back() const { return items_->back(); }
  [[nodiscard]] const Item& at(std::size_t n) const { return items_->at(n); }
  const Item& operator[](std::size_t n) const { return (*items_)[n]; }

  // These end the sharing.
  Item* data() { return own().data(); }
  auto begin() { return own().begin(); }
  auto end() { return own().end(); }
  Item& front() { return own().front(); }
  Item& back() { return own().back(); }
  Item& at(std::size_t n) { return own().at(n); }
  Item& operator[](std::size_t n) { return own()[n]; }
  void push_back(const Item& item) { own().push_back(item); }
  Item& emplace_back(auto... parts) { return own().emplace_back(Item{parts...}); }
  auto insert(typename Items::const_iterator place, const Item& item) { return own().insert(place, item); }
  auto insert(typename Items::const_iterator place, auto first, auto last) { return own().insert(place, first, last); }
  auto erase(auto... places) { return own().erase(places...); }
  void assign(auto first, auto second) { own().assign(first, second); }
  void pop_back() { own().pop_back(); }
  void reserve(std::size_t count) { own().reserve(count); }
  void resize(std::size_t count) { own().resize(count); }
  void clear() { own().clear(); }

 private:
  Items& own() {
    if (items_.use_count() > 1) items_ = std::make_shared<Items>(*items_);
    return *items_;
  }

  std::shared_ptr<Items> items_;
};

}  // namespace freshet
