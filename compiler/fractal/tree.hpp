// The components of an architecture, each instance once, with their interfaces and bindings.
#pragma once

#include <deque>
#include <memory>
#include <set>

#include "compiler/fractal/xml.hpp"

namespace statewave::fractal {

struct Component;
struct Frame;

struct Interface {
  enum Cardinality : u8 { kSingleton, kCollection, kMulticast, kGathercast };

  std::string name;
  Place place;
  bool is_client = false;
  bool is_optional = false;
  Cardinality cardinality = kSingleton;
  std::vector<std::string> members;  // The names that it is bound by, or else its own.
};

// An interface, or a member of a collection.
struct End {
  const Component* component = nullptr;
  std::string name;

  [[nodiscard]] const Interface& interface() const;
  [[nodiscard]] std::pair<u32, std::string_view> key() const;
  bool operator<(const End& other) const { return key() < other.key(); }
};

struct Binding {
  const Component* owner = nullptr;
  Place place;
  End client;
  End server;
  u32 queue = 0;  // The requests that may wait, if it is asynchronous.
  bool is_blocking = false;
  std::shared_ptr<const std::set<std::string>> one_way;  // Methods that then return at once.
};

struct Component {
  u32 number = 0;
  std::string name;
  std::string path;
  Place place;
  Component* parent = nullptr;
  std::vector<Component*> children;  // A shared one has another parent.
  std::map<std::string, Interface, std::less<>> interfaces;
  std::shared_ptr<const Frame> frame;  // Null if it has no protocol.
  bool is_composite = false;
  bool is_pierced = false;  // A component inside it is also outside, so its frame is not all of it.

  // Also by the name of a member. Null if there is none.
  [[nodiscard]] const Interface* find_interface(std::string_view used) const;

  [[nodiscard]] std::string path_of(std::string_view child) const;
};

struct Tree {
  std::deque<Source> sources;
  std::deque<Component> components;              // The root first, and each before its children.
  std::map<End, std::vector<Binding>> bindings;  // By client.

  // By a path, with or without its first '/'. Throws InputError.
  [[nodiscard]] const Component& find(std::string_view path) const;
};

// Leaves its outline in the context, even if a binding or protocol is then refused.
std::shared_ptr<const Tree> read_tree(const Source& source, ReadContext& context);

}  // namespace statewave::fractal
